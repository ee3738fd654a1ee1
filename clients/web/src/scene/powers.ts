/** The brief effects of beams, pulses, teleports and ropes. */

import { Color, Vector3 } from "three";
import type { Pulse } from "@gavel/client";
import type { Figure } from "./figure";
import type { Kit } from "./kit";
import { ALARM, ARC, DUST, INK, type Point, scatter, SMOKE, TONES, WHITE, WOOD } from "./palette";
import { drawChain } from "./projectiles";

/** The share of a body's height at which its eyes are. */
const EYE_SHARE = 0.9;
/** A teleport and its cue are taken to belong together within this many seconds. */
const WARP_PATIENCE = 1;

const HEMP = new Color(WOOD);

const end = new Vector3();

export function lightning(from: Vector3, to: Vector3, { effects, batch }: Kit): void {
  const length = from.distanceTo(to);
  const count = Math.min(Math.ceil(length * 1.3) + 2, 24);
  const jagged = () =>
    Array.from({ length: count + 1 }, (_, at) => {
      const reach = at % count === 0 ? 0 : Math.min(0.35, (at * length * 0.12) / count + 0.05);
      return from.clone().lerp(to, at / count).add(end.set(scatter(reach), scatter(reach), scatter(reach)));
    });
  const paths = [jagged(), jagged(), jagged()];
  effects.add(0.4, (gone) => {
    paths[Math.floor(gone * paths.length)]?.reduce((last, next) => {
      batch.span("drum", last, next, 0.04 * (1 - gone * 0.6), WHITE, 1);
      batch.span("streak", last, next, 0.22, ARC, 0.7 * (1 - gone));
      return next;
    });
  });
  effects.flash(to.toArray(), ARC, 1.8, 20, 0.3);
}

/** `at` is the middle of its user. */
export function pulse(kind: Pulse, at: Point, radius: number, colour: Color, kit: Kit): void {
  const feet: Point = [at[0], at[1] - 0.85, at[2]];
  if (kind === "scan") scan(feet, radius, kit);
  else if (kind === "storm") storm(feet, radius, kit);
  else kit.effects.wave(feet, radius, colour);
}

/** Three rings that run out to the edge, one after another. */
function scan([x, y, z]: Point, radius: number, { effects, batch }: Kit): void {
  effects.add(1.5, (gone) => {
    for (const share of [0, 0.2, 0.4].map((lag) => gone * 1.4 - lag).filter((it) => it > 0 && it < 1)) {
      const width = 2 * radius * share;
      batch.shape("ripple", [x, y + 0.08, z], width, ALARM, 1 - share ** 2);
      batch.shape("column", [x, y + 1.2, z], [width, 2.4, width], ALARM, 0.45 * (1 - share));
    }
  });
}

/** A wheel of cloud and wind as wide as its reach, with bolts inside. */
function storm([x, y, z]: Point, radius: number, kit: Kit): void {
  const { effects, batch } = kit;
  const around = (angle: number, out: number, up: number) => new Vector3(x + Math.cos(angle) * out, y + up, z + Math.sin(angle) * out);
  effects.add(0.75, (gone, age) => {
    const [strength, turn] = [Math.sin((0.1 + gone * 0.9) * Math.PI), (kit.time + age) * 2.5];
    batch.shape("spot", [x, y + 0.04, z], radius * 2, INK, 0.3 * strength);
    batch.shape("ripple", [x, y + 0.08, z], radius * 2, ARC, strength);
    for (let gust = 0; gust < 18; gust++) {
      const [angle, out, up] = [turn + gust * 2.4, radius * (0.55 + (gust % 4) * 0.15), 0.4 + (gust % 5) * 0.7];
      batch.span("streak", around(angle, out, up), around(angle + 0.45, out, up + 0.2), 0.16, WHITE, 0.7 * strength);
      batch.shape("puff", around(angle - turn * 0.7, out * 0.8, 5).toArray(), [radius * 0.6, 1.2, radius * 0.6], SMOKE, 0.4 * strength);
    }
  });
  for (let bolt = 0; bolt < 5; bolt++) {
    const [angle, out] = [bolt * 1.26 + scatter(0.6), radius * (0.65 + scatter(0.3))];
    lightning(around(angle, out * 0.8, 5), around(angle, out, 0), kit);
  }
}

/** A trail from where `figure` was. Going back, the rings close on it, as on a clock's face. */
export function warp(figure: Figure, back: boolean, size: number | null, isInside: boolean, { effects, batch }: Kit): void {
  const colour = back ? TONES.ammo : ARC;
  const { height } = figure.body;
  const width = size === null ? height * 1.2 : size * 2;
  Object.assign(figure.glare, { colour, amount: 1 });
  effects.add(0.8, (gone) => {
    const to = new Vector3(...figure.chest);
    // The cue may come a frame before the move, so the trail is looked up afresh.
    const left = figure.sinceWarp < WARP_PATIENCE ? figure.warpedFrom : null;
    if (left) {
      const from = new Vector3(left[0], left[1] + height * 0.65, left[2]);
      batch.span("streak", from.clone().lerp(to, gone ** 2), to, 0.4, colour, 0.8 * (1 - gone));
      for (const share of [0, 0.25, 0.5, 0.75].filter((it) => it >= gone - 0.25)) {
        end.lerpVectors(from, to, share);
        batch.shape("puff", [end.x, end.y - height * 0.2, end.z], [0.55, height * 0.8, 0.55], colour, 0.25 * (1 - gone));
        batch.shape("puff", [end.x, end.y + height * 0.27, end.z], 0.34, colour, 0.3 * (1 - gone));
      }
    }
    const across = width * (back ? 1.3 - gone : 0.4 + gone);
    for (const lift of isInside ? [-0.6] : [-0.6, -0.2, 0.2]) {
      batch.shape("ripple", [to.x, to.y + lift * height, to.z], across, colour, 1 - gone);
    }
    for (let hour = 0; back && hour < 12; hour++) {
      const angle = (hour * Math.PI) / 6 - gone * 3;
      batch.shape("gem", [to.x + (Math.cos(angle) * across) / 2, to.y - 0.3, to.z + (Math.sin(angle) * across) / 2], 0.12 * (1 - gone), colour, 1);
    }
  });
}

/** `reach` runs from the figure's eyes to the anchor. */
export function rope(figure: Figure, reach: Point, seconds: number, { effects, batch }: Kit): void {
  const [x, y, z] = figure.thing.position;
  const anchor = new Vector3(x + reach[0], y + figure.body.height * EYE_SHARE + reach[1], z + reach[2]);
  effects.burst("chip", anchor.toArray(), 5, 1.5, DUST, 0.08, 0.4);
  effects.add(seconds + 0.1, () => {
    batch.span("drum", figure.offHand, anchor, 0.04, HEMP, 0.3);
    batch.shape("gem", anchor.toArray(), 0.35, WHITE, 0.5);
  });
}

/** The chain by which `puller` drags what it has hooked. */
export function tether(puller: Figure, hooked: Figure, kit: Kit): void {
  kit.effects.add(0.5, () => drawChain(puller.offHand, end.fromArray(hooked.chest), kit));
}
