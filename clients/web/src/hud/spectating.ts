import type { HudView } from "#wasm";

import { IntentButton, commands, pressNumbered } from "./controls";
import { el, show } from "./dom";
import type { HudHost } from "./host";

/** For a spectator: the class to play as, and the way into the match. */
export class SpectatingPanel {
  private readonly play: IntentButton;
  private readonly classes: ReturnType<typeof commands>;
  readonly node: HTMLElement;

  constructor(private readonly host: HudHost) {
    this.play = new IntentButton(host, "primary");
    this.classes = commands(host, "", true);
    this.node = el("div", "spectating panel", el("span", "eyebrow", "Spectating"), this.classes.node, this.play.node);
  }

  draw({ spectating }: HudView): void {
    show(this.node, spectating !== null);
    if (!spectating) return;
    this.play.draw(spectating.play.label, spectating.play.intent, this.host.keyOf("Action.Match.Play"));
    this.classes.draw(spectating.classes.length > 1 ? spectating.classes : []);
  }

  handleKey(event: KeyboardEvent): boolean {
    return !this.node.hidden && pressNumbered(this.classes.node, event);
  }
}
