/** The plots of tick time and bandwidth. */

/** @import { Timings } from "./api.js" */
import { part } from "./dom.js";
import { duration, perSecond } from "./format.js";
import { plot } from "./plot.js";

const PHASE_COLOURS = (
  "#4a9df0 #b07cf0 #8fd3c7 #5fd08a #e5d85c #f08a4c #c98f78 " +
  "#ef6f8e #3fa7a0 #a5b4fc #9bbf4a #f0b44c #3f6fd0 #8d98ad"
).split(" ");

/**
 * @param {Timings} timings
 * @param {number} tickRate
 */
export function showTimings({ phases, samples }, tickRate) {
  const times = samples.map(({ time }) => time);
  const byPhase = phases.map((name, index) => ({
    name,
    colour: PHASE_COLOURS[index % PHASE_COLOURS.length] ?? "",
    values: samples.map((sample) => sample.phase_ms[index] ?? 0),
  }));
  plot("tick", times, byPhase, { isStacked: true, format: duration });

  const latest = samples.at(-1);
  if (latest) {
    const mean = duration(latest.phase_ms.reduce((sum, ms) => sum + ms, 0));
    const [longest, budget] = [duration(latest.longest_tick_ms), duration(1000 / tickRate)];
    part("tick-note").textContent = `mean ${mean} · longest ${longest} · budget ${budget}`;
  }

  const directions = [
    { name: "sent", colour: "#f0b44c", values: samples.map((it) => it.sent_bytes_per_second) },
    { name: "received", colour: "#4a9df0", values: samples.map((it) => it.received_bytes_per_second) },
  ];
  plot("bandwidth", times, directions, { isStacked: false, format: perSecond });
}
