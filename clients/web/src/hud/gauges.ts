import type { WidgetView } from "@gavel/client";

import { clock, el, meter, setOptional, setShare, setTeam, setText, show } from "../dom";
import { Rows } from "./lists";

/** The mode's bars, counters and timers. */
export function gauges(): Rows<WidgetView> {
  return new Rows<WidgetView>(el("div", "gauges"), () => {
    const [label, figure, bar] = [el("bdi", "eyebrow clip"), el("b"), meter()];
    const node = el("div", "gauge panel", label, figure, bar);
    return {
      node,
      draw(it) {
        setOptional(label, it.label.text.text);
        const words = it.kind === "bar" ? `${Math.round(it.value)} / ${it.max}` : it.value_text;
        setText(figure, it.kind === "timer" ? clock(it.value) : words);
        show(bar, it.kind === "bar");
        if (it.max > 0) setShare(node, it.value / it.max);
        setTeam(node, it.team);
      },
    };
  });
}

/** The mode's news. */
export function announcements(): Rows<WidgetView> {
  const list = el("div", "announcements");
  list.role = "status";
  return new Rows<WidgetView>(list, () => {
    const node = el("bdi", "announcement panel");
    return {
      node,
      draw({ label, team }) {
        setText(node, label.text.text);
        setTeam(node, team);
      },
    };
  });
}
