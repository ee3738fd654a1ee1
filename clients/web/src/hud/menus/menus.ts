import type { HudView, Intent } from "@gavel/client";

import { IntentButton, type Panel, commands, navigate, pressEscape } from "../controls";
import { el, setAttribute, show } from "../../dom";
import type { HudHost } from "../host";
import { Inventory } from "./inventory";
import { Journal } from "./journal";
import { MapPage } from "./map";
import { pausePage } from "./pause";

/** The frame round whichever menu is open. */
export function menus(host: HudHost): Panel<[HudView]> & { photo: HTMLElement } {
  let closing: Intent | undefined;
  // An open menu may block another's gate.
  const turnTo = (intent: Intent) => {
    if (closing) host.act(closing);
    host.act(intent);
  };
  const tabs = commands({ act: turnTo }, "tabs");
  const [close, leavePhoto] = [new IntentButton(host, "quiet"), new IntentButton(host, "quiet")];
  const [inventory, journal, map] = [new Inventory(host), new Journal(), new MapPage(host)];
  const [pause, settings] = [pausePage(host), commands(host, "settings")];
  const body = el("div", "menu-body", inventory.node, journal.node, map.node, pause.node, settings.node);
  const node = el("div", "menu sheet", el("div", "sheet-head", tabs.node, close.node), body);
  node.role = "dialog";
  const photo = el("div", "photo", leavePhoto.node);
  return {
    node,
    photo,
    draw({ menu, vitals }) {
      closing = menu?.close;
      const page = menu?.page;
      show(node, page !== undefined && page.kind !== "photo");
      show(photo, page?.kind === "photo");
      setAttribute(node, "data-menu", page?.kind ?? "");
      inventory.draw(page?.kind === "inventory" ? page : null);
      journal.draw(page?.kind === "journal" ? page.entries : null);
      map.draw(page?.kind === "map" ? page : null, vitals);
      pause.draw(page?.kind === "pause" ? page : null);
      show(settings.node, page?.kind === "settings");
      settings.draw(page?.kind === "settings" ? page.settings : []);
      if (!menu) return;
      tabs.draw(menu.tabs);
      close.draw("Close", menu.close, "Esc");
      leavePhoto.draw("Leave photo mode", menu.close, host.keyOf("Action.PhotoMode.Enter"));
    },
    handleKey(event) {
      if (pressEscape(close.node, event)) return true;
      if (node.hidden) return false;
      return (!inventory.node.hidden && inventory.handleKey(event)) || navigate(node, event);
    },
  };
}
