/** A model is a list of shapes. It faces -z, as characters do. */

import { Color, Euler, Matrix4, Quaternion, Vector3 } from "three";
import type { Point } from "./palette";
import type { Solid } from "./shapes";

/** In place of a colour: the one that the model is drawn with, such as its team's. */
export const TINT = -1;
export const DARK_TINT = -2;

export interface Part {
  shape: Solid;
  matrix: Matrix4;
  /** A number is a share of the tint. */
  colour: Color | number;
  glow: number;
}

export type Model = readonly Part[];

const turn = new Quaternion();
const angles = new Euler();
const at = new Vector3();
const scale = new Vector3();

/** Sets `out` to a place, a size, and a roll about z, then a pitch about x, then a yaw about y. */
export function place(out: Matrix4, position: Point, size: Point | number = 1, rotation: Point = [0, 0, 0]): Matrix4 {
  if (typeof size === "number") scale.setScalar(size);
  else scale.fromArray(size);
  return out.compose(at.fromArray(position), turn.setFromEuler(angles.set(...rotation, "YXZ")), scale);
}

const step = new Matrix4();

/** Sets `out` to a joint that hangs from `parent`. */
export function then(out: Matrix4, parent: Matrix4, at: Point, rotation?: Point, size: Point | number = 1): Matrix4 {
  return out.multiplyMatrices(parent, place(step, at, size, rotation));
}

export function part(shape: Solid, position: Point, size: Point | number, colour: number, rotation?: Point): Part {
  const paint = colour === TINT ? 1 : colour === DARK_TINT ? 0.36 : new Color(colour);
  return { shape, matrix: place(new Matrix4(), position, size, rotation), colour: paint, glow: 0 };
}

/** A round part whose top points forward. */
export function tube(shape: Solid, position: Point, width: number, length: number, colour: number): Part {
  return part(shape, position, [width, length, width], colour, [-Math.PI / 2, 0, 0]);
}

export function glowing(lit: Part): Part {
  return { ...lit, glow: 1 };
}

/** One part for the left (-1) and one for the right (1). */
export function pair(make: (side: number) => Part): Part[] {
  return [make(-1), make(1)];
}
