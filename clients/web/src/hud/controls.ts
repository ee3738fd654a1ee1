/** Buttons, key caps, and moving among buttons by key. */

import type { Command, Intent, Reason } from "@gavel/client";

import { button, el, setAttribute, setOptional, setText } from "../dom";
import type { HudHost } from "./host";
import { Icon } from "./icons";
import { type Row, Rows, type Widget } from "./lists";
import { reasons } from "./reasons";

/** A widget that has keys of its own. */
export interface Panel<Shown extends unknown[]> extends Widget<Shown> {
  /** Whether it took this key press. */
  handleKey(event: KeyboardEvent): boolean;
}

/** A button that gives whichever intent it was last drawn with. */
export class IntentButton {
  readonly node: HTMLButtonElement;
  private readonly key = el("kbd");
  private readonly label = el("span");
  private intent: Intent | undefined;

  constructor(host: Pick<HudHost, "act">, className: string) {
    this.node = button(className, () => this.intent && host.act(this.intent), this.key, this.label);
  }

  draw(label: string, intent: Intent, key = ""): void {
    this.intent = intent;
    setText(this.label, label);
    setOptional(this.key, key);
  }
}

export function commands(host: Pick<HudHost, "act">, className: string, numbered = false): Rows<Command> {
  return new Rows<Command>(el("div", `commands ${className}`), () => {
    const control = new IntentButton(host, "command");
    return {
      node: control.node,
      draw(command, index) {
        control.draw(command.label, command.intent, numbered && index < 9 ? `${index + 1}` : "");
        setAttribute(control.node, "aria-pressed", command.chosen);
      },
    };
  });
}

export interface Hint {
  key: string;
  label: string;
  /** There is something new behind it. */
  marked?: boolean;
}

/** Keys, each with what it does. One with no key is left out. */
export function hints(className: string): Rows<Hint> {
  return new Rows<Hint>(el("div", `hints ${className}`), () => {
    const [key, label] = [el("kbd"), el("span")];
    const node = el("span", "hint", key, label);
    return {
      node,
      draw(hint) {
        setText(key, hint.key);
        setText(label, hint.label);
        node.classList.toggle("is-keyless", hint.key === "");
        node.classList.toggle("is-marked", hint.marked === true);
      },
    };
  });
}

/** The place that a digit key names: 0 for the key 1. */
export function placeOf(event: KeyboardEvent): number | null {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
  return digit === undefined ? null : Number(digit) - 1;
}

/** Whether the key is a digit, which presses the button of that number. */
export function pressNumbered(buttons: HTMLElement, event: KeyboardEvent): boolean {
  const place = placeOf(event);
  if (place !== null && !event.repeat) buttons.querySelectorAll("button")[place]?.click();
  return place !== null;
}

/** Whether the key is Escape, which presses this button. */
export function pressEscape(leave: HTMLElement, event: KeyboardEvent): boolean {
  if (event.key === "Escape" && !event.repeat) leave.click();
  return event.key === "Escape";
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** The arrows move among a panel's buttons, and Enter presses the one in focus. */
export function navigate(panel: HTMLElement, event: KeyboardEvent): boolean {
  const buttons = [...panel.querySelectorAll("button")].filter(
    (it) => !it.disabled && it.offsetParent !== null,
  );
  const at = buttons.findIndex((it) => it === document.activeElement);
  const step = STEPS[event.key];
  if (step !== undefined) {
    buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
  } else if (event.key === "Enter" && at >= 0) {
    if (!event.repeat) buttons[at]?.click();
  } else {
    return false;
  }
  return true;
}

interface Choice {
  text: string;
  note?: string;
  reasons: Reason[];
  intent: Intent;
  visited?: boolean;
}

/** A locked choice can be pressed too: the server then says why not. */
export function choice(host: HudHost): Row<Choice> {
  const [key, text, note, why] = [el("kbd"), el("span", "choice-text"), el("b"), reasons()];
  let intent: Intent | undefined;
  const node = button("choice", () => intent && host.act(intent), key, new Icon("lock").node, text, note, why.node);
  return {
    node,
    draw(reply, index) {
      intent = reply.intent;
      setOptional(key, index < 9 ? index + 1 : null);
      setText(text, reply.text);
      setOptional(note, reply.note);
      why.draw(reply.reasons);
      node.classList.toggle("is-locked", reply.reasons.length > 0);
      node.classList.toggle("is-visited", reply.visited ?? false);
    },
  };
}
