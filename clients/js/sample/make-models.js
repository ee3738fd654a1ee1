// Writes the sample's art into public/models/. Each model is boxes of tin and of its team's paint.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { glb, png } from "./formats.js";

/** @typedef {import("./formats.js").Box} Box */

/** @type {(box: Box) => Box[]} */
const pair = ([x, ...rest]) => [[x, ...rest], [-x, ...rest]];

/**
 * Models face -Z, and stand on their origin.
 * @type {Record<string, Record<string, Box[]>>}
 */
const MODELS = {
  character: {
    tin: [[0, 1.58, 0, 0.42, 0.36, 0.38], [0, 0.78, 0, 0.44, 0.14, 0.28], ...pair([0.14, 0.42, 0, 0.17, 0.62, 0.19]), ...pair([0.38, 1.05, 0, 0.13, 0.46, 0.15])],
    team: [[0, 1.11, 0, 0.58, 0.52, 0.38], [0, 1.8, 0, 0.08, 0.12, 0.34], ...pair([0.39, 1.33, 0, 0.22, 0.15, 0.28]), ...pair([0.14, 0.06, -0.05, 0.21, 0.12, 0.34])],
    iron: [[0, 1.6, -0.19, 0.36, 0.15, 0.02], [0.38, 0.92, -0.3, 0.1, 0.13, 0.7], [0, 1.12, 0.26, 0.38, 0.4, 0.15]],
    lamp: [...pair([0.09, 1.6, -0.2, 0.08, 0.07, 0.03]), [0, 1.17, -0.2, 0.12, 0.12, 0.03]],
  },
  beast: {
    tin: [[0, 0.72, -0.55, 0.3, 0.28, 0.32], [0, 0.66, -0.78, 0.16, 0.13, 0.18], ...pair([0.13, 0.2, -0.3, 0.1, 0.4, 0.1]), ...pair([0.13, 0.2, 0.3, 0.1, 0.4, 0.1])],
    team: [[0, 0.55, 0, 0.36, 0.34, 0.86], ...pair([0.1, 0.92, -0.48, 0.07, 0.14, 0.05]), [0, 0.74, 0.54, 0.06, 0.06, 0.3]],
    lamp: pair([0.08, 0.79, -0.71, 0.05, 0.05, 0.02]),
  },
  turret: {
    tin: [[0, 0.08, 0, 0.7, 0.16, 0.7], [0, 0.4, 0, 0.18, 0.5, 0.18]],
    team: [[0, 0.8, 0, 0.46, 0.34, 0.5]],
    iron: pair([0.11, 0.8, -0.48, 0.08, 0.08, 0.5]),
  },
  flag: {
    tin: [[0, 0.05, 0, 0.5, 0.1, 0.5], [0, 1.2, 0, 0.06, 2.4, 0.06]],
    team: [[0.38, 2, 0, 0.7, 0.66, 0.03], [0.88, 2.22, 0, 0.3, 0.22, 0.03], [0.88, 1.78, 0, 0.3, 0.22, 0.03]],
    lamp: [[0, 2.45, 0, 0.13, 0.13, 0.13]],
  },
  projectile: { lamp: [[0, 0, 0, 0.1, 0.1, 0.4]] },
  crate: { tin: [[0, 0.25, 0, 0.5, 0.5, 0.5]], team: [[0, 0.25, 0, 0.53, 0.12, 0.53]] },
};

const MATERIALS = {
  tin: { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } },
  team: { pbrMetallicRoughness: { baseColorFactor: [0.9, 0.55, 0.1, 1], metallicFactor: 0 } },
  iron: { pbrMetallicRoughness: { baseColorFactor: [0.03, 0.035, 0.05, 1], metallicFactor: 0 } },
  lamp: { emissiveFactor: [1, 0.85, 0.3] },
};

const SIZE = 64;
/** @type {(it: number) => number} */
const fromEdge = (it) => Math.min(it, SIZE - 1 - it);
/** @type {(x: number, y: number) => number} */
const grain = (x, y) => (Math.imul(x * 73 + y * 151 + x * y, 2654435761) >>> 24) / 255;

const rivetedPlate = png(SIZE, (x, y) => {
  const isRivet = Math.hypot(fromEdge(x) - 10, fromEdge(y) - 10) < 3.5;
  return isRivet || Math.min(fromEdge(x), fromEdge(y)) < 3 ? 115 : 200 + 20 * grain(0, y);
});
const flagstones = png(SIZE, (x, y) => {
  const [row, along] = [y >> 4, (x + (y & 16)) % SIZE];
  return y % 16 === 0 || along % 32 === 0 ? 140 : 200 + 35 * grain(along >> 5, row) + 14 * grain(x, y);
});

const folder = join(import.meta.dirname, "public/models");
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "tiles.png"), flagstones);
for (const [name, parts] of Object.entries(MODELS)) writeFileSync(join(folder, `${name}.glb`), glb(parts, MATERIALS, rivetedPlate));
