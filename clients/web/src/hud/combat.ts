import type { HudView, News, Vec3, Vitals } from "@gavel/client";

import { el, meter, moveTo, setShare, setStyle, show } from "../dom";
import type { HudHost } from "./host";
import { Passing } from "./lists";

interface Placed {
  node: HTMLElement;
  at: Vec3;
}

/** Below this share of health the edges of the screen redden. */
const PERIL_SHARE = 0.35;

/** The crosshair with its charge, and what shows of damage dealt and taken. */
export class Combat {
  private readonly crosshair = el("div", "crosshair");
  private readonly charge = meter("charge");
  private readonly peril = el("div", "peril");
  private readonly flashes = new Passing(el("div", "layer"), 1, 0.35);
  private readonly markers = new Passing(el("div", "centre"), 1, 0.35);
  private readonly numbers = new Passing<Placed>(el("div", "layer"), 12, 0.9);
  private readonly threats = new Passing<Placed>(el("div", "centre"), 4, 1.5);
  private readonly passing = [this.flashes, this.markers, this.numbers, this.threats];
  readonly node = el("div", "layer", this.peril, this.crosshair, this.charge, ...this.passing.map((it) => it.node));
  private hits = 0;

  constructor(private readonly host: HudHost) {}

  draw(frame: HudView, topDown: boolean, dt: number): void {
    for (const list of this.passing) list.age(dt);
    for (const news of frame.news) this.tell(news);
    show(this.crosshair, frame.vitals !== null && !topDown);
    setStyle(this.crosshair, "--spread", `${Math.round(this.host.pixelsOf(frame.arms?.spread ?? 0))}px`);
    const charge = frame.arms?.charge ?? null;
    show(this.charge, charge !== null);
    setShare(this.charge, charge ?? 0);
    this.charge.classList.toggle("is-full", charge === 1);
    show(this.markers.node, !topDown);
    const health = frame.vitals?.bars.find((bar) => bar.key === "health");
    const peril = health ? 1 - health.value / health.max / PERIL_SHARE : 0;
    show(this.peril, peril > 0);
    setShare(this.peril, peril);
    for (const { node, at } of this.numbers.lines) {
      const point = this.host.project(at);
      show(node, point !== null);
      if (point) moveTo(node, point);
    }
    show(this.threats.node, frame.vitals !== null);
    for (const { node, at } of this.threats.lines) {
      if (frame.vitals) setStyle(node, "rotate", `${bearing(frame.vitals, at, topDown).toFixed(2)}rad`);
    }
  }

  private tell(news: News): void {
    if (news.kind === "hit") {
      const grade = news.headshot ? "is-headshot" : news.amount > 0 ? "" : "is-absorbed";
      this.markers.add({ node: el("div", `hit-marker ${grade}`) });
      if (!news.at) return;
      const text = news.amount > 0 ? String(Math.max(1, Math.round(news.amount))) : "Blocked";
      const node = el("div", `damage-number ${grade}`, el("span", "", text));
      // Those of a burst fan out, so that each can be read.
      setStyle(node, "--drift", String(((this.hits++ * 2) % 5) - 2));
      this.numbers.add({ node, at: news.at });
    } else if (news.kind === "kill" && news.killer?.me) {
      this.markers.add({ node: el("div", "hit-marker is-kill") });
    } else if (news.kind === "hurt") {
      this.flashes.add({ node: el("div", "hurt") });
      if (news.from) this.threats.add({ node: el("div", "threat"), at: news.from });
    }
  }
}

/** Clockwise from the top of the screen, which is north when seen from above. */
function bearing({ position, yaw }: Vitals, [x, , z]: Vec3, topDown: boolean): number {
  return Math.atan2(x - position[0], position[2] - z) + (topDown ? 0 : yaw);
}
