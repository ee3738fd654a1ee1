import type { HudView, Vec3 } from "@gavel/client";

import { IntentButton } from "./controls";
import { countdown, el, moveTo, setOptional, setText, show } from "../dom";
import type { HudHost } from "./host";
import type { Widget } from "./lists";
import { reasons } from "./reasons";

/** The objective and its clock, and a mark on the place to reach. */
export function trialPanel(host: HudHost): Widget<[HudView]> & { waypoint: HTMLElement } {
  const [name, time, text] = [el("div", "speaker clip"), el("div", "trial-clock"), el("div")];
  const [unmet, leave] = [reasons(), new IntentButton(host, "quiet")];
  const node = el("div", "trial panel", el("div", "sheet-head", name, time), text, unmet.node, leave.node);
  const waypoint = el("div", "waypoint");
  const mark = (place: Vec3 | null | undefined, feet: Vec3 | undefined) => {
    const point = place && feet ? host.project([place[0], place[1] + 1, place[2]]) : null;
    show(waypoint, point !== null);
    if (!point || !place || !feet) return;
    moveTo(waypoint, point);
    setText(waypoint, `${Math.round(Math.hypot(place[0] - feet[0], place[2] - feet[2]))} m`);
  };
  return {
    node,
    waypoint,
    draw({ story: { trial }, vitals }) {
      show(node, trial !== null);
      mark(trial?.place, vitals?.position);
      if (!trial) return;
      setText(name, trial.name);
      setText(text, trial.text);
      setOptional(time, trial.ends_in === null ? null : countdown(trial.ends_in));
      unmet.draw(trial.unmet);
      leave.draw("Give up", trial.leave, host.keyOf("Action.Trial.Leave"));
    },
  };
}
