import type { HudView } from "#wasm";

import { IntentButton } from "./controls";
import { countdown, el, moveTo, setOptional, setText, show } from "./dom";
import type { HudHost, Point } from "./host";
import { reasons } from "./reasons";

/** The objective and its clock, and a mark on the place to reach. */
export class Trial {
  private readonly name = el("div", "speaker clip");
  private readonly time = el("div", "trial-clock");
  private readonly text = el("div", "");
  private readonly unmet = reasons();
  private readonly leave: IntentButton;
  readonly node: HTMLElement;
  readonly waypoint = el("div", "waypoint");

  constructor(private readonly host: HudHost) {
    this.leave = new IntentButton(host, "quiet");
    const head = el("div", "sheet-head", this.name, this.time);
    this.node = el("div", "trial panel", head, this.text, this.unmet.node, this.leave.node);
  }

  draw({ story: { trial }, vitals }: HudView): void {
    show(this.node, trial !== null);
    this.mark(trial?.place, vitals?.position);
    if (!trial) return;
    setText(this.name, trial.name);
    setText(this.text, trial.text);
    setOptional(this.time, trial.ends_in === null ? null : countdown(trial.ends_in));
    this.unmet.draw(trial.unmet);
    this.leave.draw("Give up", trial.leave, this.host.keyOf("Action.Trial.Leave"));
  }

  private mark(place: Point | null | undefined, feet: Point | undefined): void {
    const point = place && feet ? this.host.project([place[0], place[1] + 1, place[2]]) : null;
    show(this.waypoint, point !== null);
    if (!point || !place || !feet) return;
    moveTo(this.waypoint, point);
    setText(this.waypoint, `${Math.round(Math.hypot(place[0] - feet[0], place[2] - feet[2]))} m`);
  }
}
