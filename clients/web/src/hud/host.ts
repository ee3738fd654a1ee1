import type { Intent, Plan, Reason, Scoreboard, Vec3 } from "@gavel/client";

/** What the HUD asks of the page. */
export interface HudHost {
  /** Takes an intent that a view carried. */
  act(intent: Intent): void;
  /** Gives the refusal, if the line was not sent. */
  say(text: string, team: boolean): Reason[] | null;
  /** Tries these places among the open puzzle's symbols. */
  guess(places: number[]): void;
  scoreboard(): Scoreboard;
  plan(): Plan;
  /** In CSS pixels; null behind the camera. */
  project(point: Vec3): { x: number; y: number } | null;
  /** As `project`, but a point that is out of view gives the edge of the screen on its side. */
  pointTo(point: Vec3): { x: number; y: number };
  /** How far from the middle of the screen a line so many degrees off the aim is. */
  pixelsOf(degrees: number): number;
  /** Empty if the action has no key. */
  keyOf(action: string): string;
}
