import type { EntryView } from "@gavel/client";

import { button, el, setAttribute, setOptional, setText, show } from "../../dom";
import { type Row, Rows, textRows } from "../lists";

/** The entries' titles, beside the one that is being read. */
export class Journal {
  private readonly titles = new Rows(el("div", "page-side entries"), () => this.title());
  private readonly heading = el("h2", "entry-title");
  private readonly paragraphs = textRows(el("div", "entry-text"), "p");
  readonly node = el(
    "div",
    "page journal",
    this.titles.node,
    el("div", "page-main", this.heading, this.paragraphs.node),
  );
  private chosen = 0;

  draw(entries: EntryView[] | null): void {
    show(this.node, entries !== null);
    if (this.chosen >= (entries?.length ?? 0)) this.chosen = 0;
    this.titles.draw(entries ?? []);
    const entry = entries?.[this.chosen];
    setOptional(this.heading, entry?.title);
    this.paragraphs.draw(entry?.paragraphs ?? ["Nothing is written here yet."]);
  }

  private title(): Row<EntryView> {
    let place = 0;
    const choose = () => (this.chosen = place);
    const node = button("entry clip", choose);
    node.addEventListener("focus", choose);
    return {
      node,
      draw: (entry, index) => {
        place = index;
        setText(node, entry.title);
        setAttribute(node, "aria-pressed", index === this.chosen);
      },
    };
  }
}
