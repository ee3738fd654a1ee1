/** Paints a level's floor plan as a picture, a pixel for each cell. */

/** @import { Level } from "./api.js" */
import { make, penOf } from "./dom.js";

const LOW = [38, 50, 72];
const HIGH = [112, 132, 162];
const WALL = [17, 21, 30];
/** @type {Record<string, number[] | undefined>} */
const LIQUIDS = { w: [30, 92, 140], s: [66, 122, 48], l: [176, 74, 30] };
/** A step of this many metres is outlined. */
const LEDGE = 0.45;
/** Metres of wall that are kept in view around the floors. */
const MARGIN = 1.5;

/**
 * @param {Level} level
 * @returns The picture, and the box in metres that holds all floors.
 */
export function paintGround({ ground, heights, origin, cell }) {
  const [width, depth] = [Math.max(ground[0]?.length ?? 0, 1), Math.max(ground.length, 1)];
  const picture = Object.assign(make("canvas"), { width, height: depth });
  const image = new ImageData(width, depth);
  // A pit or a tower must not use up the whole range of shades.
  const sorted = Float32Array.from(heights.flat().filter((it) => it !== null)).sort();
  const [low = 0, high = 0] = [0.03, 0.99].map((share) => sorted[Math.floor(sorted.length * share)]);
  let [left, top, right, bottom] = [width, depth, 0, 0];

  for (let z = 0; z < depth; z++) {
    for (let x = 0; x < width; x++) {
      const [mark = " ", height = null] = [ground[z]?.[x], heights[z]?.[x]];
      if (mark === " ") continue;
      let colour = WALL;
      if (height !== null) {
        const share = Math.min(Math.max((height - low) / Math.max(high - low, 4), 0), 1);
        const around = [heights[z]?.[x - 1], heights[z]?.[x + 1], heights[z - 1]?.[x], heights[z + 1]?.[x]];
        const isEdge = around.some((other) => height - (other ?? -Infinity) > LEDGE);
        const plain = LIQUIDS[mark] ?? LOW.map((from, at) => from + ((HIGH[at] ?? 0) - from) * share);
        colour = isEdge ? plain.map((it) => it + 42) : plain;
        [left, top] = [Math.min(left, x), Math.min(top, z)];
        [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, z + 1)];
      }
      image.data.set([...colour, 255], (z * width + x) * 4);
    }
  }
  penOf(picture).putImageData(image, 0, 0);
  return {
    picture,
    x: origin[0] + (cell * (left + right)) / 2,
    z: origin[1] + (cell * (top + bottom)) / 2,
    width: cell * Math.abs(right - left) + 2 * MARGIN,
    depth: cell * Math.abs(bottom - top) + 2 * MARGIN,
  };
}
