/** The admin API: its answers' shapes, and how to call it. */

/**
 * @typedef {[number, number, number]} Point
 *
 * @typedef {{ name: string, game: string, mode: string, fingerprint: string, table: string, tick: number,
 *   tick_rate: number, stage: string, seconds_left: number | null, phase: string, phases: string[],
 *   teams: string[], players: number, max_players: number, bots: number, enemies: number }} Room
 *
 * @typedef {{ rtt_ms: number, received_bytes: number, sent_bytes: number }} Connection
 * @typedef {{ id: number, name: string, class: string, team: string | null, bot: boolean,
 *   spectator: boolean, away: boolean, alive: boolean, connection: Connection | null,
 *   score: { kills: number, deaths: number, assists: number } }} Player
 * @typedef {{ tick: number, players: Player[] }} Roster
 *
 * @typedef {{ id: number, kind: string, name: string, player: number | null, team: string | null,
 *   position: Point, yaw: number, health: number, max_health: number,
 *   radius: number | null }} Entity
 *
 * @typedef {{ origin: [number, number], cell: number, ground: string[],
 *   heights: (number | null)[][], props: { min: Point, max: Point, hurts: boolean }[] }} Level
 *
 * @typedef {{ time: number, phase_ms: number[], longest_tick_ms: number,
 *   received_bytes_per_second: number, sent_bytes_per_second: number }} Sample
 * @typedef {{ phases: string[], samples: Sample[] }} Timings
 *
 * @typedef {{ file: string, line: number, text: string, traceback: string[], count: number }} ScriptMessage
 * @typedef {{ ticks: number, scripts: Record<string, { calls: number, ms: number, most_ms: number }>,
 *   errors: ScriptMessage[], prints: ScriptMessage[] }} Scripts
 *
 * @typedef {{ id: number, tick: number, kind: string,
 *   fields: Record<string, string | number | boolean | string[] | null> }} RoomEvent
 * @typedef {{ events: RoomEvent[], next: number, lost: number }} EventPage
 *
 * @typedef {{ effect: string, kind: string, amount: number, stacks: number }} Modifier
 * @typedef {{ name: string, base: number, value: number, maximum: number | null,
 *   modifiers: Modifier[] }} Attribute
 * @typedef {{ name: string, owner: number | null, pawn: number | null, life: number,
 *   alive: boolean, class: string, team: string | null, position: Point, states: string[],
 *   tags: string[], attributes: Attribute[],
 *   effects: { name: string, stacks: number, seconds_left: number | null }[],
 *   abilities: { name: string, charges: number, cooldown_left: number }[],
 *   under_way: { ability: string, stage: string, seconds_left: number }[],
 *   weapons: { name: string, in_hand: boolean, magazine: number | null, reserve: number }[],
 *   recent: { seconds_ago: number, event: string }[],
 *   intention: { goal: string, plan: string[] } | null }} Inspection
 *
 * @typedef {{ severity: string, file: string, line: number, column: number, excerpt: string,
 *   message: string, hint: string | null }} Diagnostic
 * @typedef {{ status: string, error?: string, diagnostics: Diagnostic[] }} Reload
 *
 * @typedef {<T>(path: string, body?: object) => Promise<T>} Call With a body it posts.
 */

const PATIENCE_MS = 6000;

/** The server answered, and said no. */
export class Refused extends Error {
  /**
   * @param {number} status
   * @param {Partial<Reload>} body
   */
  constructor(status, body) {
    super(body.error ?? `the server answered ${String(status)}`);
    this.status = status;
    this.diagnostics = body.diagnostics ?? [];
  }
}

/**
 * Paths are relative, so the page works behind a proxy under any path.
 * @param {string} token
 * @param {AbortSignal} signal
 * @param {string} base
 * @returns {Call}
 */
export function caller(token, signal, base) {
  /**
   * @template T
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<T>}
   */
  async function call(path, body) {
    const response = await fetch(base + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: body ? JSON.stringify(body) : null,
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    });
    /** @type {unknown} */
    const answer = response.ok ? await response.json() : await response.json().catch(() => ({}));
    if (!response.ok) throw new Refused(response.status, /** @type {Partial<Reload>} */ (answer));
    return /** @type {T} */ (answer);
  }
  return call;
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refused ? error.message : "the server cannot be reached";
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
