import type { Caption } from "#wasm";

import { IntentButton } from "./controls";
import { el, setOptional, show } from "./dom";
import type { HudHost } from "./host";

/** The letterbox, the captions, and the vote to skip. */
export class Cutscene {
  private readonly speaker = el("div", "speaker");
  private readonly text = el("div", "caption");
  private readonly skip: IntentButton;
  readonly node: HTMLElement;

  constructor(private readonly host: HudHost) {
    this.skip = new IntentButton(host, "skip quiet");
    const [above, below] = [el("div", "letterbox"), el("div", "letterbox", this.speaker, this.text)];
    above.append(this.skip.node);
    this.node = el("div", "cutscene", above, below);
  }

  draw(caption: Caption | null): void {
    show(this.node, caption !== null);
    if (!caption) return;
    setOptional(this.speaker, caption.speaker);
    setOptional(this.text, caption.text);
    show(this.skip.node, caption.skip !== null);
    if (!caption.skip) return;
    const { votes, needed, voted, intent } = caption.skip;
    const label = `${voted ? "Voted to skip" : "Skip"}${needed > 1 ? ` ${votes}/${needed}` : ""}`;
    this.skip.draw(label, intent, this.host.keyOf("Action.Cutscene.Skip"));
    this.skip.node.toggleAttribute("disabled", voted);
  }
}
