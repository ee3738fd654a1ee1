import type { Settings } from "../settings";

/** A string among `children` becomes text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const element = el("button", `page-button ${className}`, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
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
