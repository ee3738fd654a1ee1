import type { Arms, WeaponHud } from "#wasm";

import { el, setOptional, setText, show } from "./dom";
import type { HudHost } from "./host";
import { type Row, Rows } from "./lists";

/** The weapons that are carried, and the rounds of the one in hand. */
export class Weapons {
  private readonly name = el("span", "ammo-name clip");
  private readonly loaded = el("span", "ammo-loaded");
  private readonly reserve = el("span", "ammo-reserve");
  private readonly ammo = el("div", "ammo panel", this.name, this.loaded, this.reserve);
  private readonly weapons: Rows<WeaponHud>;
  private readonly throwables: Rows<WeaponHud>;
  readonly node: HTMLElement;

  constructor(host: HudHost) {
    this.weapons = new Rows(el("div", "slots"), () => slot(host, "weapon"));
    this.throwables = new Rows(el("div", "slots"), () => slot(host, "throwable"));
    this.node = el("div", "weapons", this.throwables.node, this.weapons.node, this.ammo);
  }

  draw(arms: Arms | null): void {
    show(this.node, arms !== null);
    this.weapons.draw(arms?.weapons ?? []);
    this.throwables.draw(arms?.throwables ?? []);
    const held = arms?.load == null ? arms?.weapons.find((weapon) => weapon.held) : undefined;
    setText(this.name, arms?.load ?? held?.name ?? "Empty hands");
    setOptional(this.loaded, held?.loaded);
    setOptional(this.reserve, held?.reserve == null ? null : `/ ${held.reserve}`);
    this.ammo.classList.toggle("is-low", held?.low === true);
  }
}

function slot(host: HudHost, kind: string): Row<WeaponHud> {
  const [key, name, rounds] = [el("kbd", ""), el("span", "clip"), el("span", "slot-rounds")];
  const node = el("div", "slot", key, name, rounds);
  return {
    node,
    draw(weapon, index) {
      setOptional(key, host.keyOf(`${kind}.${index}`));
      setText(name, weapon.name);
      setOptional(rounds, weapon.loaded === null ? null : weapon.loaded + (weapon.reserve ?? 0));
      node.classList.toggle("is-held", weapon.held);
    },
  };
}
