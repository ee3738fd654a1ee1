/** How a body 1.8 m tall is held. Angles are about x, so positive swings a leg forward. */

import type { Hands, Stance } from "@gavel/client";
import type { WeaponModel } from "./models/weapons";
import type { Point } from "./palette";

/** The hips' height and how far back they are, the torso's lean, each thigh and knee, and the stride. */
export type Frame = [
  hips: number, back: number, lean: number,
  leftThigh: number, leftKnee: number, rightThigh: number, rightKnee: number, stride: number,
];

export const STANCES: Record<Stance, Frame> = {
  standing: [0.89, 0, -0.05, 0.16, -0.16, -0.02, -0.14, 0.75],
  crouching: [0.44, 0.18, -0.8, 1.6, -2.0, 0.8, -2.2, 0.35],
  prone: [0.17, 0.25, -1.42, -1.5, -0.05, -1.45, -0.25, 0.12],
  seated: [0.52, 0.05, 0.05, 1.5, -1.45, 1.5, -1.55, 0],
  airborne: [0.92, 0, -0.15, 0.9, -1.4, -0.1, -0.8, 0],
  sliding: [0.24, 0, 0.75, 1.45, -0.1, 1.7, -1.5, 0],
  climbing: [0.85, 0.1, -0.45, 1.6, -1.8, 0.2, -0.7, 0.4],
  stunned: [0.52, 0.1, -0.55, 0.15, -1.7, 0.05, -1.6, 0],
  dead: [0.15, 0, 1.55, 1.56, -0.05, 1.9, -0.75, 0],
};

/** The right hand and the turn of what it holds, from between the shoulders. A free left hand is at `left`. */
export interface Hold {
  right: Point;
  turn: Point;
  left: Point | null;
}

const SLACK: Hold = { right: [0.36, -0.52, -0.04], turn: [-0.9, 0, 0], left: [-0.36, -0.52, -0.04] };

export function holdOf(stance: Stance, hands: Hands, weapon: WeaponModel | undefined, time: number): Hold {
  if (stance === "dead") return { right: [0.62, 0, -0.1], turn: [0, -1, 1.5], left: [-0.6, -0.05, 0.3] };
  if (stance === "stunned") return SLACK;
  if (stance === "climbing") return { right: [0.28, 0.35, -0.4], turn: [1.4, 0, 0], left: [-0.28, 0.42, -0.38] };
  const lowered = { right: [0.3, -0.36, -0.2] as Point, turn: [weapon?.use === "swing" ? 1.2 : -0.4, 0, 0] as Point };
  const wobble = Math.sin(time * 11) * 0.05;
  switch (hands) {
    case "carrying":
      return { right: [0.26, -0.25, -0.45], turn: [0, 0, 0], left: [-0.26, -0.25, -0.45] };
    case "blocking":
      return { right: [0.3, -0.12, -0.38], turn: [0.35, 1.5, 0], left: null };
    case "throwing":
      return { right: [0.38, 0.3, 0.15], turn: [1, 0, 0], left: [-0.25, 0, -0.5] };
    case "reloading":
      return { right: [0.16, -0.26, -0.26], turn: [0.6, 0.6, 0], left: [0, -0.34 + wobble, -0.34] };
    case "casting":
      return { ...lowered, left: [-0.24, 0.22 + wobble, -0.45] };
    case "reaching":
      return { ...lowered, left: [-0.12, -0.15 + wobble, -0.55] };
    case "aiming":
    case "ready":
      if (!weapon) return SLACK;
      if (weapon.use === "draw") return { right: [0.1, 0, -0.6], turn: [0, 0, -0.25], left: null };
      if (weapon.use === "swing") return { right: [0.26, -0.34, -0.28], turn: [1, 0.25, 0], left: null };
      return { right: hands === "aiming" ? [0.07, 0.02, -0.34] : [0.16, -0.18, -0.3], turn: [0, 0, 0], left: null };
  }
}

export const SWING_SECONDS = 0.5;

/** From 0 up to 1 as a blow is drawn back, down to -1 as it lands, and back to 0. */
export function swingAt(seconds: number): number {
  const share = seconds / SWING_SECONDS;
  if (share >= 1) return 0;
  if (share < 0.25) return share * 4;
  return share < 0.5 ? 1 - (share - 0.25) * 8 : -((2 - share * 2) ** 2);
}

/** Moves each number of `now` a share of the way to `goal`. */
export function ease(now: number[], goal: readonly number[], share: number): void {
  now.forEach((value, at) => (now[at] = value + ((goal[at] ?? value) - value) * share));
}
