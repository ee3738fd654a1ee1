/** What lies about or flies. Emblems are tinted by their tone. */

import type { Flight, LooseLook, SceneTone } from "@gavel/client";
import { DARK_TINT, glowing, type Model, pair, part, TINT, tube } from "../model";
import { BLACK, BRASS, IRON, IVORY, LEATHER, STEEL, WOOD } from "../palette";
import { ARROW, WEAPONS } from "./weapons";

const gem: Model = [
  glowing(part("gem", [0, 0, 0], [0.28, 0.46, 0.28], TINT)),
  part("hoop", [0, 0, 0], 0.52, BRASS, [0.5, 0, 0]),
];

export const EMBLEMS: Record<SceneTone, Model> = {
  heal: [
    glowing(part("box", [0, 0, 0], [0.44, 0.14, 0.13], TINT)),
    glowing(part("box", [0, 0, 0], [0.14, 0.44, 0.13], TINT)),
    part("box", [0, 0, 0], [0.5, 0.2, 0.08], IVORY),
    part("box", [0, 0, 0], [0.2, 0.5, 0.08], IVORY),
  ],
  mana: [
    glowing(part("ball", [0, -0.06, 0], 0.34, TINT)),
    part("drum", [0, 0.15, 0], [0.12, 0.14, 0.12], STEEL),
    part("drum", [0, 0.25, 0], [0.15, 0.06, 0.15], WOOD),
  ],
  ammo: [
    part("box", [0, -0.13, 0], [0.46, 0.18, 0.18], 0x66784f),
    ...[-0.14, 0, 0.14].flatMap((x) => [
      glowing(part("drum", [x, 0.03, 0], [0.1, 0.2, 0.1], TINT)),
      part("cone", [x, 0.19, 0], [0.1, 0.13, 0.1], 0xc9683c),
    ]),
  ],
  guard: [
    part("wedge", [0, 0.08, 0], [0.44, 0.3, 0.08], STEEL),
    part("gem", [0, -0.07, 0], [0.33, 0.42, 0.1], STEEL),
    glowing(part("gem", [0, 0.03, 0], [0.22, 0.32, 0.2], TINT)),
  ],
  haste: [-0.1, 0.1].flatMap((y) =>
    pair((side) => glowing(part("box", [side * 0.09, y, 0], [0.28, 0.08, 0.08], TINT, [0, 0, -side * 0.7]))),
  ),
  kit: [part("drum", [0, 0, 0], [0.14, 0.44, 0.14], TINT, [0, 0, 1.2]), part("ball", [0, 0, 0], 0.17, 0xc0392b)],
  power: gem,
  harm: gem,
  hinder: gem,
};

export const SATCHEL: Model = [
  part("box", [0, -0.03, 0], [0.42, 0.3, 0.2], WOOD),
  part("box", [0, 0.09, 0], [0.44, 0.12, 0.22], LEATHER),
  part("hoop", [0, 0.15, 0], 0.26, LEATHER, [Math.PI / 2, 0, 0]),
  glowing(part("gem", [0, -0.02, 0], [0.2, 0.2, 0.34], TINT)),
];

export const PEDESTAL: Model = [
  part("bell", [0, 0.03, 0], [0.8, 0.06, 0.8], STEEL),
  glowing(part("hoop", [0, 0.06, 0], [0.52, 0.25, 0.52], TINT)),
];

/** These fill a unit cube that stands on the origin. */
export const CRATE: Model = [
  part("box", [0, 0.5, 0], 0.92, 0xc08c52),
  ...[0.06, 0.94].map((y) => part("box", [0, y, 0], [1, 0.12, 1], WOOD)),
  ...[-0.44, 0.44].flatMap((z) => pair((side) => part("box", [side * 0.44, 0.5, z], [0.12, 0.76, 0.12], WOOD))),
  part("box", [0, 0.5, 0], [0.12, 1.1, 0.96], WOOD, [0, 0, Math.PI / 4]),
  part("box", [0, 0.5, 0], [0.96, 1.1, 0.12], WOOD, [Math.PI / 4, 0, 0]),
];
const BRICK: Model = [part("box", [0, 0.3, 0], [1.1, 0.6, 0.7], 0xb5573c)];
const KEG: Model = [
  part("drum", [0, 0.5, 0], [0.88, 1, 0.88], WOOD),
  ...[0.22, 0.78].map((y) => part("drum", [0, y, 0], [0.93, 0.09, 0.93], IRON)),
];
const WEIGHT: Model = [
  part("bell", [0, 0.25, 0], [0.9, 0.5, 0.7], BLACK),
  part("wedge", [0, 0.7, 0], [1, 0.4, 0.5], IRON),
];

export function looseModel({ size, liftable }: LooseLook): Model {
  if (!liftable) return WEIGHT;
  return size < 0.4 ? BRICK : KEG;
}

export const MISSILES: Record<Flight, Model> = {
  rocket: [
    tube("drum", [0, 0, 0], 0.13, 0.4, IVORY),
    tube("cone", [0, 0, -0.29], 0.14, 0.18, 0xe2553c),
    part("box", [0, 0, 0.16], [0.3, 0.02, 0.1], BLACK),
    part("box", [0, 0, 0.16], [0.02, 0.3, 0.1], BLACK),
  ],
  missile: [
    tube("drum", [0, 0, 0], 0.15, 0.6, IRON),
    glowing(tube("cone", [0, 0, -0.4], 0.15, 0.22, 0xff3524)),
    ...[-0.15, 0.24].flatMap((z) => pair((side) => part("box", [0, 0, z], [0.42 + z * 0.5, 0.02, 0.12], IVORY, [0, 0, side * 0.78]))),
    glowing(tube("gem", [0, 0, 0.42], 0.14, 0.5, 0xffe2a0)),
  ],
  arrow: ARROW,
  hook: [
    tube("drum", [0, 0, 0], 0.04, 0.26, IRON),
    ...[0, 1, 2].map((it) => {
      const turn = (it * 2 * Math.PI) / 3;
      return part("cone", [Math.sin(turn) * 0.07, Math.cos(turn) * 0.07, -0.07], [0.05, 0.24, 0.05], STEEL, [0, 0, -turn]);
    }),
    tube("cone", [0, 0, -0.18], 0.08, 0.14, STEEL),
  ],
  bomb: WEAPONS.bomb.parts,
  spear: [
    tube("drum", [0, 0, 0.6], 0.04, 1.3, WOOD),
    part("gem", [0, 0, -0.1], [0.05, 0.13, 0.4], STEEL),
    tube("drum", [0, 0, 0.14], 0.06, 0.08, DARK_TINT),
  ],
  bolt: [glowing(part("gem", [0, 0, 0], [0.2, 0.2, 0.55], TINT))],
};
