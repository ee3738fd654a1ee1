import { Color, Matrix4, Vector3 } from "three";
import type { Flight, ProjectileLook, Thing } from "@gavel/client";
import { due } from "./effects";
import type { Figure } from "./figure";
import type { Kit } from "./kit";
import { place } from "./model";
import { MISSILES } from "./models/goods";
import { IRON, scatter, SPARK, STEEL, TONES, WHITE } from "./palette";

/** A projectile starts at the eye. Over this many metres it is drawn from the hand onto its true path. */
const MERGE_METRES = 5;
/** The camera is its owner's eyes if it is this near to the owner's hand. */
const HAND_METRES = 1.5;
const LINK_METRES = 0.22;
const MAX_LINKS = 120;
/** A missile's trail lingers, to show how it turned. */
const PUFFS: Partial<Record<Flight, { size: number; life: number }>> = {
  rocket: { size: 0.35, life: 0.7 },
  missile: { size: 0.7, life: 1.6 },
};
const LINKS = [new Color(IRON), new Color(STEEL)] as const;

const where = new Matrix4();
const head = new Vector3();
const tail = new Vector3();
const next = new Vector3();

export function drawProjectile({ position, velocity, colour: team }: Thing, look: ProjectileLook, owner: Figure | undefined, kit: Kit): void {
  const { batch, effects, lamps, time, dt, eye } = kit;
  const { flight } = look;
  const [x, y, z] = velocity;
  const colour = flight === "arrow" ? (owner?.tint ?? new Color(team)) : TONES[look.tone];
  const speed = Math.hypot(x, y, z);
  const flown = tail.subVectors(head.fromArray(position), eye);
  const isLeaving = flown.dot(next.fromArray(velocity)) >= speed * (flown.length() * 0.9 - 0.5) && speed > 1;
  const hand = flight === "hook" ? owner?.offHand : owner?.muzzle;
  const near = hand && isLeaving && hand.distanceTo(eye) < HAND_METRES ? Math.max(0, 1 - flown.length() / MERGE_METRES) : 0;
  if (hand) head.addScaledVector(next.subVectors(hand, eye), near);

  const at = head.toArray();
  const pitch = flight === "bomb" && speed > 1 ? time * 9 : Math.atan2(y, Math.hypot(x, z));
  const size = Math.max(1.2, look.radius * 5) * (1 - near * 0.6);
  batch.model(MISSILES[flight], place(where, at, size, [pitch, Math.atan2(-x, -z), 0]), colour);
  if (flight === "hook") return hand && drawChain(hand, head, kit);
  const isThrust = flight === "spear" || flight === "arrow";
  tail.fromArray(velocity).multiplyScalar(-0.07).add(head);
  if (speed > 1) batch.span("streak", tail, head, 0.14, isThrust ? WHITE : colour, 0.5);
  if (isThrust) {
    // Seen from behind it is only a dot, so its arc lingers.
    const back = Math.min(speed * dt, hand?.distanceTo(head) ?? Infinity);
    return effects.trail(next.fromArray(velocity).setLength(-back).add(head), head, colour);
  }
  batch.halo(at, 1 - near * 0.6, colour, 0.6 + Math.sin(time * 25) * 0.3);
  if (flight !== "bomb") lamps.shine(at, colour, 8);
  const puff = PUFFS[flight];
  for (let left = near > 0.6 ? 0 : due(puff ? 45 : 14, dt); left > 0; left--) {
    const from = tail.fromArray(velocity).multiplyScalar(-dt * Math.random()).add(head).toArray();
    if (puff) effects.mote("puff", from, [scatter(0.2), 0.4, scatter(0.2)], WHITE, puff.size, puff.life);
    else effects.mote("ember", from, [scatter(0.4), 0.6, scatter(0.4)], SPARK, 0.07, 0.4);
  }
}

export function drawChain(from: Vector3, to: Vector3, { batch }: Kit): void {
  const links = Math.min(Math.ceil(from.distanceTo(to) / LINK_METRES), MAX_LINKS);
  for (let link = 0; link < links; link++) {
    tail.lerpVectors(from, to, link / links);
    batch.span("drum", tail, next.lerpVectors(from, to, (link + 1) / links), link % 2 ? 0.07 : 0.035, LINKS[link % 2 ? 1 : 0], 0);
  }
}
