/** Everything about one character. */

/** @import { Attribute, Inspection } from "./api.js" */
import { make, part } from "./dom.js";
import { short } from "./format.js";

/** @param {string} why */
export function showNobody(why) {
  part("inspector").replaceChildren(make("p", "empty", why));
}

/** @param {Inspection} it */
export function showInspection(it) {
  const { intention, attributes } = it;
  const owner = it.owner === null ? "owned by nobody" : `player ${String(it.owner)}`;
  const life = `${it.alive ? "alive" : "dead"}, life ${String(it.life)}`;
  const place = it.position.map((metres) => metres.toFixed(1)).join(", ");
  const sections = {
    Mind: intention ? [pair("goal", intention.goal), pair("plan", intention.plan.join(" → "))] : [],
    Pools: attributes.filter(({ maximum }) => maximum !== null).map(attribute),
    Weapons: it.weapons.map(({ name, in_hand: isHeld, magazine, reserve }) =>
      pair(isHeld ? `${name} (in hand)` : name, magazine === null ? "" : [magazine, reserve].join(" + ")),
    ),
    Abilities: it.abilities.map(({ name, charges, cooldown_left: wait }) =>
      pair(name, charges === 0 ? `in ${seconds(wait)}` : `ready${times(charges)}`),
    ),
    States: it.states.map(chip),
    Tags: it.tags.map(chip),
    Effects: it.effects.map(({ name, stacks, seconds_left: left }) =>
      pair(name + times(stacks), left === null ? "endless" : seconds(left)),
    ),
    "Under way": it.under_way.map(({ ability, stage, seconds_left: left }) =>
      pair(ability, `${stage}, ${seconds(left)}`),
    ),
    Stats: attributes.filter(({ maximum }) => maximum === null).map(attribute),
    Recent: it.recent
      .map(({ seconds_ago: ago, event }) =>
        make("p", "memory", make("span", "muted", `${seconds(ago)} ago `), event),
      )
      .reverse(),
  };
  part("inspector").replaceChildren(
    make("p", "title", it.name),
    make("p", "muted", [it.class, it.team, owner].filter(Boolean).join(" · ")),
    make("p", "muted", it.pawn === null ? "no pawn" : `#${String(it.pawn)} ${life} · at ${place}`),
    ...Object.entries(sections).flatMap(([title, rows]) =>
      rows.length ? [make("h3", "", title), ...rows] : [],
    ),
  );
}

/** @param {Attribute} it */
function attribute({ name, base, value, maximum, modifiers }) {
  const amount = maximum === null ? short(value) : `${short(value)} / ${short(maximum)}`;
  const row = make("div", "", pair(name, amount));
  if (maximum !== null) {
    const fill = make("div");
    fill.style.width = `${String(maximum > 0 ? (100 * value) / maximum : 0)}%`;
    row.append(make("div", "bar", fill));
  }
  const causes = modifiers.map(
    (it) => `${it.kind} ${short(it.amount)} from ${it.effect}${times(it.stacks)}`,
  );
  if (causes.length) row.append(make("p", "memory muted", [`base ${short(base)}`, ...causes].join("; ")));
  return row;
}

/**
 * @param {string} name
 * @param {string} value
 */
function pair(name, value) {
  return make("div", "pair", make("span", "", name), make("span", "", value));
}

/** @param {string} name */
function chip(name) {
  return make("span", "chip", name);
}

/** @param {number} time */
function seconds(time) {
  return `${time.toFixed(1)} s`;
}

/** @param {number} count */
function times(count) {
  return count > 1 ? ` ×${String(count)}` : "";
}
