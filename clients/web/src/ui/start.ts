import type { Info, JoinOptions } from "@gavel/client";

import type { Settings } from "../settings";
import { el } from "../dom";
import { button } from "./widgets";
import type { Help } from "./help";

/** The server cuts a name at this many bytes. */
const MAX_NAME = 32;
const UNNAMED = "Player";

/** Asks for a name and a class, and goes once the player has chosen to play or to watch. */
export class StartScreen {
  readonly choices: Promise<Pick<JoinOptions, "name" | "class" | "spectator">>;

  constructor(info: Info, settings: Settings, help: Help) {
    const name = Object.assign(el("input", "start-name"), {
      value: settings.name,
      placeholder: UNNAMED,
      maxLength: MAX_NAME,
      spellcheck: false,
    });
    const play = el("button", "page-button is-primary", "Play");
    const watch = el("button", "page-button", "Spectate");
    const [picker, picked] = classPicker(info, settings);
    const people = `${info.players} ${info.players === 1 ? "player" : "players"} connected`;
    const form = el(
      "form",
      "start-form",
      el("header", "start-title", el("div", "start-mark"), el("h1", "", "Gavel")),
      el("p", "start-game", el("strong", "", info.game), ` · ${people}`),
      el(
        "div",
        "page-card",
        el("label", "", el("span", "page-heading", "Name"), name),
        picker,
        el("div", "start-actions", play, watch, button("Keys and options", () => help.show())),
      ),
    );
    const root = el("main", "start", form);
    document.body.prepend(root);
    name.focus();

    this.choices = new Promise((resolve) => {
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        settings.name = name.value.trim();
        root.remove();
        resolve({ name: settings.name || UNNAMED, class: picked() ?? null, spectator: event.submitter === watch });
      });
    });
  }
}

function classPicker({ classes }: Info, settings: Settings): [HTMLElement, () => string | undefined] {
  const picked = () => (classes.find((it) => it.name === settings.class) ?? classes[0])?.name;
  const cards = classes.map(({ name, title, description }) => {
    const radio = Object.assign(el("input"), { type: "radio", name: "class", checked: name === picked() });
    radio.addEventListener("change", () => (settings.class = name));
    const emblem = el("span", "start-emblem", [...title][0] ?? "");
    emblem.ariaHidden = "true";
    return el("label", "start-class", radio, emblem, el("strong", "", title), el("small", "", description ?? ""));
  });
  const list = el("div", "start-classes", ...cards);
  const picker = el("fieldset", "", el("legend", "page-heading", "Class"), list);
  picker.hidden = classes.length === 0;
  return [picker, picked];
}
