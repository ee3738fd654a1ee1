/** The stream of events and refusals, the newest first. */

/** @import { EventPage, RoomEvent } from "./api.js" */
import { find, make, part } from "./dom.js";
import { clock, short } from "./format.js";

const MAX_KEPT = 10000;
const MAX_SHOWN = 150;
/** What a match makes many times a second. */
const ROUTINE = /^(jumped|landed|traced|cue|damaged|restored|reached|ability_.*)$/;

/** @typedef {{ kind: string, seconds: number, fields: [string, string][], words: string }} Line */

export class EventList {
  /** @type {Line[]} */
  #lines = [];
  /** @type {Line[] | null} What there was when it was paused. */
  #frozen = null;
  /** @type {number | null} */
  #cursor = null;
  #lost = 0;
  #kind = find("events-kind", HTMLSelectElement);
  #text = find("events-text", HTMLInputElement);

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const draw = () => {
      this.#draw();
    };
    const togglePause = () => {
      this.#frozen = this.#frozen ? null : this.#lines;
      draw();
    };
    this.#kind.addEventListener("change", draw, { signal });
    this.#text.addEventListener("input", draw, { signal });
    part("events-pause").addEventListener("click", togglePause, { signal });
    draw();
  }

  /** For a server that has started again, and counts from the beginning. */
  restart() {
    this.#cursor = null;
  }

  query() {
    return this.#cursor === null ? "" : `?after=${String(this.#cursor)}`;
  }

  /**
   * @param {EventPage} page
   * @param {number} tickRate
   */
  add({ events, next, lost }, tickRate) {
    this.#cursor = next;
    this.#lost += lost;
    this.#lines = [...this.#lines, ...events.map((it) => toLine(it, tickRate))].slice(-MAX_KEPT);
    if (!this.#frozen && events.length + lost > 0) this.#draw();
  }

  #draw() {
    const [kind, text] = [this.#kind.value, this.#text.value.trim().toLowerCase()];
    const isWanted = (/** @type {Line} */ line) =>
      line.words.includes(text) &&
      (kind === "notable" ? !ROUTINE.test(line.kind) : kind === "all" || kind === line.kind);
    const items = (this.#frozen ?? this.#lines).filter(isWanted).slice(-MAX_SHOWN).map(toItem);
    if (items.length === 0) items.push(make("li", "empty", "No such event yet."));
    part("events").replaceChildren(...items.reverse());
    part("events-note").textContent = this.#lost ? `${String(this.#lost)} lost` : "";
    part("events-pause").ariaPressed = String(this.#frozen !== null);
  }
}

/**
 * @param {RoomEvent} event
 * @param {number} tickRate
 * @returns {Line}
 */
function toLine({ kind, tick, fields: given }, tickRate) {
  /** @type {[string, string][]} */
  const fields = [];
  for (const [key, value] of Object.entries(given)) {
    // A refusal's sentence says these two already.
    const isRepeated = kind === "refused" && (key === "kind" || key === "name");
    if (value === null || value === false || value === "" || isRepeated) continue;
    const text = typeof value === "number" ? short(value) : [value].flat().join("; ");
    fields.push([key, value === true ? "" : text]);
  }
  fields.sort(([a], [b]) => Number(b === "who") - Number(a === "who"));
  const words = [kind, ...fields.flat()].join(" ").toLowerCase();
  return { kind, seconds: tick / tickRate, fields, words };
}

/** @param {Line} line */
function toItem({ kind, seconds, fields }) {
  const details = fields.flatMap(([key, value]) => [
    key === "who" ? "" : make("span", "muted", ` ${key} `),
    make("bdi", "", value),
  ]);
  const time = make("span", "muted", `${clock(seconds)}.${String(Math.floor((seconds % 1) * 10))}`);
  const item = make("li", "", time, make("b", "", kind), make("span", "", ...details));
  item.dataset.kind = kind;
  return item;
}
