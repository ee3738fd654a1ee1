import type { HudView } from "@gavel/client";

import { IntentButton, type Panel, commands, pressNumbered } from "./controls";
import { countdown, el, setOptional, show } from "../dom";
import type { HudHost } from "./host";

/** For the dead: the wait, the way back, and the choices for the next life. */
export function respawnPanel(host: HudHost): Panel<[HudView]> {
  const [title, cause] = [el("div", "respawn-title", "You died"), el("div", "respawn-cause clip")];
  const button = new IntentButton(host, "respawn-button primary");
  const choices = commands(host, "", true);
  const node = el("div", "respawn panel", title, cause, button.node, choices.node);
  return {
    node,
    draw({ respawn, news, standing }) {
      if (!respawn && !node.hidden) setOptional(cause, null);
      for (const it of news) {
        if (it.kind !== "kill" || !it.victim.me) continue;
        setOptional(cause, it.killer ? `\u2068${it.killer.name}\u2069 · ${it.means}` : it.means);
      }
      show(node, respawn !== null && !standing.over);
      if (!respawn) return;
      const label = respawn.wait > 0 ? `Respawn in ${countdown(respawn.wait)}` : "Respawn";
      button.draw(label, respawn.intent, host.keyOf("Action.Match.Respawn"));
      button.node.toggleAttribute("disabled", respawn.wait > 0);
      choices.draw(respawn.choices);
    },
    handleKey: (event) => !node.hidden && pressNumbered(choices.node, event),
  };
}
