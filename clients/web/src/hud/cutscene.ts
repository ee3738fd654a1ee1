import type { Caption } from "@gavel/client";

import { IntentButton } from "./controls";
import { el, setOptional, show } from "../dom";
import type { HudHost } from "./host";
import type { Widget } from "./lists";

/** The letterbox, the captions, and the vote to skip. */
export function cutscene(host: HudHost): Widget<[Caption | null]> {
  const [speaker, text] = [el("div", "speaker"), el("div", "caption")];
  const skip = new IntentButton(host, "skip quiet");
  const node = el("div", "cutscene", el("div", "letterbox", skip.node), el("div", "letterbox", speaker, text));
  return {
    node,
    draw(caption) {
      show(node, caption !== null);
      if (!caption) return;
      setOptional(speaker, caption.speaker);
      setOptional(text, caption.text);
      show(skip.node, caption.skip !== null);
      if (!caption.skip) return;
      const { votes, needed, voted, intent } = caption.skip;
      const label = `${voted ? "Voted to skip" : "Skip"}${needed > 1 ? ` ${votes}/${needed}` : ""}`;
      skip.draw(label, intent, host.keyOf("Action.Cutscene.Skip"));
      skip.node.toggleAttribute("disabled", voted);
    },
  };
}
