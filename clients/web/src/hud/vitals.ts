import type { Bar, EffectHud, Vitals } from "@gavel/client";

import { el, meter, setAttribute, setOptional, setShare, setText, show } from "../dom";
import { Icon } from "./icons";
import { type Row, Rows } from "./lists";

const LOW_SHARE = 0.3;

/** The pools, the effects and the pulse. */
export class VitalsPanel {
  private readonly effects = new Rows(el("div", "effects"), effect);
  private readonly bars = new Rows(el("div", "bars"), bar);
  private readonly name = el("span", "vitals-class");
  private readonly pulse = el("span");
  private readonly heart = el("span", "heart-rate", new Icon("heart").node, this.pulse);
  readonly node = el(
    "div",
    "vitals",
    this.effects.node,
    el("div", "panel", el("div", "vitals-head", this.name, this.heart), this.bars.node),
  );

  draw(vitals: Vitals | null): void {
    show(this.node, vitals !== null);
    this.bars.draw(vitals?.bars ?? []);
    this.effects.draw(vitals?.effects ?? []);
    if (!vitals) return;
    setText(this.name, vitals.class);
    setText(this.pulse, vitals.heart_rate);
  }
}

function bar(): Row<Bar> {
  const [name, value, max] = [el("span", "bar-name"), el("span", "bar-value"), el("span", "bar-max")];
  const node = el("div", "bar", name, value, max, meter());
  return {
    node,
    draw(bar) {
      setAttribute(node, "data-pool", bar.key);
      setText(name, bar.name);
      // The living never show 0, and a cost never seems payable when it is not.
      setText(value, bar.key === "health" ? Math.ceil(bar.value) : Math.floor(bar.value));
      setText(max, `/${Math.round(bar.max)}`);
      setShare(node, bar.value / bar.max);
      node.classList.toggle("is-low", bar.value < bar.max * LOW_SHARE);
    },
  };
}

function effect(): Row<EffectHud> {
  const [name, stacks, time] = [el("span", "clip"), el("b"), el("span", "effect-time")];
  const node = el("div", "effect", name, stacks, time);
  return {
    node,
    draw(effect) {
      setText(name, effect.name);
      setOptional(stacks, effect.stacks > 1 ? `×${effect.stacks}` : null);
      setOptional(time, effect.ends_in === null ? null : `${Math.ceil(effect.ends_in)} s`);
      setShare(node, effect.left);
    },
  };
}
