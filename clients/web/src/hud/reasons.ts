import type { Reason } from "@gavel/client";

import { el, setOptional, setText, show } from "../dom";
import { Rows, textRows } from "./lists";

const MOST_REASONS = 3;
const REFUSAL_SECONDS = 3;

/** For each thing in the way: its badge, its sentence and its terms. */
export function reasons(): Rows<Reason> {
  return new Rows<Reason>(el("span", "reasons"), () => {
    const [badge, sentence] = [el("span", "badge"), el("span", "sentence")];
    const terms = textRows(el("span", "terms"), "span", "term");
    return {
      node: el("span", "reason", badge, sentence, terms.node),
      draw(reason) {
        setOptional(badge, reason.badge);
        setText(sentence, reason.sentence);
        terms.draw(reason.terms);
      },
    };
  });
}

/** The latest refusal takes the place of the last, so a held key cannot flood the screen. */
export class Refusals {
  private readonly reasons = reasons();
  readonly node = el("div", "refusal", this.reasons.node);
  private left = 0;

  constructor() {
    this.node.role = "alert";
  }

  tell(refusal: Reason[]): void {
    this.reasons.draw(refusal.slice(0, MOST_REASONS));
    this.left = REFUSAL_SECONDS;
  }

  draw(dt: number): void {
    show(this.node, this.left > 0);
    this.left = Math.max(0, this.left - dt);
  }
}
