import type { ControlExtra, Intent } from "@gavel/client";

import type { Keymap } from "../keymap";
import { SENSITIVITY, type Settings } from "../settings";
import { el } from "../dom";
import { button, keyCap, toggle } from "./widgets";

/** The list of keys, the page's options, and buttons for what has no key of its own. */
export class Help {
  private readonly dialog = el("dialog", "page-card page-help");

  constructor(
    private readonly keymap: Keymap,
    private readonly settings: Settings,
  ) {
    this.dialog.ariaLabel = "Keys and options";
    this.dialog.addEventListener("keydown", (event) => {
      if (keymap.find(event.code)?.command !== "keys") return;
      event.preventDefault();
      event.stopPropagation();
      this.hide();
    });
    document.body.append(this.dialog);
  }

  get isOpen(): boolean {
    return this.dialog.open;
  }

  show(extras: ControlExtra[] = [], act?: (intent: Intent) => void): void {
    const actions = extras.map(({ label, control, intent }) => {
      const action = button(label, () => {
        this.hide();
        act?.(intent);
      });
      if (control) action.append(keyCap(this.keymap.keyOf(control)));
      return action;
    });
    this.dialog.replaceChildren(
      el("header", "", el("h2", "", "Keys and options"), button("Close", () => this.hide())),
      this.options(),
      ...(actions.length ? [el("div", "page-options", heading("This game's actions"), ...actions)] : []),
      this.keys(),
    );
    this.dialog.showModal();
  }

  hide(): void {
    this.dialog.close();
  }

  private options(): HTMLElement {
    const { settings } = this;
    const slider = Object.assign(el("input"), { type: "range", ...SENSITIVITY, step: 0.05 });
    slider.valueAsNumber = settings.sensitivity;
    slider.addEventListener("input", () => (settings.sensitivity = slider.valueAsNumber));
    return el(
      "div",
      "page-options",
      el("label", "page-option", "Sensitivity", slider),
      toggle("Invert the mouse", settings, "invertY"),
      toggle("Top-down camera", settings, "topDown"),
      toggle("Mute", settings, "muted"),
      toggle("Network overlay", settings, "overlay"),
    );
  }

  private keys(): HTMLElement {
    const { keymap } = this;
    const groups = [...new Set(keymap.keys.map((key) => key.group))].map((group) => {
      const rows = keymap.keys
        .filter((key) => key.group === group)
        .map(({ label, codes }) => {
          const caps = codes.map((code) => keyCap(keymap.nameOf(code)));
          return el("div", "page-row", el("span", "", label), el("span", "page-caps", ...caps));
        });
      return el("section", "", heading(group), ...rows);
    });
    return el("div", "page-keys", ...groups);
  }
}

function heading(text: string): HTMLElement {
  return el("h3", "page-heading", text);
}
