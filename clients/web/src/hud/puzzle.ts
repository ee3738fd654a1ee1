import type { Lock, News } from "@gavel/client";

import { IntentButton, navigate, placeOf, pressEscape } from "./controls";
import { button, countdown, el, setOptional, setText, show } from "../dom";
import type { HudHost } from "./host";
import { type Row, Rows, textRows } from "./lists";

/** A keypad of the lock's symbols. The answer is tried as soon as it is whole. */
export class Puzzle {
  private readonly name = el("div", "speaker clip");
  private readonly text = el("p", "puzzle-text");
  private readonly answer = textRows(el("div", "puzzle-answer"), "span", "puzzle-cell clip");
  private readonly keypad = new Rows(el("div", "keypad"), () => this.key());
  private readonly status = el("span", "puzzle-status");
  private readonly leave: IntentButton;
  readonly node: HTMLElement;
  private lock: Lock | null = null;
  private places: number[] = [];
  private wasWrong = false;

  constructor(private readonly host: HudHost) {
    this.leave = new IntentButton(host, "quiet");
    const erase = button("quiet", () => this.erase(), el("kbd", "", "Backspace"), "Erase");
    const head = el("div", "sheet-head", this.name, this.leave.node);
    const foot = el("div", "sheet-head", this.status, erase);
    this.node = el("div", "puzzle sheet", head, this.text, this.answer.node, this.keypad.node, foot);
    this.node.role = "dialog";
  }

  draw(lock: Lock | null, news: News[]): void {
    if (lock?.text !== this.lock?.text) [this.places, this.wasWrong] = [[], false];
    this.lock = lock;
    show(this.node, lock !== null);
    if (!lock) return;
    this.wasWrong ||= news.some((it) => it.kind === "wrong-guess");
    setText(this.name, lock.name);
    setText(this.text, lock.text);
    this.leave.draw("Leave", lock.leave, "Esc");
    this.keypad.draw(lock.symbols);
    this.answer.draw(Array.from({ length: lock.length }, (_, at) => lock.symbols[this.places[at] ?? -1] ?? ""));
    const tries = `${lock.tries_left} ${lock.tries_left === 1 ? "try" : "tries"} left`;
    const state = lock.locked_for > 0 ? `Locked for ${countdown(lock.locked_for)} s` : tries;
    setText(this.status, this.wasWrong ? `Wrong. ${state}` : state);
    this.node.classList.toggle("is-wrong", this.wasWrong || lock.locked_for > 0);
  }

  handleKey(event: KeyboardEvent): boolean {
    const place = this.placeTyped(event);
    if (place !== null) {
      if (!event.repeat) this.press(place);
    } else if (event.key === "Backspace") {
      this.erase();
    } else {
      return pressEscape(this.leave.node, event) || navigate(this.keypad.node, event);
    }
    return true;
  }

  /** Symbols that are single characters are typed as they are, and words by their number. */
  private get isTyped(): boolean {
    return this.lock?.symbols.every((symbol) => symbol.length === 1) ?? false;
  }

  private placeTyped(event: KeyboardEvent): number | null {
    if (!this.isTyped) return placeOf(event);
    const place = this.lock?.symbols.findIndex((it) => it.toLowerCase() === event.key.toLowerCase());
    return place === undefined || place < 0 ? null : place;
  }

  private press(place: number): void {
    if (!this.lock || this.lock.locked_for > 0 || place >= this.lock.symbols.length) return;
    if (this.places.length >= this.lock.length) this.places = [];
    this.wasWrong = false;
    this.places.push(place);
    if (this.places.length === this.lock.length) this.host.guess(this.places);
  }

  private erase(): void {
    this.places.pop();
    this.wasWrong = false;
  }

  private key(): Row<string> {
    const [key, label] = [el("kbd"), el("span", "clip")];
    let place = 0;
    const node = button("symbol", () => this.press(place), key, label);
    return {
      node,
      draw: (symbol, index) => {
        place = index;
        setOptional(key, this.isTyped || index >= 9 ? null : index + 1);
        setText(label, symbol);
        node.toggleAttribute("disabled", (this.lock?.locked_for ?? 0) > 0);
      },
    };
  }
}
