/** Draws the entities that have no body. */

import { Color, Matrix4 } from "three";
import type { AreaLook, PickupLook, Ring, Thing } from "@gavel/client";
import { due } from "./effects";
import { type Figure, weaponOf } from "./figure";
import { drawFixture } from "./fixtures";
import type { Kit } from "./kit";
import { UNCUT } from "./level/level";
import { place } from "./model";
import { EMBLEMS, looseModel, PEDESTAL, SATCHEL } from "./models/goods";
import { INK, type Point, scatter, SPARK, TONES } from "./palette";
import { drawProjectile } from "./projectiles";

const EMBER = new Color(0xe8401c);
const tint = new Color();
const where = new Matrix4();
const shift = new Matrix4();

/** `owner` is the pawn of the player who owns it. */
export function drawThing(thing: Thing, owner: Figure | undefined, kit: Kit): void {
  const { game, batch } = kit;
  const draw = <Look>(looks: Look[], how: (thing: Thing, look: Look, kit: Kit) => void) => {
    const look = looks[thing.def];
    if (look) how(thing, look, kit);
  };
  switch (thing.table) {
    case "pickups":
      return draw(game.pickups, drawPickup);
    case "items":
      return draw(game.items, drawPickup);
    case "projectiles":
      return draw(game.projectiles, (_, look) => drawProjectile(thing, look, owner, kit));
    case "areas":
      return draw(game.areas, drawArea);
    case "weapons":
      return drawWeapon(thing, kit);
    case "entities":
      return draw(game.entities, drawFixture);
    case "loose":
      return draw(game.loose, (_, look) => {
        batch.model(looseModel(look), place(where, thing.position, look.size, [0, thing.id, 0]));
      });
  }
}

/** A fence of light, which is taller the wider it is, so that a far one still shows. */
export function drawRing({ position: [x, y, z], radius, colour }: Ring, { batch }: Kit): void {
  const height = 0.3 + radius / 8;
  batch.shape("column", [x, y + height / 2, z], [radius * 2, height, radius * 2], tint.set(colour), 0.6);
}

function hovering({ id, position: [x, y, z] }: Thing, time: number): Point {
  return [x, y + 0.62 + Math.sin(time * 2.2 + id) * 0.07, z];
}

function drawPickup(thing: Thing, look: PickupLook, { batch, time, cut }: Kit): void {
  const colour = TONES[look.tone];
  const at = hovering(thing, time);
  // From above, an upright emblem would be seen edge on.
  place(where, at, 1.15, cut < UNCUT ? [-0.9, Math.sin(time * 1.6 + thing.id) * 0.4, 0] : [0, time * 1.6 + thing.id, 0]);
  batch.model(look.packed ? SATCHEL : EMBLEMS[look.tone], where, colour);
  batch.model(PEDESTAL, place(where, thing.position), colour);
  batch.halo(at, 1.5, colour, 0.45);
}

function drawWeapon(thing: Thing, { game, batch, time }: Kit): void {
  const weapon = weaponOf(thing.def, game);
  if (!weapon) return;
  const [x, y, z] = thing.position;
  place(where, hovering(thing, time), weapon.use === "swing" ? 0.9 : 1.45, [0.3, time * 1.3 + thing.id, 0]);
  batch.model(weapon.parts, where.multiply(shift.makeTranslation(0, -0.05, -weapon.tip[2] * 0.3)), TONES.ammo);
  batch.shape("ripple", [x, y + 0.03, z], 1.1, TONES.ammo, 0.9);
  batch.shape("column", [x, y + 0.35, z], [1.1, 0.7, 1.1], TONES.ammo, 0.25);
}

function drawArea({ id, position: [x, y, z] }: Thing, { tone, radius, height }: AreaLook, kit: Kit): void {
  const { batch, effects, lamps, time, dt } = kit;
  const colour = TONES[tone];
  const width = radius * 2;
  const burns = tone === "harm";
  batch.shape("spot", [x, y + 0.02, z], width, burns ? INK : colour, burns ? 0.6 : 0.2);
  batch.shape("ripple", [x, y + 0.04, z], width, colour, 1);
  batch.shape("column", [x, y + height / 4, z], [width, height / 2, width], colour, 0.35);
  lamps.shine([x, y + 1, z], colour, 7 + Math.sin(time * 13 + id));
  for (let flame = 0, flames = burns ? Math.min(8 + radius * 7, 40) : 0; flame < flames; flame++) {
    // The golden angle spreads them evenly.
    const out = Math.sqrt((flame + 0.5) / flames) * radius * 0.85;
    const [fx, fz] = [x + Math.cos(flame * 2.4) * out, z + Math.sin(flame * 2.4) * out];
    const tall = (1.25 - (0.7 * out) / radius) * (0.75 + 0.3 * Math.sin(time * (7 + (flame % 4)) + flame * 1.7));
    const paint = [SPARK, colour, EMBER, colour][flame % 4] ?? colour;
    batch.shape("gem", [fx, y + tall * 0.22, fz], [0.42, tall * 1.4, 0.42], paint, 1, [0, time * 2 + flame, 0]);
  }
  for (let left = due(Math.min(radius * 5, 25), dt); left > 0; left--) {
    const from: Point = [x + scatter(radius * 0.7), y + 0.3, z + scatter(radius * 0.7)];
    effects.mote("ember", from, [scatter(0.2), 1.6, scatter(0.2)], colour, 0.1, 1.1);
  }
}
