/** What each script costs, and the newest errors and prints. */

/** @import { ScriptMessage, Scripts } from "./api.js" */

import { make, part } from "./dom.js";

/**
 * @param {Scripts} now
 * @param {Scripts | undefined} before The answer before, since which the costs are averaged.
 */
export function showScripts(now, before) {
  const files = Object.entries(now.scripts);
  part("scripts-panel").hidden = files.length === 0;
  const ticks = Math.max(1, now.ticks - (before?.ticks ?? 0));
  const rows = files.map(([file, { ms, most_ms: most, calls }]) => {
    const perTick = Math.max(0, ms - (before?.scripts[file]?.ms ?? 0)) / ticks;
    const cells = [file, perTick.toFixed(3), most.toFixed(3), String(calls)];
    return make("tr", "", ...cells.map((text) => make("td", "", text)));
  });
  part("scripts").replaceChildren(...rows);
  // Left alone while it is the same, so that its text can be selected.
  if (before && JSON.stringify([now.errors, now.prints]) === JSON.stringify([before.errors, before.prints])) return;
  const errors = now.errors.map((it) => line(it, "script-error"));
  part("script-messages").replaceChildren(...errors.reverse(), ...now.prints.map((it) => line(it, "")).reverse());
}

/**
 * @param {ScriptMessage} message
 * @param {string} className
 */
function line({ file, line, text, traceback, count }, className) {
  const head = `${file}:${String(line)}: ${text}${count > 1 ? ` (${String(count)} times)` : ""}`;
  return make("li", className, [head, ...traceback].join("\n    at "));
}
