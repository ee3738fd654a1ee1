/** A plot over time, of bands that are stacked or laid over each other. */

import { find, freshPen, make, part, swatch } from "./dom.js";
import { clock } from "./format.js";

/** @typedef {{ name: string, colour: string, values: number[] }} Series */

const MARGIN = { left: 62, right: 18, top: 12, bottom: 20 };
const MIN_SECONDS = 30;

/**
 * @param {string} id The canvas's. Its legend shows the latest values.
 * @param {number[]} times In seconds.
 * @param {Series[]} series
 * @param {{ isStacked: boolean, format: (value: number) => string }} style
 */
export function plot(id, times, series, { isStacked, format }) {
  const { pen, width, height } = freshPen(find(id, HTMLCanvasElement));
  let below = times.map(() => 0);
  const bands = series.map(({ colour, values }) => {
    const tops = values.map((value, at) => value + (below[at] ?? 0));
    if (isStacked) below = tops;
    return { colour, tops };
  });
  const highest = Math.max(...bands.flatMap(({ tops }) => tops), 0) || 3;
  const step = roundStep(highest / 4);
  const steps = Math.ceil(highest / step);
  const now = times.at(-1) ?? 0;
  const span = Math.max(now - (times[0] ?? 0), MIN_SECONDS);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (/** @type {number} */ time) => right - ((now - time) / span) * (right - MARGIN.left);
  const y = (/** @type {number} */ value) => bottom - (value / step / steps) * (bottom - MARGIN.top);

  pen.textAlign = "right";
  for (let line = 0; line <= steps; line++) {
    pen.fillStyle = "#252d3f";
    pen.fillRect(MARGIN.left, Math.round(y(line * step)), right - MARGIN.left, 1);
    pen.fillStyle = "#8d98ad";
    pen.fillText(line ? format(line * step) : "0", MARGIN.left - 6, y(line * step) + 4);
  }
  pen.textAlign = "center";
  for (let ago = 0; ago <= span; ago += span > 150 ? 60 : span > 60 ? 30 : 10) {
    pen.fillText(ago ? `−${clock(ago)}` : "now", x(now - ago), height - 5);
  }

  // The top of a stack is drawn first, and each lower band over it.
  for (const { colour, tops } of bands.reverse()) {
    pen.beginPath();
    times.forEach((time, at) => {
      pen.lineTo(x(time), y(tops[at] ?? 0));
    });
    pen.strokeStyle = colour;
    pen.lineWidth = 1.5;
    if (!isStacked) pen.stroke();
    pen.lineTo(right, bottom);
    pen.lineTo(x(times[0] ?? now), bottom);
    pen.fillStyle = isStacked ? colour : `${colour}28`;
    pen.fill();
  }

  const entries = series.map(({ name, colour, values }) =>
    make("li", "", swatch(colour), name, make("b", "", format(values.at(-1) ?? 0))),
  );
  part(`${id}-legend`).replaceChildren(...entries);
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is large enough.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
