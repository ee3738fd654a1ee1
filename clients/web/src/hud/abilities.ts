import type { AbilityHud, Arms } from "@gavel/client";

import { countdown, el, meter, setOptional, setShare, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Icon } from "./icons";
import { type Row, Rows, type Widget } from "./lists";

/** The abilities that keys start, under the progress of whatever is under way. */
export function abilities(host: HudHost): Widget<[Arms | null]> {
  const castName = el("span");
  const cast = el("div", "cast", castName, meter());
  const rows = new Rows(el("div", "abilities"), ability);
  return {
    node: el("div", "powers", cast, rows.node),
    draw(arms) {
      // One that is bound to a control takes no digit.
      rows.draw((arms?.abilities ?? []).map((it) => ({ ...it, key: host.keyOf(it.control ?? "") })));
      show(cast, arms?.cast != null);
      if (!arms?.cast) return;
      setText(castName, arms.cast.name);
      setShare(cast, arms.cast.progress);
    },
  };
}

function ability(): Row<AbilityHud & { key: string }> {
  const [icon, key] = [new Icon(), el("kbd")];
  const [wait, charges] = [el("span", "ability-wait"), el("span", "ability-charges")];
  const [name, cost] = [el("span", "ability-name"), el("span", "ability-cost clip")];
  const node = el("div", "ability", el("div", "ability-face", icon.node, cost, wait, key, charges), name);
  return {
    node,
    draw(ability) {
      icon.draw(ability.kind);
      setOptional(key, ability.key);
      setText(name, ability.name);
      setOptional(cost, ability.cooldown > 0 ? null : ability.cost);
      setOptional(wait, ability.cooldown > 0 ? countdown(ability.cooldown) : null);
      setOptional(charges, ability.max_charges > 1 ? ability.charges : null);
      setShare(node, ability.waiting);
      node.classList.toggle("is-ready", ability.ready);
      node.classList.toggle("is-active", ability.stage !== null);
    },
  };
}
