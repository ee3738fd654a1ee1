/** Draws plain entities. Each stands on its position, and turns with its yaw. */

import { Color, Matrix4, Vector3 } from "three";
import type { EntityLook, Fixture, Thing } from "@gavel/client";
import type { Kit } from "./kit";
import { DARK_TINT, type Model, part, place, then, TINT } from "./model";
import { BLACK, IRON, type Point, STEEL, WHITE } from "./palette";

const FOG = new Color(0x9b9ca4);
/** A cloud has no more billows than this along a side. */
const MAX_BILLOWS = 6;
const BILLOW_METRES = 1.3;
/** How far from the eye things fade out, inside a cloud. */
const SIGHT_IN_FOG = 1.1;

const MINE: Model = [
  part("bell", [0, 0.3, 0], [1.1, 0.6, 1.1], BLACK),
  part("drum", [0, 0.35, 0], [1.02, 0.2, 1.02], DARK_TINT),
  part("drum", [0, 0.7, 0], [0.55, 0.3, 0.55], TINT),
  ...[0, 1.05, 2.09].map((it) => part("gem", [0, 0.25, 0], [0.14, 0.4, 1.6], STEEL, [0, it, 0])),
];
const FRAME: Model = [-0.5, 0.5].map((x) => part("box", [x, 0.04, 0], [0.08, 0.08, 2.5], IRON));

const tint = new Color();
const root = new Matrix4();
const local = new Matrix4();
const point = new Vector3();

type Draw = (size: Point, kit: Kit, thing: Thing) => void;

const drawShield: Draw = ([width, height, depth], { batch, time }) => {
  const rib = (at: Point, size: Point) => batch.shapeAt("box", then(local, root, at, undefined, size), tint, 1);
  batch.shapeAt("pane", then(local, root, [0, height / 2, 0], undefined, [width, height, depth]), tint, 0.13);
  batch.model(FRAME, then(local, root, [0, 0, 0], undefined, [width, height, depth]));
  for (const side of [-1, 1]) {
    rib([(side * width) / 2, height / 2, 0], [0.07, height, depth]);
    rib([0, (height * (1 + side)) / 2, 0], [width, 0.06, depth]);
  }
  const [columns, rows] = [Math.min(Math.ceil(width / 0.7), 12), Math.min(Math.ceil(height / 0.7), 8)];
  const cell = Math.min(width / columns, height / rows);
  for (let index = 0; index < columns * rows; index++) {
    const [x, y] = [((index % columns) + 0.5) / columns - 0.5, (Math.floor(index / columns) + 0.5) / rows];
    then(local, root, [x * width, y * height, 0], [Math.PI / 2, 0, 0], cell);
    batch.shapeAt("ripple", local, WHITE, 0.18 + 0.12 * Math.sin(time * 3 - y * 6 + x * 4));
  }
};

/** Solid billows that overlap, so that no line through its box is clear. */
const drawCloud: Draw = (size, { batch, time, eye }, { id }) => {
  const [nx = 1, ny = 1, nz = 1] = size.map((it) => Math.min(Math.ceil(it / BILLOW_METRES), MAX_BILLOWS));
  const [dx, dy, dz] = [size[0] / nx, size[1] / ny, size[2] / nz];
  point.copy(eye).applyMatrix4(local.copy(root).invert());
  const isInside = [point.x, point.y - size[1] / 2, point.z].every((it, axis) => Math.abs(it) < (size[axis] ?? 0) / 2 + 0.3);
  if (isInside) {
    batch.shape("hollow", eye.toArray(), SIGHT_IN_FOG * 2, FOG, 1);
    for (let wisp = 0; wisp < 14; wisp++) {
      const angle = wisp * 2.4 + time * 0.25;
      batch.halo([eye.x + Math.cos(angle) * 0.6, eye.y + Math.sin(wisp * 1.7 + time * 0.4) * 0.4, eye.z + Math.sin(angle) * 0.6], 0.9, WHITE, 0.3);
    }
    return;
  }
  for (let index = 0; index < nx * ny * nz; index++) {
    const [column, row, layer] = [index % nx, Math.floor(index / nx) % nz, Math.floor(index / (nx * nz))];
    const drift = (seed: number) => Math.sin(index * seed + id + time * 0.7);
    const at: Point = [
      (column + 0.5 + drift(1.7) * 0.14) * dx - size[0] / 2,
      (layer + 0.5 + drift(2.9) * 0.14) * dy,
      (row + 0.5 + drift(4.3) * 0.14) * dz - size[2] / 2,
    ];
    const width = Math.max(dx, dy, dz) * (1.8 + drift(5.1) * 0.15);
    tint.copy(FOG).multiplyScalar(0.8 + (0.55 * layer) / ny + Math.sin(index * 7.3) * 0.1);
    batch.shapeAt("ball", then(local, root, at, [index, 0, 0], width), tint, 1);
    // Haze around the outer ones blurs their edges.
    if (column % (nx - 1) !== 0 && row % (nz - 1) !== 0 && layer < ny - 1) continue;
    point.set(at[0] * 1.25 + drift(3.3) * 0.5, at[1] * 1.15 + drift(6.1) * 0.5, at[2] * 1.25 + drift(0.9) * 0.5).applyMatrix4(root);
    batch.halo(point.lerp(eye, Math.min(1, (width * 0.4) / point.distanceTo(eye))).toArray(), width * 1.9, tint, 1.3);
  }
};

const drawMine: Draw = (size, { batch, time }, { id, position: [x, y, z] }) => {
  const isLit = (time * 1.5 + id * 0.3) % 1 < 0.5;
  batch.model(MINE, then(local, root, [0, 0, 0], undefined, size), tint);
  batch.shape("ball", [x, y + size[1], z], size[0] * 0.22, isLit ? WHITE : tint, 1);
  if (isLit) batch.halo([x, y + size[1], z], size[0] * 1.6, tint, 0.9);
};

const FIXTURES: Record<Fixture, Draw> = {
  block: (size, { batch }) => batch.shapeAt("box", then(local, root, [0, size[1] / 2, 0], undefined, size), tint, 0),
  field: (size, { batch }) => batch.shapeAt("curtain", then(local, root, [0, size[1] / 2, 0], undefined, size), tint, 0.5),
  shield: drawShield,
  cloud: drawCloud,
  mine: drawMine,
};

export function drawFixture(thing: Thing, { fixture, size }: EntityLook, kit: Kit): void {
  tint.set(thing.colour);
  place(root, thing.position, 1, [0, thing.yaw, 0]);
  FIXTURES[fixture](size, kit, thing);
}
