import type { WidgetView } from "@gavel/client";

import { choice, navigate, pressNumbered } from "./controls";
import { button, el, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Rows } from "./lists";

/** The mode's menus, one at a time. Play goes on around them, and 0 puts one away or brings it back. */
export class ModeMenu {
  private readonly title = el("bdi", "speaker clip");
  private readonly hint = el("span");
  private readonly choices;
  readonly node;
  private menus: WidgetView[] = [];
  /** The menu that is open. Past the last, none is. */
  private place = 0;

  constructor(host: HudHost) {
    this.choices = new Rows(el("div", "choices"), () => choice(host));
    const next = button("quiet", () => this.next(), el("kbd", "", "0"), this.hint);
    this.node = el("div", "mode-menu panel", el("div", "sheet-head", this.title, next), this.choices.node);
  }

  draw(menus: WidgetView[]): void {
    const fresh = menus.findIndex(({ name }) => !this.menus.some((it) => it.name === name));
    this.place = fresh >= 0 ? fresh : Math.min(this.place, menus.length);
    this.menus = menus;
    const open = menus[this.place];
    show(this.node, menus.length > 0);
    setText(this.title, (open ?? menus[0])?.label.text.text ?? "");
    setText(this.hint, !open ? "Open" : this.place + 1 < menus.length ? "Next" : "Close");
    const choices = open?.choices ?? [];
    this.choices.draw(choices.map((it) => ({ ...it, text: it.label.text.text, note: it.detail.text.text })));
  }

  handleKey(event: KeyboardEvent): boolean {
    if (this.menus.length === 0) return false;
    if (event.code === "Digit0") {
      if (!event.repeat) this.next();
      return true;
    }
    const { node } = this.choices;
    return this.place < this.menus.length && (pressNumbered(node, event) || navigate(node, event));
  }

  private next(): void {
    this.place = (this.place + 1) % (this.menus.length + 1);
  }
}
