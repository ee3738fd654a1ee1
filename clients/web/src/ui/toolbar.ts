import type { Control, Room } from "@gavel/client";

import type { Keymap } from "../keymap";
import { el, setText } from "../dom";
import { button, keyCap } from "./widgets";

/** The page's own few things over the game: its buttons, its hints, and whom a spectator follows. */
export class Toolbar {
  readonly root: HTMLElement;
  private readonly buttons: HTMLElement;
  private readonly clickHint = el("p", "page-hint click-hint", "Click to look around");
  private readonly silenceHint = el("p", "page-hint is-warning", "Waiting for the server…");
  private readonly watched = el("strong");
  private readonly watching: HTMLElement;

  constructor(keymap: Keymap, showHelp: () => void, leave: () => void) {
    const help = button("Keys and options", showHelp);
    help.append(keyCap(keymap.keyOfCommand("keys")));
    this.buttons = el("div", "page-tools", help, button("Leave", leave));
    const key = (control: Control) => keyCap(keymap.keyOf(control));
    this.watching = el("p", "page-hint watching", key("left"), this.watched, key("right"), " · ", key("forward"), "all");
    const hints = el("div", "page-hints", this.watching, this.silenceHint, this.clickHint);
    this.root = el("div", "", this.buttons, hints);
  }

  draw({ hud, camera, entities }: Room, needsClick: boolean, isSilent: boolean): void {
    this.buttons.hidden = document.pointerLockElement !== null;
    this.clickHint.hidden = !needsClick;
    this.silenceHint.hidden = !isSilent;
    this.watching.hidden = !hud.spectating;
    const followed = camera.mode === "following" && camera.entity !== null ? entities.get(camera.entity) : undefined;
    setText(this.watched, followed?.name ?? "The whole level");
  }
}
