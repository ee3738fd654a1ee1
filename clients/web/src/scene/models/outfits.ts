/** What a character 1.8 m tall wears. The torso stands on the hips, and the head on the neck. */

import type { ClassLook } from "@gavel/client";
import { DARK_TINT, glowing, type Model, pair, part, TINT, tube } from "../model";
import { BLACK, BRASS, IRON, IVORY, LEATHER, STEEL, WOOD } from "../palette";

export interface Outfit {
  head: Model;
  torso: Model;
  /** It hangs from the hips, and only of one who is upright. */
  skirt: Model;
  thigh: Model;
  shin: Model;
  sleeve: number;
  glove: number;
}

const SKIN = 0xe0a87e;
const TAN = 0xb9794f;

const face = (skin: number): Model => [
  part("box", [0, 0.16, 0], [0.27, 0.28, 0.27], skin),
  ...pair((side) => part("box", [side * 0.062, 0.18, -0.136], [0.04, 0.05, 0.01], BLACK)),
];
const chest = (colour: number, width: number) => part("wedge", [0, 0.29, 0], [width, 0.54, 0.32], colour);
const belt = (colour: number): Model => [
  part("box", [0, 0.02, 0], [0.42, 0.1, 0.28], colour),
  part("box", [0, 0.02, -0.14], [0.1, 0.08, 0.02], BRASS),
];
const legs = (cloth: number, boot: number) => ({
  thigh: [part("wedge", [0, -0.22, 0], [0.2, 0.48, 0.22], cloth)],
  shin: [
    part("wedge", [0, -0.19, 0], [0.18, 0.4, 0.2], boot),
    part("box", [0, -0.41, -0.045], [0.16, 0.1, 0.28], boot),
  ],
});

const SHOOTER: Outfit = {
  head: [
    ...face(SKIN),
    part("wedge", [0, 0.05, -0.01], [0.3, 0.14, 0.3], TINT),
    part("drum", [0, 0.27, 0], [0.66, 0.03, 0.62], DARK_TINT),
    part("bell", [0, 0.35, 0], [0.38, 0.16, 0.38], TINT),
    part("drum", [0, 0.305, 0], [0.375, 0.04, 0.375], BRASS),
  ],
  torso: [
    chest(TINT, 0.54), ...belt(LEATHER),
    part("box", [0, 0.3, 0], [0.08, 0.64, 0.33], LEATHER, [0, 0, 0.62]),
    ...[-1, 0, 1].map((it) => part("box", [-it * 0.07, 0.3 + it * 0.1, -0.17], [0.08, 0.035, 0.03], BRASS, [0, 0, 0.62])),
    part("box", [0, 0.32, 0.2], [0.3, 0.3, 0.13], DARK_TINT),
  ],
  skirt: [part("box", [0, -0.22, 0.17], [0.42, 0.48, 0.04], TINT, [-0.2, 0, 0])],
  ...legs(0x39415a, LEATHER), sleeve: TINT, glove: LEATHER,
};

const HEALER: Outfit = {
  head: [
    ...face(SKIN),
    part("box", [0, 0.18, 0.045], [0.34, 0.35, 0.29], TINT),
    part("cone", [0, 0.41, 0.06], [0.4, 0.2, 0.38], TINT, [0.25, 0, 0]),
    glowing(part("hoop", [0, 0.3, 0.22], 0.6, 0xffdf8a, [Math.PI / 2, 0, 0])),
  ],
  torso: [
    chest(IVORY, 0.48), ...belt(BRASS),
    part("bell", [0, 0.45, 0], [0.74, 0.24, 0.5], TINT),
    part("box", [0, 0.2, 0], [0.17, 0.4, 0.32], TINT),
    glowing(part("gem", [0, 0.4, -0.24], [0.1, 0.15, 0.06], 0xffdf8a)),
  ],
  skirt: [
    part("bell", [0, -0.3, 0], [0.68, 0.62, 0.6], IVORY),
    part("bell", [0, -0.3, 0], [0.3, 0.6, 0.66], TINT),
    part("drum", [0, -0.6, 0], [0.69, 0.06, 0.61], TINT),
  ],
  ...legs(IVORY, LEATHER), sleeve: IVORY, glove: SKIN,
};

const FIGHTER: Outfit = {
  head: [
    ...face(TAN),
    part("ball", [0, 0.26, 0.01], [0.37, 0.26, 0.38], BRASS),
    ...pair((side) => part("box", [side * 0.145, 0.14, 0.02], [0.03, 0.22, 0.24], BRASS)),
    part("drum", [0, 0.37, 0.07], [0.42, 0.07, 0.5], TINT, [0, 0, Math.PI / 2]),
    part("cone", [0, 0.08, 0.27], [0.1, 0.42, 0.14], TINT, [Math.PI - 0.2, 0, 0]),
  ],
  torso: [
    chest(TINT, 0.56), ...belt(LEATHER),
    part("wedge", [0, 0.39, -0.02], [0.46, 0.26, 0.35], STEEL),
    ...pair((side) => part("ball", [side * 0.34, 0.53, 0], [0.32, 0.22, 0.3], BRASS, [0, 0, -side * 0.4])),
    part("drum", [0, 0.3, 0.2], [0.56, 0.05, 0.56], TINT, [Math.PI / 2, 0, 0]),
    part("ball", [0, 0.3, 0.23], [0.18, 0.18, 0.1], BRASS),
  ],
  skirt: [part("bell", [0, -0.14, 0], [0.6, 0.28, 0.48], DARK_TINT)],
  ...legs(TAN, STEEL), sleeve: TAN, glove: BRASS,
};

const visor = glowing(part("box", [0, 0.18, -0.16], [0.22, 0.045, 0.03], 0xffd36b));

const WATCHER: Outfit = {
  head: [
    part("drum", [0, 0.16, 0], [0.33, 0.3, 0.33], BLACK), visor,
    part("cone", [0, 0.4, 0], [0.56, 0.28, 0.56], IRON),
  ],
  torso: [chest(IRON, 0.48), ...belt(BLACK), part("box", [0, 0.27, 0], [0.3, 0.52, 0.34], TINT)],
  skirt: [part("bell", [0, -0.2, 0], [0.54, 0.4, 0.46], TINT)],
  ...legs(BLACK, IRON), sleeve: TINT, glove: BLACK,
};

const BRUTE: Outfit = {
  head: [
    part("wedge", [0, 0.15, 0], [0.34, 0.3, 0.32], IRON), visor,
    ...pair((side) => part("cone", [side * 0.25, 0.35, 0], [0.11, 0.34, 0.11], IVORY, [0, 0, -side * 0.7])),
  ],
  torso: [
    part("wedge", [0, 0.3, 0], [0.7, 0.56, 0.46], TINT), ...belt(BLACK),
    ...pair((side) => part("ball", [side * 0.4, 0.52, 0], [0.38, 0.3, 0.4], BLACK)),
    ...pair((side) => part("cone", [side * 0.48, 0.72, 0], [0.1, 0.2, 0.1], STEEL, [0, 0, -side * 0.4])),
  ],
  skirt: [part("bell", [0, -0.14, 0], [0.64, 0.3, 0.52], LEATHER)],
  ...legs(DARK_TINT, BLACK), sleeve: DARK_TINT, glove: IRON,
};

const YELLOW = 0xffcc2e;
const GREEN = 0x4c7a3f;
const FUR = 0x8d8478;
const GLASS = 0x7fe9f5;

const BUILDER: Outfit = {
  head: [
    ...face(SKIN),
    part("ball", [0, 0.3, 0], [0.37, 0.28, 0.39], YELLOW),
    part("drum", [0, 0.26, -0.04], [0.42, 0.03, 0.5], YELLOW),
    glowing(part("box", [0, 0.34, -0.18], [0.09, 0.07, 0.05], 0xffffff)),
  ],
  torso: [
    chest(TINT, 0.56), ...belt(LEATHER),
    ...pair((side) => part("box", [side * 0.14, 0.3, 0], [0.07, 0.54, 0.34], YELLOW)),
    ...pair((side) => part("box", [side * 0.26, -0.04, 0], [0.12, 0.18, 0.18], LEATHER)),
    part("box", [0, 0.3, 0.27], [0.44, 0.46, 0.24], IRON),
    part("box", [0.27, 0.62, 0.28], [0.06, 0.7, 0.04], STEEL),
    ...pair((side) => part("box", [0.27 + side * 0.06, 1.02, 0.28], [0.06, 0.18, 0.05], STEEL, [0, 0, -side * 0.3])),
  ],
  skirt: [], ...legs(DARK_TINT, BLACK), sleeve: TINT, glove: YELLOW,
};

const SUMMONER: Outfit = {
  head: [
    ...face(TAN),
    part("wedge", [0, 0.26, -0.03], [0.33, 0.2, 0.36], IVORY),
    ...pair((side) => glowing(part("box", [side * 0.07, 0.24, -0.19], [0.06, 0.04, 0.03], GLASS))),
    ...pair((side) => part("cone", [side * 0.24, 0.56, 0], [0.07, 0.56, 0.07], IVORY, [0, 0, -side * 0.5])),
    ...pair((side) => part("cone", [side * 0.17, 0.62, 0], [0.05, 0.26, 0.05], IVORY, [0, 0, side * 0.35])),
    ...pair((side) => part("cone", [side * 0.37, 0.55, 0], [0.05, 0.26, 0.05], IVORY, [0, 0, -side * 1.3])),
  ],
  torso: [
    chest(TINT, 0.48), ...belt(WOOD),
    part("ball", [0, 0.5, 0.03], [0.84, 0.3, 0.5], FUR),
    glowing(part("gem", [0, 0.28, -0.18], [0.11, 0.18, 0.06], GLASS)),
  ],
  skirt: [part("bell", [0, -0.26, 0], [0.66, 0.54, 0.56], TINT), part("drum", [0, -0.54, 0], [0.7, 0.1, 0.6], FUR)],
  ...legs(TAN, FUR), sleeve: TAN, glove: TAN,
};

const ROGUE: Outfit = {
  head: [
    part("ball", [0, 0.18, 0], [0.33, 0.38, 0.35], BLACK),
    glowing(part("box", [0, 0.19, -0.15], [0.22, 0.04, 0.06], GLASS)),
    ...pair((side) => part("cone", [side * 0.13, 0.36, 0.1], [0.07, 0.3, 0.1], BLACK, [0.7, 0, -side * 0.2])),
  ],
  torso: [
    chest(BLACK, 0.42), ...belt(TINT),
    part("drum", [0, 0.55, 0], [0.42, 0.15, 0.4], TINT),
    part("box", [0.1, 0.42, 0.42], [0.16, 0.03, 0.64], TINT, [0.4, 0.2, 0]),
    ...pair((side) => glowing(part("box", [0, 0.28, -0.15], [0.05, 0.44, 0.04], TINT, [0, 0, side * 0.6]))),
  ],
  skirt: [], ...legs(BLACK, TINT), sleeve: BLACK, glove: TINT,
};

const FLIER: Outfit = {
  head: [
    part("ball", [0, 0.19, 0], [0.42, 0.42, 0.42], IVORY),
    glowing(part("ball", [0, 0.19, -0.09], [0.32, 0.22, 0.28], 0xffa93b)),
  ],
  torso: [
    chest(TINT, 0.58), ...belt(BLACK),
    part("wedge", [0, 0.38, -0.04], [0.38, 0.24, 0.32], IVORY),
    ...pair((side) => part("drum", [side * 0.17, 0.36, 0.28], [0.24, 0.62, 0.24], STEEL)),
    ...pair((side) => part("cone", [side * 0.17, 0.76, 0.28], [0.24, 0.18, 0.24], TINT)),
    ...pair((side) => part("bell", [side * 0.17, 0, 0.28], [0.24, 0.14, 0.24], BLACK)),
    ...pair((side) => part("box", [side * 0.5, 0.52, 0.28], [0.5, 0.17, 0.04], IVORY, [0, 0, side * 0.35])),
  ],
  skirt: [], ...legs(TINT, IVORY), sleeve: TINT, glove: IVORY,
};

const BRUISER: Outfit = {
  head: [
    ...face(SKIN),
    part("box", [0, 0.08, -0.08], [0.3, 0.14, 0.18], BLACK),
    ...pair((side) => tube("drum", [side * 0.12, 0.06, -0.19], 0.11, 0.1, BRASS)),
    part("box", [0, 0.36, 0], [0.06, 0.16, 0.3], TINT),
  ],
  torso: [
    part("ball", [0, 0.2, -0.04], [0.8, 0.66, 0.66], SKIN),
    part("wedge", [0, 0.38, 0.02], [0.84, 0.38, 0.54], TINT),
    part("hoop", [0, 0.26, -0.02], [0.94, 0.9, 0.78], IRON, [0, 0, 0.6]),
    part("ball", [-0.46, 0.56, 0], [0.42, 0.3, 0.44], IRON),
    part("cone", [-0.52, 0.78, 0], [0.12, 0.24, 0.12], STEEL, [0, 0, 0.3]),
  ],
  skirt: [part("bell", [0, -0.12, 0], [0.74, 0.3, 0.6], DARK_TINT)],
  ...legs(DARK_TINT, BLACK), sleeve: SKIN, glove: IRON,
};

const ARCHER: Outfit = {
  head: [
    ...face(SKIN),
    part("cone", [0, 0.4, 0.02], [0.42, 0.26, 0.54], GREEN, [0.2, 0, 0]),
    part("gem", [0.16, 0.52, 0.12], [0.04, 0.46, 0.12], TINT, [0.5, 0, -0.3]),
  ],
  torso: [
    chest(TINT, 0.48), ...belt(LEATHER),
    part("bell", [0, 0.47, 0], [0.68, 0.2, 0.46], GREEN),
    part("drum", [-0.1, 0.36, 0.27], [0.17, 0.62, 0.17], WOOD, [0, 0, 0.4]),
    ...[0, 1, 2].map((it) => part("gem", [-0.33 + it * 0.06, 0.76 + it * 0.025, 0.27], [0.06, 0.28, 0.06], IVORY, [0, 0, 0.4])),
  ],
  skirt: [part("box", [0, -0.12, 0.2], [0.52, 0.9, 0.03], GREEN, [-0.15, 0, 0])],
  ...legs(GREEN, LEATHER), sleeve: GREEN, glove: LEATHER,
};

const BY_ROLE: Partial<Record<ClassLook["role"], Outfit>> = {
  healer: HEALER, builder: BUILDER, summoner: SUMMONER, rogue: ROGUE, flier: FLIER, bruiser: BRUISER, archer: ARCHER,
};

export function outfitOf({ role, monster }: Pick<ClassLook, "role" | "monster">): Outfit {
  if (role === "shooter") return monster ? WATCHER : SHOOTER;
  return BY_ROLE[role] ?? (monster ? BRUTE : FIGHTER);
}
