/** Builds elements, and changes them only when a value differs from what they show. */

/** A string among `children` becomes text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function setText(node: Element, text: string | number): void {
  if (node.textContent !== String(text)) node.textContent = String(text);
}

/** As `setText`, for an element that is hidden while it has nothing to say. */
export function setOptional(node: HTMLElement, text: string | number | null | undefined): void {
  show(node, text != null && text !== "");
  setText(node, text ?? "");
}

export function show(node: HTMLElement, on: boolean): void {
  if (node.hidden === on) node.hidden = !on;
}

export function setAttribute(node: Element, name: string, value: string | boolean): void {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

export function setStyle(node: HTMLElement, property: string, value: string): void {
  if (node.style.getPropertyValue(property) !== value) node.style.setProperty(property, value);
}

/** Sets `--share`, from which the styles draw a meter. */
export function setShare(node: HTMLElement, share: number): void {
  setStyle(node, "--share", Math.min(1, Math.max(0, share)).toFixed(3));
}

/** Sets `--team` to the team's colour. */
export function setTeam(node: HTMLElement, team: number | null): void {
  setStyle(node, "--team", team === null ? "" : `var(--team-${team})`);
}

export function moveTo(node: HTMLElement, at: { x: number; y: number }): void {
  setStyle(node, "translate", `${Math.round(at.x)}px ${Math.round(at.y)}px`);
}

export function meter(className = ""): HTMLElement {
  return el("div", `meter ${className}`.trim());
}

export function button(className: string, onClick: () => void, ...children: (Node | string)[]) {
  const node = el("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** 1:05 */
export function clock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** 12, or 2.5 when the end is near. */
export function countdown(seconds: number): string {
  return seconds < 3 ? (Math.ceil(seconds * 10) / 10).toFixed(1) : String(Math.ceil(seconds));
}
