import type { HudFrame } from "#wasm";

export interface HudHost {
  /** Takes a `gavel_protocol::Intent`, as serde wrote it. */
  act(intent: unknown): void;
  say(text: string, team: boolean): void;
  project(point: [number, number, number]): { x: number; y: number } | null;
  keyOf(action: string): string;
}

export class Hud {
  wantsPointer = false;
  constructor(
    readonly root: HTMLElement,
    readonly host: HudHost,
  ) {}
  draw(_frame: HudFrame, _dt: number): void {}
  showScoreboard(_on: boolean): void {}
  openChat(_team: boolean): void {}
  handleKey(_event: KeyboardEvent): boolean {
    return false;
  }
  dispose(): void {}
}
