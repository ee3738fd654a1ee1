import type { Page, Plan, RegionView, Vitals } from "@gavel/client";

import { el, setStyle, setText, show } from "../../dom";
import type { HudHost } from "../host";
import { type Row, Rows, textRows } from "../lists";
import { paint } from "./plan";

type Spot = [number, number];

/** The level from above, with north up, and over it the regions found, allies and the player. */
export class MapPage {
  private readonly canvas = el("canvas");
  private readonly regions = new Rows(el("div", "layer"), () => this.region());
  private readonly allies = new Rows<Spot>(el("div", "layer"), () => {
    const node = el("div", "map-ally");
    return { node, draw: (spot) => this.place(node, spot) };
  });
  private readonly me = el("div", "map-me");
  private readonly chart = el("div", "chart", this.canvas, this.regions.node, this.allies.node, this.me);
  private readonly found = textRows(el("ul", "regions"), "li", "clip");
  private readonly heading = el("div", "eyebrow");
  readonly node = el(
    "div",
    "page map",
    el("div", "page-main", this.chart),
    el("div", "page-side", this.heading, this.found.node),
  );
  private plan: Plan | null = null;

  constructor(private readonly host: HudHost) {}

  draw(page: Extract<Page, { kind: "map" }> | null, vitals: Vitals | null): void {
    show(this.node, page !== null);
    if (!page) {
      this.plan = null;
      return;
    }
    if (!this.plan) {
      this.plan = this.host.plan();
      paint(this.canvas, this.plan);
      setStyle(this.chart, "--aspect", String(this.canvas.width / this.canvas.height));
    }
    setText(this.heading, page.regions.length > 0 ? "Places found" : "No places found yet");
    this.regions.draw(page.regions);
    this.found.draw(page.regions.map((region) => region.name));
    this.allies.draw(page.allies);
    show(this.me, vitals !== null);
    if (!vitals) return;
    this.place(this.me, [vitals.position[0], vitals.position[2]]);
    setStyle(this.me, "rotate", `${(-vitals.yaw).toFixed(2)}rad`);
  }

  /** How far across the chart a coordinate is, in per cent. */
  private across(spot: Spot, axis: 0 | 1): number {
    const [min, max] = [this.plan?.min[axis] ?? 0, this.plan?.max[axis] ?? 1];
    return Math.round(Math.min(1, Math.max(0, (spot[axis] - min) / (max - min))) * 1000) / 10;
  }

  private place(node: HTMLElement, spot: Spot): void {
    setStyle(node, "left", `${this.across(spot, 0)}%`);
    setStyle(node, "top", `${this.across(spot, 1)}%`);
  }

  private region(): Row<RegionView> {
    const label = el("span");
    const node = el("div", "map-region", label);
    return {
      node,
      draw: ({ name, min, max }) => {
        setText(label, name);
        this.place(node, min);
        setStyle(node, "right", `${(100 - this.across(max, 0)).toFixed(0)}%`);
        setStyle(node, "bottom", `${(100 - this.across(max, 1)).toFixed(0)}%`);
      },
    };
  }
}
