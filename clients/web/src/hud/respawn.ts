import type { HudView } from "#wasm";

import { IntentButton, commands, pressNumbered } from "./controls";
import { countdown, el, setOptional, show } from "./dom";
import type { HudHost } from "./host";

/** For the dead: the wait, the way back, and the choices for the next life. */
export class RespawnPanel {
  private readonly cause = el("div", "respawn-cause clip");
  private readonly button: IntentButton;
  private readonly choices: ReturnType<typeof commands>;
  readonly node: HTMLElement;

  constructor(private readonly host: HudHost) {
    this.button = new IntentButton(host, "respawn-button primary");
    this.choices = commands(host, "", true);
    const title = el("div", "respawn-title", "You died");
    this.node = el("div", "respawn panel", title, this.cause, this.button.node, this.choices.node);
  }

  draw({ respawn, news, standing }: HudView): void {
    if (!respawn && !this.node.hidden) setOptional(this.cause, null);
    for (const it of news) {
      if (it.kind !== "kill" || !it.victim.me) continue;
      setOptional(this.cause, it.killer ? `\u2068${it.killer.name}\u2069 · ${it.means}` : it.means);
    }
    show(this.node, respawn !== null && !standing.over);
    if (!respawn) return;
    const label = respawn.wait > 0 ? `Respawn in ${countdown(respawn.wait)}` : "Respawn";
    this.button.draw(label, respawn.intent, this.host.keyOf("Action.Match.Respawn"));
    this.button.node.toggleAttribute("disabled", respawn.wait > 0);
    this.choices.draw(respawn.choices);
  }

  handleKey(event: KeyboardEvent): boolean {
    return !this.node.hidden && pressNumbered(this.choices.node, event);
  }
}
