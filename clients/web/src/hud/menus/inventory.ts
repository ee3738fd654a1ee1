import type { Command, ItemView, Page } from "@gavel/client";

import { commands, pressNumbered } from "../controls";
import { button, el, setAttribute, setOptional, setText, show } from "../../dom";
import type { HudHost } from "../host";
import { Icon } from "../icons";
import { type Row, Rows } from "../lists";

/** The slots and the key items, beside what can be done with the one that is chosen. */
export class Inventory {
  private readonly stacks = new Rows(el("div", "items"), () => this.slot());
  private readonly keyItems = new Rows(el("div", "items"), () => this.slot());
  private readonly room = el("div", "eyebrow");
  private readonly keyHeading = el("div", "eyebrow", "Key items");
  private readonly name = el("h2", "item-title");
  private readonly summary = el("div", "eyebrow");
  private readonly description = el("p");
  private readonly commands: Rows<Command>;
  readonly node: HTMLElement;
  /** By name and by place among its like, so that it stays chosen when others come and go. */
  private choice: { name: string; nth: number } | null = null;
  private items: ItemView[] = [];
  private chosen: ItemView | undefined;

  constructor(host: HudHost) {
    this.commands = commands(host, "item-commands", true);
    const slots = el("div", "page-main", this.room, this.stacks.node, this.keyHeading, this.keyItems.node);
    const detail = el("div", "page-side", this.summary, this.name, this.description, this.commands.node);
    this.node = el("div", "page inventory", slots, detail);
  }

  draw(page: Extract<Page, { kind: "inventory" }> | null): void {
    show(this.node, page !== null);
    if (!page) {
      this.choice = null;
      return;
    }
    const { stacks, free_slots: freeSlots, key_items: keyItems } = page;
    this.items = [...stacks, ...keyItems];
    const alike = this.items.filter((it) => it.name === this.choice?.name);
    this.chosen = alike[this.choice?.nth ?? 0] ?? alike[0] ?? this.items[0];
    setText(this.room, `Slots ${stacks.length}/${stacks.length + freeSlots}`);
    this.stacks.draw([...stacks, ...Array<null>(freeSlots).fill(null)]);
    show(this.keyHeading, keyItems.length > 0);
    this.keyItems.draw(keyItems);
    setOptional(this.summary, this.chosen?.summary);
    setOptional(this.name, this.chosen?.name);
    setOptional(this.description, this.chosen?.description ?? "You carry nothing.");
    this.commands.draw(this.chosen?.commands ?? []);
  }

  handleKey(event: KeyboardEvent): boolean {
    return pressNumbered(this.commands.node, event);
  }

  private choose(item: ItemView | null): void {
    if (!item) return;
    const nth = this.items.filter((it) => it.name === item.name).indexOf(item);
    this.choice = { name: item.name, nth };
  }

  private slot(): Row<ItemView | null> {
    const [icon, name] = [new Icon(), el("span", "item-name clip")];
    const [count, worn] = [el("span", "item-count"), el("span", "tag", "Worn")];
    let shown: ItemView | null = null;
    const node = button("item", () => this.choose(shown), icon.node, name, count, worn);
    node.addEventListener("focus", () => this.choose(shown));
    return {
      node,
      draw: (item) => {
        shown = item;
        if (item) icon.draw(item.kind);
        node.toggleAttribute("disabled", item === null);
        setAttribute(node, "aria-pressed", item !== null && item === this.chosen);
        setText(name, item?.name ?? "");
        setOptional(count, item && item.count > 1 ? item.count : null);
        show(worn, item?.worn === true);
      },
    };
  }
}
