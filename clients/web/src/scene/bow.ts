import { type Color, Matrix4, Vector3 } from "three";
import type { Batch } from "./batch";
import { then } from "./model";
import { ARROW } from "./models/weapons";
import { type Point, SPARK, WHITE } from "./palette";

const nock = new Vector3();
const limb = new Vector3();
const arrow = new Matrix4();

/** Where the other hand holds the string, from the grip. `drawn` runs from 0 to 1. */
export function nockAt(drawn: number): Point {
  return [0, 0.04, 0.14 + drawn * 0.26];
}

/** The string of the bow at `held`, and its arrow, whose point glints when it is fully drawn. */
export function drawString(batch: Batch, held: Matrix4, drawn: number, tint: Color): void {
  const [x, y, z] = nockAt(drawn);
  nock.set(x, y, z).applyMatrix4(held);
  for (const side of [-1, 1]) batch.span("box", limb.set(0, side * 0.48, 0.14).applyMatrix4(held), nock, 0.006, WHITE, 0.6);
  batch.model(ARROW, then(arrow, held, [x - 0.025, y, z - 0.72]), tint);
  if (drawn === 1) batch.halo(limb.setFromMatrixPosition(arrow).toArray(), 0.3, SPARK, 1);
}
