/** The few shapes that everything but the level is made of. Each fits a unit cube. */

import {
  BoxGeometry, type BufferGeometry, CircleGeometry, CylinderGeometry, Float32BufferAttribute,
  IcosahedronGeometry, OctahedronGeometry, RingGeometry, TorusGeometry,
} from "three";

export const SOLIDS = {
  box: () => new BoxGeometry(),
  /** A box that is narrower at its foot. */
  wedge: () => new CylinderGeometry(0.707, 0.52, 1, 4).rotateY(Math.PI / 4),
  drum: () => new CylinderGeometry(0.5, 0.5, 1, 8).rotateY(Math.PI / 8),
  /** A drum that is wider at its foot. */
  bell: () => new CylinderGeometry(0.33, 0.5, 1, 8).rotateY(Math.PI / 8),
  cone: () => new CylinderGeometry(0, 0.5, 1, 6),
  ball: () => new IcosahedronGeometry(0.5, 1),
  gem: () => new OctahedronGeometry(0.5),
  hoop: () => new TorusGeometry(0.45, 0.05, 4, 12).rotateX(Math.PI / 2),
  /** A ball that is seen from inside. */
  hollow: () => new IcosahedronGeometry(0.5, 1).scale(-1, 1, 1),
} satisfies Record<string, () => BufferGeometry>;

/** These are translucent, and fade out towards an edge. */
export const HAZES = {
  halo: () => faded(new RingGeometry(0, 0.5, 12, 3), (x, y) => (1 - 2 * Math.hypot(x, y)) ** 2),
  spot: () => faded(new CircleGeometry(0.5, 16).rotateX(-Math.PI / 2), () => 1),
  ripple: () =>
    faded(new RingGeometry(0.38, 0.5, 32).rotateX(-Math.PI / 2), (x, _y, z) => +(Math.hypot(x, z) > 0.45)),
  column: () => faded(new CylinderGeometry(0.5, 0.5, 1, 40, 2, true), (_x, y) => (0.5 - y) ** 2),
  streak: () => faded(new CylinderGeometry(0.5, 0.2, 1, 4, 1, true), (_x, y) => 0.6 + y * 0.8),
  curtain: () => faded(new BoxGeometry(), (_x, y) => 0.55 - y * 0.9),
  pane: () => faded(new BoxGeometry(), () => 1),
  /** It is clear in the middle, and covers the corners of a unit square. */
  vignette: () => faded(new RingGeometry(0.25, 0.75, 24, 6), (x, y) => (2 * Math.hypot(x, y) - 0.5) ** 2),
  puff: () => faded(new IcosahedronGeometry(0.5, 1), () => 1),
} satisfies Record<string, () => BufferGeometry>;

export type Solid = keyof typeof SOLIDS;
export type Haze = keyof typeof HAZES;

function faded(shape: BufferGeometry, opacity: (x: number, y: number, z: number) => number): BufferGeometry {
  const corners = shape.getAttribute("position");
  const colours: number[] = [];
  for (let at = 0; at < corners.count; at++) {
    colours.push(1, 1, 1, opacity(corners.getX(at), corners.getY(at), corners.getZ(at)));
  }
  return shape.setAttribute("color", new Float32BufferAttribute(colours, 4));
}
