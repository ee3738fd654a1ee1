import type { Page } from "@gavel/client";

import { commands } from "../controls";
import { el, show } from "../../dom";
import type { HudHost } from "../host";
import type { Widget } from "../lists";

/** The class of the next life, the team, and the ways out of play. */
export function pausePage(host: HudHost): Widget<[Extract<Page, { kind: "pause" }> | null]> {
  const [classes, teams, others] = [commands(host, ""), commands(host, ""), commands(host, "")];
  const teamSection = section("Team", teams.node);
  const node = el(
    "div",
    "pause",
    section("Class of your next life", classes.node),
    teamSection,
    section("Take a break", others.node),
    el("p", "muted", "The match goes on, and you can still be hurt."),
  );
  return {
    node,
    draw(page) {
      show(node, page !== null);
      if (!page) return;
      classes.draw(page.classes);
      show(teamSection, page.teams.length > 1);
      teams.draw(page.teams);
      others.draw(page.others);
    },
  };
}

function section(heading: string, content: HTMLElement): HTMLElement {
  return el("section", "", el("div", "eyebrow", heading), content);
}
