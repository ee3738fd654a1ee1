/** Numbers as words, and teams as colours. */

const TEAM_COLOURS = ["#ef5350", "#4a9df0", "#5fd08a", "#f0b44c", "#b07cf0", "#4fd6d0"];
const NO_TEAM = "#4a9df0";
export const ENEMY = "#ff6fa5";

/** @param {number} value */
export function short(value) {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** @param {number} bytes */
export function perSecond(bytes) {
  if (bytes >= 1e6) return `${short(bytes / 1e6)} MB/s`;
  return bytes >= 1e3 ? `${short(bytes / 1e3)} kB/s` : `${bytes.toFixed(0)} B/s`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms >= 1 ? `${short(ms)} ms` : `${(ms * 1000).toFixed(0)} µs`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${String(Math.floor(whole / 60))}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {string | null} team
 * @param {string[]} teams
 * @returns {string}
 */
export function teamColour(team, teams) {
  if (team === null || teams.length < 2) return NO_TEAM;
  return TEAM_COLOURS[teams.indexOf(team) % TEAM_COLOURS.length] ?? NO_TEAM;
}
