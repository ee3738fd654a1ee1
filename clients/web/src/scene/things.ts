/** Draws the entities that have no body. */

import { Color, Matrix4, Vector3 } from "three";
import type { AreaLook, Definition, PickupLook, ProjectileLook, Ring, Thing } from "#wasm";
import { due } from "./effects";
import { weaponOf } from "./figure";
import type { Kit } from "./kit";
import { UNCUT } from "./level/level";
import { place } from "./model";
import { EMBLEMS, looseModel, MISSILES, PEDESTAL, SATCHEL } from "./models/goods";
import { INK, type Point, scatter, SPARK, TONES, WHITE } from "./palette";

const EMBER = new Color(0xe8401c);
const tint = new Color();
const where = new Matrix4();
const shift = new Matrix4();
const head = new Vector3();
const tail = new Vector3();

export function drawThing(thing: Thing, kit: Kit): void {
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
      return draw(game.projectiles, drawProjectile);
    case "areas":
      return draw(game.areas, drawArea);
    case "weapons":
      return drawWeapon(thing, kit);
    case "entities":
      return draw(game.definitions.entities ?? [], drawPlain);
    case "loose":
      return draw(game.loose, (_, look) => {
        batch.model(looseModel(look), place(where, thing.position, look.size, [0, thing.id, 0]));
      });
  }
}

/** A box, which is translucent unless it stops bodies or sight. */
function drawPlain({ position: [x, y, z], colour }: Thing, { size, traits }: Definition, { batch }: Kit): void {
  const isSolid = traits.includes("solid");
  batch.shape(isSolid ? "box" : "curtain", [x, y + size[1] / 2, z], size, tint.set(colour), isSolid ? 0 : 0.5);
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

function drawProjectile({ position, velocity }: Thing, look: ProjectileLook, kit: Kit): void {
  const { batch, effects, lamps, time, dt } = kit;
  const [x, y, z] = velocity;
  const colour = TONES[look.tone];
  const speed = Math.hypot(x, y, z);
  const pitch = look.flight === "bomb" && speed > 1 ? time * 9 : Math.atan2(y, Math.hypot(x, z));
  const size = Math.max(1.2, look.radius * 5);
  batch.model(MISSILES[look.flight], place(where, position, size, [pitch, Math.atan2(-x, -z), 0]), colour);
  tail.fromArray(velocity).multiplyScalar(-0.07).add(head.fromArray(position));
  if (speed > 1) batch.span("streak", tail, head, 0.14, look.flight === "spear" ? WHITE : colour, 0.5);
  if (look.flight === "spear") return;
  batch.halo(position, 1, colour, 0.6 + Math.sin(time * 25) * 0.3);
  if (look.flight !== "bomb") lamps.shine(position, colour, 8);
  for (let left = due(look.flight === "rocket" ? 45 : 14, dt); left > 0; left--) {
    const at = tail.fromArray(velocity).multiplyScalar(-dt * Math.random()).add(head).toArray();
    if (look.flight === "rocket") effects.mote("puff", at, [scatter(0.2), 0.4, scatter(0.2)], WHITE, 0.35, 0.7);
    else effects.mote("ember", at, [scatter(0.4), 0.6, scatter(0.4)], SPARK, 0.07, 0.4);
  }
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
