import type { Conversation, Reply } from "#wasm";

import { IntentButton, navigate, placeOf } from "./controls";
import { button, el, setOptional, setText, show } from "./dom";
import type { HudHost } from "./host";
import { Icon } from "./icons";
import { type Row, Rows } from "./lists";
import { reasons } from "./reasons";

export class Dialogue {
  private readonly speaker = el("div", "speaker clip");
  private readonly text = el("p", "dialogue-text");
  private readonly choices: Rows<Reply>;
  private readonly leave: IntentButton;
  readonly node: HTMLElement;

  constructor(host: HudHost) {
    this.choices = new Rows(el("div", "choices"), () => choice(host));
    this.leave = new IntentButton(host, "quiet");
    const head = el("div", "sheet-head", this.speaker, this.leave.node);
    this.node = el("div", "dialogue sheet", head, this.text, this.choices.node);
    this.node.role = "dialog";
  }

  draw(conversation: Conversation | null): void {
    show(this.node, conversation !== null);
    this.choices.draw(conversation?.choices ?? []);
    if (!conversation) return;
    setText(this.speaker, conversation.speaker);
    setText(this.text, conversation.text);
    this.leave.draw("Leave", conversation.leave, "Esc");
  }

  handleKey(event: KeyboardEvent): boolean {
    const place = placeOf(event);
    if (place === null && event.key !== "Escape") return navigate(this.choices.node, event);
    const pressed = place === null ? this.leave.node : this.choices.node.querySelectorAll("button")[place];
    if (!event.repeat) pressed?.click();
    return true;
  }
}

/** A locked choice can be pressed too: the server then says why not. */
function choice(host: HudHost): Row<Reply> {
  const [key, text, why] = [el("kbd", ""), el("span", "choice-text"), reasons()];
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
