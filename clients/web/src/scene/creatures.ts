/** The characters that are not shaped like people. Each model is 1 m tall. */

import { Matrix4 } from "three";
import type { Role } from "@gavel/client";
import type { Batch } from "./batch";
import type { Figure } from "./figure";
import { DARK_TINT, glowing, type Model, pair, part, place, then, TINT, tube } from "./model";
import { BLACK, BRASS, IRON, IVORY, STEEL } from "./palette";

const FUR = 0x7d8494;
const PALE_FUR = 0xd5d8de;

const TRIPOD: Model = [
  part("drum", [0, 0.5, 0], [0.16, 0.4, 0.16], BLACK),
  part("drum", [0, 0.4, 0], [0.34, 0.12, 0.34], DARK_TINT),
  ...[0, 2.09, 4.19].map((it) => part("box", [Math.sin(it) * 0.25, 0.2, Math.cos(it) * 0.25], [0.08, 0.56, 0.07], IRON, [-0.72, it, 0])),
];
const GUN: Model = [
  part("box", [0, 0, 0.02], [0.4, 0.3, 0.46], TINT),
  part("drum", [0.26, -0.02, 0.06], [0.28, 0.14, 0.28], BRASS, [0, 0, Math.PI / 2]),
  ...pair((side) => tube("drum", [side * 0.1, -0.03, -0.42], 0.075, 0.46, STEEL)),
  ...pair((side) => tube("drum", [side * 0.1, -0.03, -0.64], 0.105, 0.09, BLACK)),
  glowing(part("ball", [0, 0.09, -0.21], 0.11, 0xffd36b)),
];

const TRUNK: Model = [
  part("ball", [0, 0, 0.16], [0.36, 0.38, 0.9], FUR),
  part("ball", [0, 0.02, -0.22], [0.46, 0.52, 0.52], PALE_FUR),
  part("box", [0, 0.1, 0.06], [0.39, 0.24, 0.3], TINT),
];
const HEAD: Model = [
  part("ball", [0, 0, -0.06], [0.32, 0.3, 0.34], FUR),
  tube("bell", [0, -0.04, -0.29], 0.18, 0.24, PALE_FUR),
  part("ball", [0, -0.01, -0.41], 0.07, BLACK),
  ...pair((side) => part("cone", [side * 0.1, 0.2, 0], [0.12, 0.2, 0.08], FUR)),
  ...pair((side) => glowing(part("box", [side * 0.08, 0.06, -0.2], [0.05, 0.03, 0.03], 0xffd36b))),
  ...pair((side) => part("cone", [side * 0.045, -0.13, -0.34], [0.03, 0.08, 0.03], IVORY, [Math.PI, 0, 0])),
];
const LEG: Model = [part("wedge", [0, -0.25, 0], [0.12, 0.54, 0.14], FUR), part("box", [0, -0.52, -0.03], [0.11, 0.07, 0.16], PALE_FUR)];
const TAIL: Model = [part("gem", [0, 0, 0.26], [0.17, 0.17, 0.62], FUR)];

const root = new Matrix4();
const joint = new Matrix4();

function drawTurret(figure: Figure, batch: Batch): void {
  const { thing, body, look, tint, flash } = figure;
  batch.model(TRIPOD, place(root, thing.position, look.height), tint, flash);
  then(joint, root, [0, 0.82, 0], [body.stance === "dead" ? -0.9 : thing.pitch, thing.yaw, 0]);
  batch.model(GUN, then(joint, joint, [0, 0, 0.08 * Math.exp(-figure.sinceAttack * 14)]), tint, flash);
  figure.muzzle.set(0, -0.03, -0.72).applyMatrix4(joint);
}

function drawBeast(figure: Figure, batch: Batch, time: number): void {
  const { thing, body, look, tint, flash, pace } = figure;
  const isDead = body.stance === "dead";
  const phase = figure.walked * 4 * Math.PI;
  const lunge = Math.exp(-figure.sinceAttack * 7);
  place(root, thing.position, look.height, [0, thing.yaw, 0]);
  then(root, root, [0, isDead ? 0.2 : 0.6, -lunge * 0.4], [lunge * 0.3 + Math.sin(phase) * pace * 0.08, 0, isDead ? 1.5 : 0]);
  batch.model(TRUNK, root, tint, flash);
  batch.model(HEAD, then(joint, root, [0, 0.2, -0.46], [-lunge * 0.5, 0, 0]), tint, flash);
  figure.muzzle.set(0, 0, -0.4).applyMatrix4(joint);
  batch.model(TAIL, then(joint, root, [0, 0.08, 0.54], [0.5 - pace * 0.6, isDead ? 0 : Math.sin(time * 7) * 0.3, 0]), tint, flash);
  for (const [x, z, lag] of [[-0.13, -0.26, 0], [0.13, -0.26, 0.7], [-0.12, 0.4, 3.1], [0.12, 0.4, 3.8]] as const) {
    batch.model(LEG, then(joint, root, [x, -0.05, z], [Math.sin(phase + lag) * pace * 0.8, 0, 0]), tint, flash);
  }
}

export const CREATURES: Partial<Record<Role, (figure: Figure, batch: Batch, time: number) => void>> = {
  turret: drawTurret,
  beast: drawBeast,
};
