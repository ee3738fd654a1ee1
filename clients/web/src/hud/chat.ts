import type { News, Reason } from "@gavel/client";

import { el, setText, show } from "../dom";
import { nameOf } from "./feed";
import type { HudHost } from "./host";
import { Passing } from "./lists";

/** The latest lines, and the field in which one is written. */
export class Chat {
  private readonly log = new Passing(el("div", "chat-log"), 6, 15);
  private readonly scope = el("span", "eyebrow");
  private readonly input = el("input", "chat-input");
  private readonly form = el("label", "chat-form", this.scope, this.input);
  readonly node = el("div", "chat", this.log.node, this.form);
  private team = false;

  constructor(
    private readonly host: HudHost,
    private readonly refused: (reasons: Reason[]) => void,
  ) {
    this.log.node.role = "log";
    this.form.hidden = true;
    this.input.dir = "auto";
    this.input.autocomplete = "off";
    this.input.addEventListener("blur", () => show(this.form, false));
    // The page's controls never hear what is typed.
    this.input.addEventListener("keydown", (event) => {
      event.stopPropagation();
      this.type(event);
    });
  }

  get isOpen(): boolean {
    return !this.form.hidden;
  }

  open(team: boolean): void {
    this.team = team;
    setText(this.scope, team ? "Team" : "All");
    show(this.form, true);
    this.input.focus();
  }

  close(): void {
    this.input.value = "";
    this.input.blur();
  }

  draw(news: News[], dt: number): void {
    this.log.age(this.isOpen ? 0 : dt);
    for (const it of news) {
      if (it.kind !== "chat") continue;
      const node = el("div", "chat-line");
      if (it.team) node.append(el("span", "eyebrow", "Team"));
      if (it.from) node.append(nameOf(it.from, "chat-from"));
      node.append(el("bdi", "chat-text", it.text));
      this.log.add({ node });
    }
  }

  private type(event: KeyboardEvent): void {
    if (event.key === "Tab") event.preventDefault();
    if (event.isComposing || event.repeat || !["Enter", "Escape"].includes(event.key)) return;
    const text = event.key === "Enter" ? this.input.value.trim() : "";
    const refusal = text === "" ? null : this.host.say(text, this.team);
    // A line that is too long stays, to be shortened.
    if (refusal) return this.refused(refusal);
    this.close();
  }
}
