import type { Vector3 } from "three";
import type { SceneDescription } from "@gavel/client";
import type { Mixer } from "../sound/mixer";
import type { Batch } from "./batch";
import type { Effects } from "./effects";
import type { Lamps } from "./lamps";

/** What one frame is drawn with. Times are seconds. */
export interface Kit {
  game: SceneDescription;
  batch: Batch;
  effects: Effects;
  lamps: Lamps;
  mixer: Mixer;
  time: number;
  dt: number;
  /** Nothing above this height is drawn. */
  cut: number;
  /** Where the camera is. */
  eye: Vector3;
}
