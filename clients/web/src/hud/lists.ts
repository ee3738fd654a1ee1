import { el, setText } from "../dom";

/** Built once, and then drawn from each frame. */
export interface Widget<Shown extends unknown[]> {
  readonly node: HTMLElement;
  draw(...shown: Shown): void;
}

export type Row<Item> = Widget<[item: Item, index: number]>;

/** Keeps exactly one row for each item, so nothing is left over from an earlier frame. */
export class Rows<Item> {
  private readonly rows: Row<Item>[] = [];

  constructor(
    readonly node: HTMLElement,
    private readonly make: () => Row<Item>,
  ) {}

  draw(items: readonly Item[]): void {
    for (const row of this.rows.splice(items.length)) row.node.remove();
    items.forEach((item, index) => {
      const row = this.rows[index] ?? this.add();
      row.draw(item, index);
    });
  }

  private add(): Row<Item> {
    const row = this.make();
    this.rows.push(row);
    this.node.append(row.node);
    return row;
  }
}

/** A row of text for each string. */
export function textRows(node: HTMLElement, tag: keyof HTMLElementTagNameMap, className = ""): Rows<string> {
  return new Rows<string>(node, () => {
    const row = el(tag, className);
    return { node: row, draw: (text) => setText(row, text) };
  });
}

const FADE_SECONDS = 0.4;

/** Lines that go by themselves. One more than `most` pushes out the oldest. */
export class Passing<Line extends { node: HTMLElement } = { node: HTMLElement }> {
  private entries: { line: Line; left: number }[] = [];

  constructor(
    readonly node: HTMLElement,
    private readonly most: number,
    private readonly seconds: number,
  ) {}

  get lines(): Line[] {
    return this.entries.map((entry) => entry.line);
  }

  add(line: Line): void {
    this.entries.push({ line, left: this.seconds });
    this.node.append(line.node);
    if (this.entries.length > this.most) this.entries.shift()?.line.node.remove();
  }

  age(dt: number): void {
    for (const entry of this.entries) {
      entry.left -= dt;
      entry.line.node.classList.toggle("is-going", entry.left < FADE_SECONDS);
      if (entry.left <= 0) entry.line.node.remove();
    }
    this.entries = this.entries.filter((entry) => entry.left > 0);
  }
}
