import type { PromptView } from "@gavel/client";

import { el, meter, setOptional, setShare, setText, show } from "../dom";
import type { HudHost } from "./host";
import { reasons } from "./reasons";

/** What the use key would do, and what stands in its way. */
export class Prompt {
  private readonly hold = el("span", "eyebrow", "Hold");
  private readonly key = el("kbd");
  private readonly verb = el("b", "prompt-verb");
  private readonly object = el("span", "prompt-object clip");
  private readonly progress = meter();
  private readonly reasons = reasons();
  readonly node = el(
    "div",
    "prompt panel",
    el("div", "prompt-line", this.hold, this.key, this.verb, this.object),
    this.progress,
    this.reasons.node,
  );

  constructor(private readonly host: HudHost) {}

  draw(prompt: PromptView | null): void {
    show(this.node, prompt !== null);
    if (!prompt) return;
    setOptional(this.key, this.host.keyOf("Action.Interact.Instant"));
    setText(this.verb, prompt.verb);
    setOptional(this.object, prompt.object);
    show(this.hold, prompt.hold);
    show(this.progress, prompt.progress !== null);
    setShare(this.progress, prompt.progress ?? 0);
    this.reasons.draw(prompt.reasons);
    this.node.classList.toggle("is-locked", prompt.reasons.length > 0);
  }
}
