import type { Page } from "#wasm";

import { commands } from "../controls";
import { el, show } from "../dom";
import type { HudHost } from "../host";

/** The class of the next life, the team, and the ways out of play. */
export class Pause {
  private readonly classes: ReturnType<typeof commands>;
  private readonly teams: ReturnType<typeof commands>;
  private readonly others: ReturnType<typeof commands>;
  private readonly teamSection: HTMLElement;
  readonly node: HTMLElement;

  constructor(host: HudHost) {
    this.classes = commands(host, "");
    this.teams = commands(host, "");
    this.others = commands(host, "");
    this.teamSection = section("Team", this.teams.node);
    this.node = el(
      "div",
      "pause",
      section("Class of your next life", this.classes.node),
      this.teamSection,
      section("Take a break", this.others.node),
      el("p", "muted", "The match goes on, and you can still be hurt."),
    );
  }

  draw(page: Extract<Page, { kind: "pause" }> | null): void {
    show(this.node, page !== null);
    if (!page) return;
    this.classes.draw(page.classes);
    show(this.teamSection, page.teams.length > 1);
    this.teams.draw(page.teams);
    this.others.draw(page.others);
  }
}

function section(heading: string, content: HTMLElement): HTMLElement {
  return el("section", "", el("div", "eyebrow", heading), content);
}
