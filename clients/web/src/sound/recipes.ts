/** Every sound is a few layers that each glide from one frequency to another as they die away. */

import { hashOf } from "../scene/palette";

/** For noise, the frequencies are those of a filter. Times are seconds. */
export type Layer = [
  wave: Exclude<OscillatorType, "custom"> | "noise",
  from: number, to: number, length: number, gain: number, delay?: number,
];

export interface Recipe {
  layers: Layer[];
  /** It cannot be heard from further, in metres. */
  range: number;
}

const heard = (range: number, ...layers: Layer[]): Recipe => ({ range, layers });

export const RECIPES = {
  shot: heard(70, ["noise", 3200, 500, 0.13, 0.8], ["triangle", 190, 55, 0.09, 0.5]),
  pistol: heard(70, ["noise", 4200, 400, 0.22, 0.9], ["square", 260, 60, 0.08, 0.3]),
  shotgun: heard(70, ["noise", 2000, 160, 0.38, 1.2], ["sine", 130, 38, 0.22, 0.8]),
  launcher: heard(70, ["noise", 350, 1700, 0.4, 0.7], ["sine", 110, 45, 0.2, 0.7]),
  wand: heard(40, ["sawtooth", 1100, 220, 0.16, 0.2]),
  blast: heard(110, ["noise", 1100, 60, 0.95, 1.6], ["sine", 90, 26, 0.7, 1]),
  swing: heard(18, ["noise", 400, 1900, 0.2, 0.4, 0.08]),
  reload: heard(14, ["noise", 2600, 2000, 0.04, 0.4], ["square", 420, 300, 0.04, 0.1, 0.2], ["noise", 3400, 2400, 0.05, 0.4, 0.4]),
  cast: heard(30, ["sine", 330, 880, 0.3, 0.25], ["noise", 900, 3200, 0.3, 0.15]),
  zap: heard(60, ["sawtooth", 1900, 140, 0.22, 0.18], ["noise", 5000, 900, 0.3, 0.5]),
  whoosh: heard(25, ["noise", 500, 2600, 0.3, 0.4]),
  chime: heard(35, ["sine", 784, 784, 0.5, 0.2], ["sine", 1175, 1175, 0.5, 0.15, 0.07]),
  hit: heard(1, ["triangle", 1500, 1300, 0.06, 0.3]),
  thud: heard(25, ["noise", 700, 200, 0.09, 0.5]),
  hurt: heard(1, ["sawtooth", 170, 80, 0.16, 0.25], ["noise", 600, 150, 0.12, 0.5]),
  clang: heard(30, ["triangle", 1320, 1280, 0.25, 0.25], ["square", 1970, 1900, 0.1, 0.07]),
  death: heard(40, ["sawtooth", 240, 45, 0.55, 0.22], ["noise", 500, 90, 0.25, 0.5, 0.25]),
  crash: heard(40, ["noise", 1500, 250, 0.3, 0.8], ["square", 150, 70, 0.08, 0.2, 0.06]),
  step: heard(16, ["noise", 520, 190, 0.07, 0.22]),
  jump: heard(16, ["noise", 300, 800, 0.11, 0.2]),
  land: heard(18, ["noise", 380, 100, 0.13, 0.45], ["sine", 100, 50, 0.1, 0.25]),
  pickup: heard(16, ["triangle", 660, 660, 0.09, 0.25], ["triangle", 990, 990, 0.18, 0.25, 0.07]),
  spawn: heard(1, ["sine", 262, 523, 0.35, 0.2], ["sine", 392, 784, 0.35, 0.14, 0.08]),
  click: heard(12, ["noise", 1800, 1100, 0.05, 0.35]),
  refusal: heard(1, ["square", 165, 155, 0.07, 0.1], ["square", 124, 117, 0.11, 0.1, 0.09]),
  breath: heard(10, ["noise", 650, 950, 0.6, 0.14]),
  gasp: heard(20, ["noise", 700, 2100, 0.35, 0.4]),
} satisfies Record<string, Recipe>;

export type SoundName = keyof typeof RECIPES;

/** A prop's cue names a recording. With none to play, each name gets a note of its own. */
export function noteOf(name: string, pitch: number): number {
  return 196 * 2 ** (Math.floor(hashOf(name) * 19) / 12) * pitch;
}

export function struck(note: number, length: number): Layer[] {
  return [["sine", note, note, length, 0.35], ["sine", note * 2.76, note * 2.76, length / 2, 0.12], ["noise", 900, 300, 0.07, 0.4]];
}
