import type { Conversation, Reply } from "#wasm";

import { IntentButton, type Panel, navigate, pressEscape, pressNumbered } from "./controls";
import { button, el, setOptional, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Icon } from "./icons";
import { type Row, Rows } from "./lists";
import { reasons } from "./reasons";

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

/** A locked choice can be pressed too: the server then says why not. */
function choice(host: HudHost): Row<Reply> {
  const [key, text, why] = [el("kbd"), el("span", "choice-text"), reasons()];
  let intent: unknown;
  const node = button("choice", () => host.act(intent), key, new Icon("lock").node, text, why.node);
  return {
    node,
    draw(reply, index) {
      intent = reply.intent;
      setOptional(key, index < 9 ? index + 1 : null);
      setText(text, reply.text);
      why.draw(reply.reasons);
      node.classList.toggle("is-locked", reply.reasons.length > 0);
      node.classList.toggle("is-visited", reply.visited);
    },
  };
}
