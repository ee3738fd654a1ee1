/** The list of rooms, and which of them is watched. */

/** @import { Room } from "./api.js" */
import { Refused, caller, explain, pause } from "./api.js";
import { find, part, setOptions } from "./dom.js";
import { showLink, watchRoom } from "./room.js";

const PERIOD_MS = 2000;
const list = find("rooms", HTMLSelectElement);

/**
 * Rejects if the first request fails. Resolves on `signal`, or when the token is no longer taken.
 * @param {string} token
 * @param {AbortSignal} signal
 * @param {() => void} onFirstAnswer
 */
export async function followRooms(token, signal, onFirstAnswer) {
  /** @type {() => Promise<{ rooms: Room[], silent: string[] }>} */
  const ask = () => caller(token, signal, "rooms")("");
  let known = await ask();
  let watched = { name: "", ending: new AbortController() };

  const show = () => {
    const [chosen, names] = [list.value, [...known.rooms.map((it) => it.name), ...known.silent].sort()];
    setOptions(list, names);
    list.value = [chosen, "main", ...names].find((it) => names.includes(it)) ?? "";
    if (list.value === watched.name && names.length > 0) return;
    watched.ending.abort();
    const room = known.rooms.find((it) => it.name === list.value);
    watched = { name: room?.name ?? "", ending: new AbortController() };
    part("dashboard").classList.toggle("is-vacant", !room);
    if (!room) return showLink(names.length > 0 ? "the room does not answer" : "no room is open");
    const ending = AbortSignal.any([signal, watched.ending.signal]);
    watchRoom(room, caller(token, ending, `rooms/${encodeURIComponent(room.name)}`), ending);
  };
  onFirstAnswer();
  list.addEventListener("change", show, { signal });
  show();
  while (!signal.aborted) {
    await pause(PERIOD_MS);
    try {
      if (!document.hidden) known = await ask();
      signal.throwIfAborted();
      show();
    } catch (error) {
      if (signal.aborted || (error instanceof Refused && error.status === 401)) return;
      showLink(explain(error));
    }
  }
}
