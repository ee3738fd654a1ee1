import type { News, Party } from "@gavel/client";

import { el, setTeam } from "../dom";
import { Passing } from "./lists";

/** Isolated, so that a name in a right-to-left script does not reorder its line. */
export function nameOf(party: Party, className: string): HTMLElement {
  const node = el("bdi", `${className} name clip`, party.name);
  setTeam(node, party.team);
  return node;
}

/** Who killed whom, and under that what the player has gained. */
export class Feed {
  private readonly kills = new Passing(el("div", "kills"), 5, 6);
  private readonly notices = new Passing(el("div", "notices"), 3, 4);
  readonly node = el("div", "feed", this.kills.node, this.notices.node);

  draw(news: News[], dt: number): void {
    this.kills.age(dt);
    this.notices.age(dt);
    for (const it of news) {
      if (it.kind === "kill") {
        const killer = it.killer ? [nameOf(it.killer, "kill-killer")] : [];
        const means = el("span", "kill-means clip", it.means);
        const node = el("div", "kill", ...killer, means, nameOf(it.victim, "kill-victim"));
        node.classList.toggle("is-mine", it.victim.me || it.killer?.me === true);
        this.kills.add({ node });
      } else if (it.kind === "notice") {
        const lines = [el("span", "eyebrow", it.heading), el("span", "clip", it.text)];
        this.notices.add({ node: el("div", `notice is-${it.tone}`, ...lines) });
      }
    }
  }
}
