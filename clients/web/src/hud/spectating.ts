import type { HudView } from "@gavel/client";

import { IntentButton, type Panel, commands, pressNumbered } from "./controls";
import { el, show } from "../dom";
import type { HudHost } from "./host";

/** For a spectator: the class to play as, and the way into the match. */
export function spectatingPanel(host: HudHost): Panel<[HudView]> {
  const play = new IntentButton(host, "primary");
  const classes = commands(host, "", true);
  const node = el("div", "spectating panel", el("span", "eyebrow", "Spectating"), classes.node, play.node);
  return {
    node,
    draw({ spectating }) {
      show(node, spectating !== null);
      if (!spectating) return;
      play.draw(spectating.play.label, spectating.play.intent, host.keyOf("Action.Match.Play"));
      classes.draw(spectating.classes.length > 1 ? spectating.classes : []);
    },
    handleKey: (event) => !node.hidden && pressNumbered(classes.node, event),
  };
}
