import { Color, Vector3 } from "three";
import type { Happening, SceneFrame } from "@gavel/client";
import type { SoundName } from "../sound/recipes";
import { CREATURES } from "./creatures";
import { due } from "./effects";
import { Figure, weaponOf } from "./figure";
import type { Kit } from "./kit";
import { DUST, type Point, SPARK, TONES, WHITE, WOOD } from "./palette";
import { lightning, pulse, rope, tether, warp } from "./powers";

const SPLINTER = new Color(WOOD);
/** A ray that may hop, and starts further than this from its user's chest, has hopped. */
const ARM_METRES = 1.3;

/** The characters and objects in view, and what happens to them. */
export class Cast {
  private figures = new Map<number, Figure>();
  /** Those of the frame before: what breaks is gone by the time that is told. */
  private former = new Map<number, Figure>();

  get(id: number | null): Figure | undefined {
    return id === null ? undefined : this.figures.get(id);
  }

  pawnOf(player: number | null): Figure | undefined {
    return player === null ? undefined : [...this.figures.values()].findLast((it) => it.thing.player === player);
  }

  /** Those who can be shot at, but for `own`. */
  targets(own: number | null): Figure[] {
    return [...this.figures.values()].filter((it) => it.thing.id !== own && it.body.stance !== "dead");
  }

  clear(): void {
    this.figures.clear();
  }

  advance(frame: SceneFrame, { game, mixer, dt }: Kit): void {
    [this.former, this.figures] = [this.figures, new Map<number, Figure>()];
    for (const thing of frame.things) {
      const look = game.classes[thing.def];
      if (!thing.body || !look) continue;
      const known = this.former.get(thing.id);
      const figure = known?.look === look ? known : new Figure(thing, thing.body, look);
      this.figures.set(thing.id, figure);
      if (figure.advance(thing, thing.body, dt)) mixer.play("step", thing.position);
    }
    for (const it of frame.happenings) {
      if (it.kind === "attacked") this.get(it.who)?.attack(weaponOf(it.weapon, game));
      else if (it.kind === "drawing") this.get(it.who)?.drawWeapon(it.seconds);
    }
  }

  /** `inside` is the one whose eyes the camera is. */
  draw(inside: Figure | undefined, { batch, effects, lamps, game, time, dt, cut }: Kit): void {
    for (const figure of this.figures.values()) {
      const { thing, body } = figure;
      if (body.guises.includes("jets")) {
        lamps.shine(thing.position, TONES.harm, 10);
        effects.burst("puff", thing.position, due(25, dt), 0.3, WHITE, 0.5, 0.8);
      }
      if (figure === inside || thing.position[1] > cut) continue;
      // Of one who hides, its team sees only a ring.
      if (body.hidden) batch.shape("ripple", figure.chest, 1.7, figure.tint, 0.8);
      else batch.wearing(body.guises.includes("ghost") ? "ghost" : null, () => figure.draw(batch, game, time, dt));
      if (body.revealed) batch.wearing("silhouette", () => figure.draw(batch, game, time, 0));
      if (body.stance === "sliding") effects.burst("puff", thing.position, due(20, dt), 0.4, DUST, 0.4, 0.5);
      if (body.auras.includes("harm")) effects.rise(figure.chest, due(10, dt), TONES.harm);
    }
  }

  /** Call it after `draw`, so that shots leave from where the muzzles are. */
  show(it: Happening, own: number | null, inside: Figure | undefined, kit: Kit): void {
    const { effects, mixer, game } = kit;
    const figure = "who" in it ? (this.get(it.who) ?? this.former.get(it.who)) : undefined;
    const isOwn = figure?.thing.id === own;
    const play = (name: SoundName) => mixer.play(name, isOwn || !figure ? null : figure.chest);
    switch (it.kind) {
      case "exploded":
        effects.explosion(it.at, it.radius, TONES[it.tone]);
        return mixer.play("blast", it.at);
      case "flared":
        effects.flare([it.at[0], it.at[1] - 1, it.at[2]], TONES[it.tone]);
        return mixer.play("chime", it.at);
      case "pulsed":
        pulse(it.pulse, it.at, it.radius, TONES[it.tone], kit);
        return mixer.play(it.pulse === "storm" ? "zap" : "chime", it.at);
      case "heard":
        return mixer.play(it.noise, it.at);
      case "refused":
        return mixer.play("refusal", null);
      case "traced": {
        const [from, to] = [new Vector3(...it.from), new Vector3(...it.to)];
        // Its far end is out of view.
        if (from.equals(to)) return;
        const hops = it.may_hop && (!figure || from.distanceTo(new Vector3(...figure.chest)) > ARM_METRES);
        const start = hops ? from : figure?.muzzle;
        if (it.normal) effects.impact(it.to, it.normal, it.marks);
        if (it.beam === "lightning") {
          if (start) lightning(start, to, kit);
          return mixer.play("zap", it.from);
        }
        if (start) effects.tracer(start, it.to, SPARK);
        // An ability's shot, or the later rounds of a burst.
        if (figure && !hops && figure.sinceAttack > 0.04) this.fire(figure, figure === inside, effects, () => play("shot"));
        return;
      }
      case "hurt":
        if (it.by === own && it.who !== own) mixer.play("hit", null);
    }
    if (!figure) return;
    const feet: Point = figure.thing.position;
    const seen = figure !== inside;
    switch (it.kind) {
      case "attacked": {
        const form = game.weapons[it.weapon]?.form;
        if (!form || weaponOf(it.weapon, game)?.use !== "fire") return play("swing");
        const sound = form === "shotgun" || form === "launcher" || form === "pistol" || form === "wand" ? form : "shot";
        return this.fire(figure, !seen, effects, () => play(sound));
      }
      case "reloading":
        figure.sinceReload = 0;
        return play("reload");
      case "cast":
        // A creature's abilities are its attacks. A turret's is shown by its ray.
        if (figure.look.role === "beast") figure.attack(undefined);
        if (CREATURES[figure.look.role]) return play("swing");
        if (!it.lifts) effects.wave(feet, it.radius ?? 1, TONES[it.tone]);
        else {
          effects.wave(feet, 1.2, WHITE);
          effects.burst("puff", feet, 8, 1.6, WHITE, 0.4, 0.5);
          Object.assign(figure.glare, { colour: WHITE, amount: 0.5 });
        }
        return play(it.lifts ? "whoosh" : "cast");
      case "warped":
        warp(figure, it.back, it.size, !seen, kit);
        return play("whoosh");
      case "roped":
        rope(figure, it.reach, it.seconds, kit);
        return play("clang");
      case "hurt": {
        const puller = it.hooked ? this.get(it.by) : undefined;
        if (puller) tether(puller, figure, kit);
        figure.flash = 1;
        if (seen) effects.ricochet(it.at ?? figure.chest, it.normal ?? [0, 0.4, 0], 6, it.blocked ? WHITE : figure.tint, 0.1);
        return play(it.blocked ? "clang" : isOwn ? "hurt" : "thud");
      }
      case "restored":
        return seen ? effects.rise(figure.chest, 4, TONES[it.tone]) : undefined;
    }
    if (it.kind !== "other") return;
    switch (it.name) {
      case "spawned":
      case "revived":
        if (seen && figure.look.role !== "object") effects.flare(feet, figure.tint);
        return isOwn ? play("spawn") : undefined;
      case "jumped":
        return play("jump");
      case "landed":
        if (seen) effects.burst("puff", feet, 4, 0.8, DUST, 0.3, 0.4);
        return play("land");
      case "died":
        effects.burst("chip", figure.chest, 12, 2.5, figure.tint, 0.12, 0.7);
        return play("death");
      case "broken":
        effects.burst("chip", figure.chest, 16, 3, SPLINTER, 0.22, 0.8);
        return play("crash");
      case "collected":
      case "weapon_taken":
        if (seen) effects.rise(figure.chest, 6, SPARK);
        return play("pickup");
      case "weapon_dropped":
      case "used":
      case "equipped":
      case "grabbed":
      case "let_go":
        return play("click");
    }
  }

  private fire(figure: Figure, isInside: boolean, effects: Kit["effects"], sound: () => void): void {
    figure.sinceAttack = 0;
    effects.flash(figure.muzzle.toArray(), SPARK, isInside ? 0 : 1.3, 4);
    sound();
  }
}
