import type { HudView, MenuView } from "#wasm";

import { IntentButton, commands, navigate } from "../controls";
import { el, setAttribute, show } from "../dom";
import type { HudHost } from "../host";
import { Inventory } from "./inventory";
import { Journal } from "./journal";
import { MapPage } from "./map";
import { Pause } from "./pause";

/** The frame round whichever menu is open. */
export class Menus {
  private readonly tabs: ReturnType<typeof commands>;
  private readonly close: IntentButton;
  private readonly inventory: Inventory;
  private readonly journal = new Journal();
  private readonly map: MapPage;
  private readonly pause: Pause;
  private readonly settings: ReturnType<typeof commands>;
  private readonly body: HTMLElement;
  private readonly leavePhoto: IntentButton;
  readonly node: HTMLElement;
  readonly photo: HTMLElement;
  private menu: MenuView | null = null;

  constructor(private readonly host: HudHost) {
    this.tabs = commands({ act: (intent) => this.turnTo(intent) }, "tabs");
    this.close = new IntentButton(host, "quiet");
    this.inventory = new Inventory(host);
    this.map = new MapPage(host);
    this.pause = new Pause(host);
    this.settings = commands(host, "settings");
    const pages = [this.inventory, this.journal, this.map, this.pause, this.settings];
    this.body = el("div", "menu-body", ...pages.map((page) => page.node));
    const head = el("div", "sheet-head", this.tabs.node, this.close.node);
    this.node = el("div", "menu sheet", head, this.body);
    this.node.role = "dialog";
    this.leavePhoto = new IntentButton(host, "quiet");
    this.photo = el("div", "photo", this.leavePhoto.node);
  }

  draw({ menu, vitals }: HudView): void {
    this.menu = menu;
    const page = menu?.page;
    show(this.node, page !== undefined && page.kind !== "photo");
    show(this.photo, page?.kind === "photo");
    setAttribute(this.node, "data-menu", page?.kind ?? "");
    this.inventory.draw(page?.kind === "inventory" ? page : null);
    this.journal.draw(page?.kind === "journal" ? page.entries : null);
    this.map.draw(page?.kind === "map" ? page : null, vitals);
    this.pause.draw(page?.kind === "pause" ? page : null);
    show(this.settings.node, page?.kind === "settings");
    this.settings.draw(page?.kind === "settings" ? page.settings : []);
    if (!menu) return;
    this.tabs.draw(menu.tabs);
    this.close.draw("Close", menu.close, "Esc");
    this.leavePhoto.draw("Leave photo mode", menu.close, this.host.keyOf("Action.PhotoMode.Enter"));
  }

  handleKey(event: KeyboardEvent): boolean {
    if (event.key === "Escape") {
      if (!event.repeat) this.close.node.click();
      return true;
    }
    if (this.node.hidden) return false;
    return (!this.inventory.node.hidden && this.inventory.handleKey(event)) || navigate(this.node, event);
  }

  /** An open menu may block another's gate. */
  private turnTo(intent: unknown): void {
    if (this.menu) this.host.act(this.menu.close);
    this.host.act(intent);
  }
}
