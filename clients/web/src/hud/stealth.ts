import type { Cover, Vitals } from "@gavel/client";

import { hints } from "./controls";
import { el, meter, setAttribute, setOptional, setShare, show } from "../dom";
import type { HudHost } from "./host";

const TITLES: Record<Cover, string> = {
  Breathing: "Hidden",
  HoldingBreath: "Holding breath",
  Peeking: "Peeking",
};

/** Hiding, and the breath that is left. */
export class Stealth {
  private readonly title = el("b");
  private readonly keys = hints("");
  readonly shade = el("div", "shade");
  readonly node = el(
    "div",
    "stealth panel",
    this.title,
    el("div", "breath", el("span", "eyebrow", "Breath"), meter()),
    this.keys.node,
  );

  constructor(private readonly host: HudHost) {}

  draw(vitals: Vitals | null): void {
    const cover = vitals?.cover ?? null;
    show(this.node, cover !== null || (vitals !== null && vitals.breath < 1));
    show(this.shade, cover !== null);
    setAttribute(this.shade, "data-cover", cover ?? "");
    setOptional(this.title, cover && TITLES[cover]);
    setShare(this.node, vitals?.breath ?? 1);
    const keys = [
      { key: this.host.keyOf("Action.HoldBreath"), label: "Hold breath" },
      { key: this.host.keyOf("Action.Hide.Peek"), label: "Peek" },
    ];
    this.keys.draw(cover ? keys : []);
  }
}
