import { button as plainButton, el } from "../dom";
import type { Settings } from "../settings";

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  return plainButton(`page-button ${className}`, onClick, label);
}

export function keyCap(name: string): HTMLElement {
  return el("kbd", "page-key", name);
}

type Switch = { [Name in keyof Settings]: Settings[Name] extends boolean ? Name : never }[keyof Settings];

export function toggle(label: string, settings: Settings, name: Switch): HTMLLabelElement {
  const box = Object.assign(el("input"), { type: "checkbox", checked: settings[name] });
  box.addEventListener("change", () => (settings[name] = box.checked));
  return el("label", "page-option", box, label);
}
