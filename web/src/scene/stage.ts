import type { SceneDescription, SceneFrame } from "#wasm";

/** How the stage is looked at. Angles are radians, as in the simulation. */
export interface View {
  mode: "first-person" | "top-down";
  yaw: number;
  pitch: number;
  follow: number | null;
  showServerPosition: boolean;
}

export class Stage {
  muted = false;
  constructor(readonly canvas: HTMLCanvasElement) {}
  load(_description: SceneDescription): void {}
  draw(_frame: SceneFrame, _view: View, _dt: number): void {}
  project(_point: [number, number, number]): { x: number; y: number } | null {
    return null;
  }
  aimAt(_x: number, _y: number): { yaw: number; pitch: number } {
    return { yaw: 0, pitch: 0 };
  }
  dispose(): void {}
}
