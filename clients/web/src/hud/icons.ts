const SVG = "http://www.w3.org/2000/svg";

/** Outlines on a grid of 24. */
const PATHS = {
  attack: "M20 4l-1 5-9 9-4-4 9-9zM4 12l8 8M8 16l-4 4",
  aid: "M9 4h6v5h5v6h-5v5H9v-5H4V9h5z",
  other: "M12 3l2.4 6.6L21 12l-6.6 2.4L12 21l-2.4-6.6L3 12l6.6-2.4z",
  key: "M8 12a4 4 0 1 0 .01 0M11 13l9-9M16 8l3 3M18.5 5.5l2 2",
  equipment: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6z",
  usable: "M9 3h6M10 3v6l-5 9a2 2 0 0 0 2 3h10a2 2 0 0 0 2-3l-5-9V3M7 15h10",
  plain: "M12 3l8 4v10l-8 4-8-4V7zM4 7l8 4 8-4M12 11v10",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  bomb: "M11 8a6.5 6.5 0 1 0 .01 0M15.5 9.5L18 7M18 4v1M21 7h-1",
  cart: "M4 7h16l-2 8H6zM8 18a1 1 0 1 0 .01 0M16 18a1 1 0 1 0 .01 0",
  target: "M12 4l8 8-8 8-8-8z",
  heart: "M12 20C5 15 3 12 3 9a4.5 4.5 0 0 1 9-1 4.5 4.5 0 0 1 9 1c0 3-2 6-9 11z",
};

export type IconName = keyof typeof PATHS;

export function isIconName(name: string | null): name is IconName {
  return name !== null && Object.hasOwn(PATHS, name);
}

export class Icon {
  readonly node = document.createElementNS(SVG, "svg");
  private readonly path = this.node.appendChild(document.createElementNS(SVG, "path"));

  constructor(name?: IconName) {
    this.node.setAttribute("viewBox", "0 0 24 24");
    this.node.setAttribute("aria-hidden", "true");
    this.node.classList.add("icon");
    if (name) this.draw(name);
  }

  draw(name: IconName): void {
    if (this.path.getAttribute("d") !== PATHS[name]) this.path.setAttribute("d", PATHS[name]);
  }
}
