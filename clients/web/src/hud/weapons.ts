import type { Arms, WeaponHud } from "@gavel/client";

import { el, setOptional, setText, show } from "../dom";
import type { HudHost } from "./host";
import { type Row, Rows, type Widget } from "./lists";

/** The weapons that are carried, and the rounds of the one in hand. */
export function weapons(host: HudHost): Widget<[Arms | null]> {
  const [name, loaded, reserve] = [el("span", "ammo-name clip"), el("span", "ammo-loaded"), el("span", "ammo-reserve")];
  const ammo = el("div", "ammo panel", name, loaded, reserve);
  const wielded = new Rows(el("div", "slots"), () => slot(host, "weapon"));
  const throwables = new Rows(el("div", "slots"), () => slot(host, "throw"));
  const node = el("div", "weapons", throwables.node, wielded.node, ammo);
  return {
    node,
    draw(arms) {
      show(node, arms !== null);
      wielded.draw(arms?.weapons ?? []);
      throwables.draw(arms?.throwables ?? []);
      const held = arms?.load == null ? arms?.weapons.find((weapon) => weapon.held) : undefined;
      setText(name, arms?.load ?? held?.name ?? "Empty hands");
      setOptional(loaded, held?.loaded);
      setOptional(reserve, held?.reserve == null ? null : `/ ${held.reserve}`);
      ammo.classList.toggle("is-low", held?.low === true);
    },
  };
}

function slot(host: HudHost, kind: string): Row<WeaponHud> {
  const [key, name, rounds] = [el("kbd"), el("span", "clip"), el("span", "slot-rounds")];
  const node = el("div", "slot", key, name, rounds);
  return {
    node,
    draw(weapon, index) {
      setOptional(key, host.keyOf(`${kind}_${index + 1}`));
      setText(name, weapon.name);
      setOptional(rounds, weapon.loaded === null ? null : weapon.loaded + (weapon.reserve ?? 0));
      node.classList.toggle("is-held", weapon.held);
    },
  };
}
