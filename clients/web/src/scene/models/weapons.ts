/** Each weapon is gripped at its origin, and points along -z. */

import type { Form } from "@gavel/client";
import { glowing, type Model, pair, part, TINT, tube } from "../model";
import { BLACK, BRASS, IRON, IVORY, LEATHER, type Point, STEEL, WOOD } from "../palette";

export interface WeaponModel {
  parts: Model;
  /** The muzzle, or the point. */
  tip: Point;
  /** Where the other hand goes. */
  support: Point | null;
  use: "fire" | "swing" | "throw" | "draw";
  kick: number;
}

const grip = (colour: number) => part("box", [0, -0.02, 0.01], [0.042, 0.13, 0.055], colour, [-0.3, 0, 0]);
const guard = part("box", [0, -0.005, -0.05], [0.014, 0.012, 0.08], IRON);
const bead = (y: number, z: number) => glowing(part("box", [0, y, z], [0.008, 0.018, 0.012], BRASS));

/** Its point is at the origin. */
export const ARROW: Model = [
  tube("drum", [0, 0, 0.38], 0.016, 0.7, IVORY),
  tube("cone", [0, 0, 0], 0.05, 0.11, STEEL),
  ...[0, Math.PI / 2].map((roll) => glowing(part("box", [0, 0, 0.64], [0.06, 0.004, 0.11], TINT, [0, 0, roll]))),
];

export const WEAPONS: Record<Form, WeaponModel> = {
  pistol: {
    parts: [
      grip(WOOD), guard, bead(0.115, -0.3),
      part("box", [0, 0.068, -0.04], [0.036, 0.075, 0.16], IRON),
      tube("drum", [0, 0.068, -0.06], 0.074, 0.075, BRASS),
      tube("drum", [0, 0.088, -0.21], 0.036, 0.22, STEEL),
      part("box", [0, 0.06, -0.18], [0.02, 0.025, 0.14], IRON),
      part("box", [0, 0.11, 0.04], [0.012, 0.035, 0.02], BLACK, [0.6, 0, 0]),
    ],
    tip: [0, 0.088, -0.33], support: null, use: "fire", kick: 1.2,
  },
  rifle: {
    parts: [
      grip(BLACK), guard, bead(0.125, -0.58),
      part("box", [0, 0.07, -0.08], [0.056, 0.085, 0.3], IRON),
      part("box", [0, 0.118, -0.09], [0.026, 0.014, 0.24], BLACK),
      ...pair((side) => part("box", [side * 0.014, 0.134, 0], [0.008, 0.022, 0.014], BLACK)),
      ...pair((side) => glowing(part("box", [side * 0.028, 0.08, -0.11], [0.004, 0.012, 0.16], TINT))),
      part("box", [0, 0.045, 0.18], [0.045, 0.095, 0.24], WOOD, [0.12, 0, 0]),
      tube("drum", [0, 0.068, -0.35], 0.074, 0.25, WOOD),
      ...[-0.235, -0.46].map((z) => tube("drum", [0, 0.068, z], 0.082, 0.02, BRASS)),
      tube("drum", [0, 0.085, -0.56], 0.028, 0.22, STEEL),
      tube("drum", [0, 0.085, -0.66], 0.042, 0.06, BLACK),
      part("box", [0, 0.105, -0.58], [0.01, 0.03, 0.02], BLACK),
      part("box", [0, -0.035, -0.16], [0.036, 0.16, 0.07], BLACK, [0.25, 0, 0]),
    ],
    tip: [0, 0.085, -0.7], support: [0, 0.01, -0.34], use: "fire", kick: 0.5,
  },
  carbine: {
    parts: [
      grip(BLACK), guard,
      part("box", [0, 0.07, -0.1], [0.062, 0.09, 0.44], 0xe3dfd2),
      part("box", [0, 0.05, 0.17], [0.05, 0.12, 0.12], IRON),
      part("box", [0, 0.04, -0.28], [0.07, 0.05, 0.18], IRON),
      part("box", [0, 0.12, -0.1], [0.03, 0.014, 0.3], BRASS),
      part("hoop", [0, 0.152, -0.04], [0.056, 0.2, 0.056], BLACK, [Math.PI / 2, 0, 0]),
      ...pair((side) => glowing(part("box", [side * 0.031, 0.085, -0.12], [0.004, 0.014, 0.26], TINT))),
      tube("drum", [0, 0.08, -0.4], 0.04, 0.2, BLACK),
      part("box", [0, -0.025, -0.14], [0.036, 0.11, 0.06], BRASS),
    ],
    tip: [0, 0.08, -0.51], support: [0, 0, -0.28], use: "fire", kick: 0.8,
  },
  shotgun: {
    parts: [
      grip(WOOD), guard, bead(0.115, -0.56),
      part("box", [0, 0.065, -0.04], [0.075, 0.08, 0.18], BRASS),
      part("box", [0, 0.035, 0.17], [0.05, 0.1, 0.26], WOOD, [0.2, 0, 0]),
      ...pair((side) => tube("drum", [side * 0.022, 0.085, -0.35], 0.046, 0.46, IRON)),
      part("box", [0, 0.045, -0.28], [0.085, 0.05, 0.22], WOOD),
    ],
    tip: [0, 0.085, -0.6], support: [0, 0, -0.28], use: "fire", kick: 1.9,
  },
  launcher: {
    parts: [
      grip(BLACK), guard,
      tube("drum", [0, 0.1, -0.15], 0.13, 0.72, 0x66784f),
      tube("bell", [0, 0.1, 0.24], 0.18, 0.1, BLACK),
      ...[-0.12, -0.5].map((z) => tube("drum", [0, 0.1, z], 0.155, 0.06, BLACK)),
      tube("drum", [0, 0.1, -0.36], 0.136, 0.05, BRASS),
      tube("cone", [0, 0.1, -0.6], 0.11, 0.15, 0xe2553c),
      glowing(part("box", [-0.075, 0.17, -0.2], [0.035, 0.035, 0.02], TINT)),
      part("box", [0, -0.01, -0.3], [0.04, 0.11, 0.045], BLACK),
    ],
    tip: [0, 0.1, -0.66], support: [0, -0.03, -0.3], use: "fire", kick: 2,
  },
  bow: {
    parts: [
      part("drum", [0, 0, 0], [0.045, 0.16, 0.055], LEATHER),
      ...pair((side) => part("box", [0, side * 0.17, 0.012], [0.035, 0.22, 0.028], WOOD, [side * 0.14, 0, 0])),
      ...pair((side) => part("box", [0, side * 0.375, 0.083], [0.028, 0.24, 0.02], WOOD, [side * 0.5, 0, 0])),
      ...pair((side) => part("box", [0, side * 0.275, 0.028], [0.042, 0.035, 0.036], TINT)),
      ...pair((side) => part("gem", [0, side * 0.48, 0.14], 0.045, BRASS)),
    ],
    tip: [0, 0.05, -0.1], support: null, use: "draw", kick: 0.4,
  },
  wand: {
    parts: [
      tube("drum", [0, 0.02, -0.14], 0.04, 0.46, WOOD),
      ...pair((side) => part("box", [side * 0.04, 0.02, -0.42], [0.02, 0.025, 0.16], BRASS, [0, -side * 0.4, 0])),
      glowing(part("gem", [0, 0.02, -0.47], 0.09, TINT)),
    ],
    tip: [0, 0.02, -0.5], support: null, use: "fire", kick: 0.8,
  },
  polearm: {
    parts: [
      tube("drum", [0, 0, -0.2], 0.036, 1.4, WOOD),
      tube("drum", [0, 0, -0.1], 0.044, 0.36, LEATHER),
      tube("drum", [0, 0, -0.76], 0.052, 0.1, TINT),
      tube("bell", [0, 0, -0.86], 0.085, 0.09, BRASS),
      part("gem", [0, -0.025, -1.1], [0.035, 0.2, 0.62], STEEL),
      part("gem", [0, 0.07, -0.94], [0.025, 0.18, 0.1], STEEL),
    ],
    tip: [0, 0, -1.35], support: [0, 0, -0.28], use: "swing", kick: 0,
  },
  blade: {
    parts: [
      tube("drum", [0, 0, 0], 0.04, 0.18, LEATHER),
      part("box", [0, 0, -0.1], [0.04, 0.22, 0.035], BRASS),
      part("box", [0, 0, -0.44], [0.014, 0.07, 0.66], STEEL),
      part("gem", [0, 0, -0.77], [0.014, 0.07, 0.24], STEEL),
    ],
    tip: [0, 0, -0.88], support: null, use: "swing", kick: 0,
  },
  club: {
    parts: [
      tube("drum", [0, 0, -0.2], 0.042, 0.62, LEATHER),
      tube("drum", [0, 0, -0.42], 0.06, 0.05, BRASS),
      part("ball", [0, 0, -0.55], 0.17, IRON),
      ...[0, 1, 2].map((it) => part("gem", [0, 0, -0.55], [0.06, 0.3, 0.2], STEEL, [0, 0, (it * Math.PI) / 3])),
    ],
    tip: [0, 0, -0.62], support: null, use: "swing", kick: 0,
  },
  bomb: {
    parts: [
      part("ball", [0, 0.04, -0.04], 0.17, BLACK),
      glowing(part("drum", [0, 0.04, -0.04], [0.182, 0.03, 0.182], TINT)),
      part("drum", [0, 0.135, -0.04], 0.05, BRASS),
    ],
    tip: [0, 0.16, -0.04], support: null, use: "throw", kick: 0,
  },
};
