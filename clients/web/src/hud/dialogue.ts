import type { Conversation } from "@gavel/client";

import { choice, IntentButton, type Panel, navigate, pressEscape, pressNumbered } from "./controls";
import { el, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Rows } from "./lists";

export function dialogue(host: HudHost): Panel<[Conversation | null]> {
  const [speaker, text] = [el("div", "speaker clip"), el("p", "dialogue-text")];
  const choices = new Rows(el("div", "choices"), () => choice(host));
  const leave = new IntentButton(host, "quiet");
  const node = el("div", "dialogue sheet", el("div", "sheet-head", speaker, leave.node), text, choices.node);
  node.role = "dialog";
  return {
    node,
    draw(conversation) {
      show(node, conversation !== null);
      choices.draw(conversation?.choices ?? []);
      if (!conversation) return;
      setText(speaker, conversation.speaker);
      setText(text, conversation.text);
      leave.draw("Leave", conversation.leave, "Esc");
    },
    handleKey: (event) =>
      pressNumbered(choices.node, event) || pressEscape(leave.node, event) || navigate(choices.node, event),
  };
}
