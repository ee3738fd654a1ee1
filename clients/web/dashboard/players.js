/** The table of players. Rows last, so that a click or the focus is not lost to a refresh. */

/** @import { Connection, Player, Room, Roster } from "./api.js" */
import { make, part, swatch } from "./dom.js";
import { perSecond, teamColour } from "./format.js";

/** @param {number} id */
export function playerPath(id) {
  return `/players/${String(id)}`;
}

class Row {
  #swatch = swatch("");
  #name = make("button", "name");
  #note = make("small");
  #cells = ["", "number", "number", "number", "number"].map((kind) => make("td", kind));

  /**
   * @param {Player} player
   * @param {(path: string) => void} onChoose
   * @param {(player: Player) => void} onKick
   */
  constructor(player, onChoose, onKick) {
    this.player = player;
    const kick = make("button", "quiet", "Kick");
    const who = make("td", "", this.#swatch, this.#name, this.#note);
    this.element = make("tr", "", who, ...this.#cells, make("td", "", kick));
    this.element.addEventListener("click", (event) => {
      if (event.target === kick) onKick(this.player);
      else onChoose(playerPath(player.id));
    });
  }

  /**
   * @param {Player} player
   * @param {string[]} teams
   * @param {number} seconds Since the last time.
   */
  show(player, teams, seconds) {
    const { connection: now, score } = player;
    const before = this.player === player ? null : this.player.connection;
    this.player = player;
    /** @param {keyof Connection} key */
    const rate = (key) =>
      now && before && seconds > 0 ? perSecond((now[key] - before[key]) / seconds) : "–";
    const texts = [
      player.class,
      [score.kills, score.deaths, score.assists].join(" / "),
      now ? `${now.rtt_ms.toFixed(now.rtt_ms < 10 ? 1 : 0)} ms` : "–",
      rate("sent_bytes"),
      rate("received_bytes"),
    ];
    this.#cells.forEach((cell, index) => (cell.textContent = texts[index] ?? ""));
    const life = player.spectator ? "watching" : !player.alive && "dead";
    const notes = [player.bot && "bot", player.away && "away", life];
    if (this.#name.textContent !== player.name) this.#name.textContent = player.name;
    this.#name.title = player.name;
    this.#note.textContent = notes.filter(Boolean).join(", ");
    this.#swatch.style.background = teamColour(player.team, teams);
    this.element.classList.toggle("is-out", !player.alive);
  }
}

export class PlayerTable {
  /** @type {Map<number, Row>} */
  #rows = new Map();
  #tick = 0;
  #chosen = "";
  #onChoose;
  #onKick;

  /**
   * @param {(path: string) => void} onChoose
   * @param {(player: Player) => void} onKick
   */
  constructor(onChoose, onKick) {
    this.#onChoose = onChoose;
    this.#onKick = onKick;
    part("players").replaceChildren();
  }

  /** @param {string} path */
  choose(path) {
    this.#chosen = path;
    for (const [id, { element }] of this.#rows) {
      element.classList.toggle("is-chosen", playerPath(id) === path);
    }
  }

  /**
   * @param {Roster} roster
   * @param {Room} room
   */
  show({ tick, players }, room) {
    const present = new Set(players.map((player) => player.id));
    for (const [id, row] of this.#rows) {
      if (present.has(id)) continue;
      row.element.remove();
      this.#rows.delete(id);
    }
    for (const player of players) {
      const row = this.#rows.get(player.id) ?? new Row(player, this.#onChoose, this.#onKick);
      if (!row.element.isConnected) part("players").append(row.element);
      this.#rows.set(player.id, row);
      row.show(player, room.teams, (tick - this.#tick) / room.tick_rate);
    }
    this.#tick = tick;
    this.choose(this.#chosen);
    part("players-note").textContent = players.length ? String(players.length) : "nobody is here";
  }
}
