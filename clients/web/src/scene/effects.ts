import { type Color, Vector3 } from "three";
import type { Batch } from "./batch";
import type { Lamps } from "./lamps";
import { INK, type Point, scatter, SMOKE, SPARK, WHITE } from "./palette";

/** One more pushes out the oldest. */
const MAX_EFFECTS = 900;

/** A spark glows and falls, a chip only falls, an ember glows and drifts, and a puff swells and fades. */
export type Mote = "spark" | "chip" | "ember" | "puff";

interface Effect {
  age: number;
  life: number;
  /** `gone` runs from 0 to 1. */
  draw(gone: number, age: number): void;
}

const head = new Vector3();
const tail = new Vector3();

/** All that shows for a moment and is gone. */
export class Effects {
  private running: Effect[] = [];

  constructor(private readonly batch: Batch, private readonly lamps: Lamps) {}

  clear(): void {
    this.running = [];
  }

  /** An effect is drawn at least once, however slow the frames. */
  draw(dt: number): void {
    this.running = this.running.slice(-MAX_EFFECTS).filter((effect) => {
      effect.draw(effect.age / effect.life, effect.age);
      return (effect.age += dt) < effect.life;
    });
  }

  mote(kind: Mote, [x, y, z]: Point, [vx, vy, vz]: Point, colour: Color, size: number, life: number): void {
    const gravity = kind === "spark" || kind === "chip" ? 6 : 0;
    const spin = scatter(9);
    this.add(life, (gone, age) => {
      const at: Point = [x + vx * age, y + (vy - gravity * age) * age, z + vz * age];
      if (kind === "puff") return this.batch.shape("puff", at, size * (0.5 + gone), colour, 0.35 * (1 - gone));
      const turn: Point = [spin * age, spin, 0];
      this.batch.shape(kind === "chip" ? "box" : "gem", at, size * (1 - gone ** 2), colour, +(kind !== "chip"), turn);
    });
  }

  burst(kind: Mote, at: Point, count: number, speed: number, colour: Color, size: number, life: number): void {
    for (let made = 0; made < count; made++) {
      const velocity: Point = [scatter(speed), scatter(speed * 0.7) + speed * 0.5, scatter(speed)];
      this.mote(kind, at, velocity, colour, size * (1 + scatter(0.4)), life * (1 + scatter(0.3)));
    }
  }

  tracer(muzzle: Vector3, to: Point, colour: Color): void {
    const from = muzzle.clone();
    const end = new Vector3(...to);
    this.add(0.14, (gone) => {
      tail.lerpVectors(from, end, gone ** 2);
      this.batch.span("streak", tail, end, 0.07, colour, 0.7 * (1 - gone));
      this.batch.span("streak", tail, end, 0.028, WHITE, 1 - gone);
    });
  }

  /** A stretch of the path of something that flies. */
  trail(from: Vector3, to: Vector3, colour: Color): void {
    const ends = [from.clone(), to.clone()] as const;
    this.add(0.4, (gone) => this.batch.span("streak", ...ends, 0.1, colour, 0.6 * (1 - gone)));
  }

  flash(at: Point, colour: Color, width: number, light: number, life = 0.07): void {
    this.add(life, (gone) => {
      if (width > 0) this.batch.halo(at, width, colour, 1 - gone ** 2);
      if (light > 0) this.lamps.shine(at, colour, light * (1 - gone));
    });
  }

  /** Sparks that fly off a surface. */
  ricochet(at: Point, [x, y, z]: Point, count: number, colour: Color, size: number): void {
    for (let made = 0; made < count; made++) {
      this.mote("spark", at, [x * 2.5 + scatter(1.6), y * 2.5 + scatter(1.6) + 0.6, z * 2.5 + scatter(1.6)], colour, size, 0.33);
    }
  }

  /** Where a shot met something other than a body. `wall` points out of it. */
  impact(at: Point, wall: Point, marks: boolean): void {
    const out = (by: number): Point => [at[0] + wall[0] * by, at[1] + wall[1] * by, at[2] + wall[2] * by];
    this.ricochet(out(0.05), wall, 4, SPARK, 0.06);
    this.mote("puff", out(0.1), [wall[0] * 0.6, 0.5, wall[2] * 0.6], WHITE, 0.3, 0.45);
    if (!marks) return;
    this.add(1.5, (gone) => {
      this.batch.span("spot", tail.fromArray(at), head.fromArray(out(0.02)), 0.11, INK, 0.7 * (1 - gone ** 4));
    });
  }

  wave([x, y, z]: Point, radius: number, colour: Color): void {
    this.add(0.45, (gone) => {
      const width = 2 * radius * (1 - (1 - gone) ** 3);
      this.batch.shape("ripple", [x, y + 0.08, z], width, colour, 1 - gone);
      this.batch.shape("column", [x, y + 0.45, z], [width, 0.9, width], colour, 0.5 * (1 - gone));
    });
  }

  /** A shaft of light that rises from `at`. */
  flare([x, y, z]: Point, colour: Color): void {
    this.add(0.6, (gone) => {
      const width = 1.3 * (1 - gone * 0.6);
      this.batch.shape("column", [x, y + 1.5, z], [width, 3, width], colour, 0.7 * (1 - gone));
    });
    this.rise([x, y + 0.5, z], 8, colour);
  }

  rise([x, y, z]: Point, count: number, colour: Color): void {
    for (let made = 0; made < count; made++) {
      const from: Point = [x + scatter(0.5), y + scatter(0.4), z + scatter(0.5)];
      this.mote("ember", from, [0, 1.5 + scatter(0.6), 0], colour, 0.1, 0.7);
    }
  }

  explosion(at: Point, radius: number, colour: Color): void {
    this.flash(at, colour, radius * 2.4, 90, 0.4);
    this.wave(at, radius, SPARK);
    for (let lobe = 0; lobe < 7; lobe++) {
      const [x, y, z] = [scatter(radius * 0.3), Math.random() * radius * 0.35, scatter(radius * 0.3)];
      this.add(0.35 + lobe * 0.03, (gone) => {
        const out = Math.sqrt(gone);
        const size = radius * 0.42 * Math.sin((0.15 + out * 0.85) * Math.PI);
        this.batch.shape("ball", [at[0] + x * out, at[1] + y * out, at[2] + z * out], size, lobe % 3 ? colour : SPARK, 1);
      });
    }
    this.burst("spark", at, 22, radius * 1.8, SPARK, 0.14, 0.6);
    this.burst("puff", at, 7, radius * 0.3, SMOKE, radius * 0.35, 1.2);
  }

  add(life: number, draw: Effect["draw"]): void {
    this.running.push({ age: 0, life, draw });
  }
}

/** How many of something that comes `rate` times a second are due in this frame. */
export function due(rate: number, dt: number): number {
  return Math.floor(rate * dt + Math.random());
}
