import type { Side, Standing } from "@gavel/client";

import { clock, el, setAttribute, setTeam, setOptional, setText, show } from "../dom";
import { type Row, Rows } from "./lists";

const URGENT_SECONDS = 10;

/** The clock, between the sides' points. */
export class MatchBar {
  private readonly left = new Rows(el("div", "sides is-left"), side);
  private readonly right = new Rows(el("div", "sides"), side);
  private readonly time = el("div", "match-clock");
  private readonly caption = el("div", "match-caption eyebrow");
  readonly node = el(
    "div",
    "match",
    el("div", "match-row", this.left.node, this.time, this.right.node),
    this.caption,
  );

  draw({ sides, ends_in: endsIn, caption }: Standing): void {
    const half = Math.ceil(sides.length / 2);
    this.left.draw(sides.slice(0, half));
    this.right.draw(sides.slice(half));
    setOptional(this.time, endsIn === null ? null : clock(endsIn));
    this.time.classList.toggle("is-urgent", endsIn !== null && endsIn <= URGENT_SECONDS);
    setOptional(this.caption, caption);
  }
}

function side(): Row<Side> {
  const [name, points] = [el("bdi", "side-name clip"), el("span", "side-points")];
  const node = el("div", "side", name, points);
  return {
    node,
    draw(side) {
      setText(name, side.name);
      setText(points, side.points);
      setTeam(node, side.team);
    },
  };
}

/** The stage that is about to end, or the result. */
export class StageBanner {
  private readonly title = el("bdi", "banner-title clip");
  private readonly detail = el("div", "banner-detail");
  readonly node = el("div", "banner", this.title, this.detail);

  draw({ banner }: Standing): void {
    show(this.node, banner !== null);
    if (!banner) return;
    setText(this.title, banner.title);
    setText(this.detail, banner.detail);
    setAttribute(this.node, "data-tone", banner.tone);
  }
}
