import { type Color, Matrix4, type PerspectiveCamera } from "three";
import type { Guise } from "@gavel/client";
import type { Batch } from "./batch";
import type { Figure } from "./figure";
import { then } from "./model";
import { ALARM, ARC, TONES } from "./palette";

/** Just past the camera's near plane. */
const DEPTH = 0.1;
/** Each with its opacity, and how far down the screen its clear middle is moved. */
const VEILS: Record<Guise, [colour: Color, opacity: number, drop: number]> = {
  ghost: [ARC, 0.75, 0],
  jets: [TONES.harm, 0.7, -0.2],
  prone: [ALARM, 1, 0],
};

const where = new Matrix4();

/** Colours the edges of the first-person view, for what one cannot see on one's own body. */
export function drawVeil({ body, glare }: Figure, camera: PerspectiveCamera, batch: Batch, time: number): void {
  const height = 2 * DEPTH * Math.tan((camera.fov * Math.PI) / 360);
  const veil = (colour: Color, opacity: number, drop: number) => {
    const size = height * (1 + 2 * Math.abs(drop));
    then(where, camera.matrixWorld, [0, -drop * height, -DEPTH], undefined, [size * camera.aspect, size, 1]);
    batch.shapeAt("vignette", where, colour, opacity);
  };
  for (const [colour, opacity, drop] of body.guises.map((it) => VEILS[it])) {
    veil(colour, opacity * (0.9 + Math.sin(time * 5) * 0.1), drop);
  }
  if (glare.amount > 0) veil(glare.colour, glare.amount * 1.4, 0);
}
