/** Polls one room, and hands each answer to its panel. */

/** @import { Call, Entity, EventPage, Inspection, Level, Room, Roster, Scripts, Timings } from "./api.js" */
import { Actions } from "./actions.js";
import { Refused, explain, pause } from "./api.js";
import { make, part } from "./dom.js";
import { EventList } from "./events.js";
import { clock } from "./format.js";
import { showInspection, showNobody } from "./inspector.js";
import { LiveMap } from "./map.js";
import { PlayerTable } from "./players.js";
import { showTimings } from "./plots.js";
import { showScripts } from "./scripts.js";

/**
 * @param {Room} room
 * @param {Call} call
 * @param {AbortSignal} signal Ends the watch.
 */
export function watchRoom(room, call, signal) {
  /** The path of the character that is inspected. */
  let chosen = "";
  let drawnLevel = "";
  /** @type {Scripts | undefined} */
  let scripts;
  /** @param {string} path */
  const choose = (path) => {
    chosen = path;
    map.choose(path);
    players.choose(path);
  };
  const actions = new Actions(call, signal);
  const map = new LiveMap(choose, signal);
  const players = new PlayerTable(choose, (player) => {
    actions.offerKick(player);
  });
  const events = new EventList(signal);
  showNobody("Click a character on the map, or a player in the list.");

  /**
   * One request at a time for each panel, and none from a hidden tab.
   * @param {number} periodMs
   * @param {() => Promise<void>} refresh
   */
  const poll = (periodMs, refresh) => {
    const attempt = () =>
      refresh().catch((/** @type {unknown} */ error) => {
        if (signal.aborted) return;
        showLink(explain(error));
        return pause(1000);
      });
    void (async () => {
      while (!signal.aborted) await Promise.all([document.hidden || attempt(), pause(periodMs)]);
    })();
  };

  poll(1000, async () => {
    /** @type {[Promise<Room>, Promise<Roster>, Promise<Timings>]} */
    const asked = [call(""), call("/players"), call("/history")];
    const [now, roster, timings] = await Promise.all(asked);
    if (now.tick < room.tick) events.restart();
    room = now;
    showFacts(room);
    showLink("");
    actions.show(room);
    players.show(roster, room);
    map.name(roster.players);
    showTimings(timings, room.tick_rate);
  });
  poll(250, async () => {
    const { fingerprint } = room;
    if (fingerprint === drawnLevel) return;
    /** @type {Level} */
    const level = await call("/level");
    map.load(level);
    drawnLevel = fingerprint;
  });
  poll(1000, async () => {
    /** @type {Scripts} */
    const now = await call("/scripts");
    showScripts(now, scripts);
    scripts = now;
  });
  poll(100, async () => {
    /** @type {{ entities: Entity[] }} */
    const { entities } = await call("/entities");
    map.show(entities, room.teams);
  });
  poll(500, async () => {
    /** @type {EventPage} */
    const page = await call(`/events${events.query()}`);
    events.add(page, room.tick_rate);
  });
  poll(250, async () => {
    const asked = chosen;
    if (!asked) return;
    try {
      /** @type {Inspection} */
      const inspection = await call(asked);
      if (asked === chosen) showInspection(inspection);
    } catch (error) {
      if (!(error instanceof Refused && error.status === 404)) throw error;
      if (asked !== chosen) return;
      choose("");
      showNobody("That character has left the game.");
    }
  });
}

/** @param {Room} room */
function showFacts(room) {
  const left = room.seconds_left === null ? "" : ` · ${clock(room.seconds_left)} left`;
  const facts = {
    Game: room.table === "default" ? room.game : `${room.game} (${room.table})`,
    ...(room.mode ? { Mode: room.mode } : {}),
    Stage: room.stage.replace("_", "-") + left,
    Phase: room.phase,
    Players: `${String(room.players)} / ${String(room.max_players)}`,
    "Fill bots": String(room.bots),
    Enemies: String(room.enemies),
    Uptime: clock(room.tick / room.tick_rate),
  };
  const items = Object.entries(facts).map(([name, value]) =>
    make("div", "", make("dt", "", name), make("dd", "", value)),
  );
  part("facts").replaceChildren(...items);
}

/** @param {string} trouble */
export function showLink(trouble) {
  const [link, text] = [part("link"), trouble ? `Retrying: ${trouble}` : "Live"];
  link.classList.toggle("error", trouble !== "");
  if (link.textContent !== text) link.textContent = text;
}
