import { Quaternion, Vector3 } from "three";
import type { CueKind } from "@gavel/client";
import type { Point } from "../scene/palette";
import { type Layer, noteOf, RECIPES, type SoundName, struck } from "./recipes";

/** Past these, a new sound is not played. */
const MAX_VOICES = 24;
const MAX_HUMS = 6;
const VOLUME = 0.45;
const CUE_RANGE = 30;
const GESTURES = ["pointerdown", "keydown"];

type SoundCue = Extract<CueKind, { kind: "sound" }>;

interface Output {
  context: AudioContext;
  master: GainNode;
  noise: AudioBuffer;
}

interface Channel {
  gain: GainNode;
  pan: StereoPannerNode;
}

/** Synthesises sounds, and places them around the listener. It is silent until the first click or key. */
export class Mixer {
  muted = false;
  private output: Output | undefined;
  private voices = 0;
  private readonly hums = new Map<string, Channel & { source: OscillatorNode; wanted: boolean }>();
  private readonly ear = new Vector3();
  private readonly toHead = new Quaternion();
  private readonly listening = new AbortController();

  constructor() {
    const { signal } = this.listening;
    for (const gesture of GESTURES) addEventListener(gesture, () => this.wake(), { signal, capture: true });
    // No frames are drawn in a hidden tab, so nothing else would stop them.
    document.addEventListener("visibilitychange", () => this.endFrame(), { signal });
  }

  listenFrom(ear: Vector3, facing: Quaternion): void {
    this.ear.copy(ear);
    this.toHead.copy(facing).invert();
  }

  /** With no place, it is the listener's own. */
  play(name: SoundName, at: Point | null): void {
    const { layers, range } = RECIPES[name];
    this.sound(layers, at, range, 1, 0.95 + Math.random() * 0.1);
  }

  playCue({ name, pitch, volume, length, range }: SoundCue, at: Point): void {
    this.sound(struck(noteOf(name, pitch), Math.min(Math.max(length ?? 0.9, 0.05), 5)), at, range ?? CUE_RANGE, volume, 1);
  }

  /** A lasting sound, which stops on the first frame that does not ask for it. */
  hum(key: string, { name, pitch, volume, range }: SoundCue, at: Point, level: number): void {
    const { loudness, side } = this.placed(at, range ?? CUE_RANGE);
    if (!this.output || loudness === 0) return;
    const { context } = this.output;
    let hum = this.hums.get(key);
    if (!hum) {
      if (this.hums.size === MAX_HUMS) return;
      const source = new OscillatorNode(context, { type: "triangle", frequency: noteOf(name, pitch) / 3 });
      this.hums.set(key, (hum = { ...channel(this.output, 0, side), source, wanted: true }));
      source.connect(hum.gain);
      source.start();
    }
    hum.wanted = true;
    hum.gain.gain.setTargetAtTime(loudness * level * Math.min(volume, 2) * 0.2, context.currentTime, 0.05);
    hum.pan.pan.setTargetAtTime(side, context.currentTime, 0.05);
  }

  endFrame(): void {
    for (const [key, hum] of this.hums) {
      if (!hum.wanted) {
        hum.source.stop();
        hum.pan.disconnect();
        this.hums.delete(key);
      }
      hum.wanted = false;
    }
  }

  dispose(): void {
    this.listening.abort();
    void this.output?.context.close();
    this.output = undefined;
  }

  private wake(): void {
    if (this.output) return void this.output.context.resume();
    const context = new AudioContext();
    const master = new GainNode(context, { gain: VOLUME });
    master.connect(new DynamicsCompressorNode(context)).connect(context.destination);
    const noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
    noise.copyToChannel(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1), 0);
    this.output = { context, master, noise };
  }

  private placed(at: Point | null, range: number): { loudness: number; side: number } {
    if (this.muted || !at) return { loudness: this.muted ? 0 : 0.8, side: 0 };
    const way = new Vector3(...at).sub(this.ear).applyQuaternion(this.toHead);
    const distance = way.length();
    return { loudness: Math.max(0, 1 - distance / range) / (1 + distance * 0.08), side: (0.85 * way.x) / Math.max(distance, 2) };
  }

  private sound(layers: Layer[], at: Point | null, range: number, volume: number, pitch: number): void {
    const { loudness, side } = this.placed(at, range);
    // A few voices are kept for the listener's own sounds.
    if (this.output?.context.state !== "running" || loudness === 0 || this.voices >= MAX_VOICES - (at ? 4 : 0)) return;
    const { context, noise } = this.output;
    const { gain, pan } = channel(this.output, loudness * Math.min(volume, 2), side);
    let left = layers.length;
    this.voices++;
    for (const [wave, from, to, length, peak, delay = 0] of layers) {
      const start = context.currentTime + delay;
      const envelope = new GainNode(context, { gain: 0 });
      envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(peak, start + 0.005);
      envelope.gain.exponentialRampToValueAtTime(0.002, start + length);
      const voice = wave === "noise" ? new BiquadFilterNode(context, { type: "bandpass", Q: 0.6 }) : new OscillatorNode(context, { type: wave });
      const source = voice instanceof OscillatorNode ? voice : new AudioBufferSourceNode(context, { buffer: noise, loop: true });
      if (source !== voice) source.connect(voice);
      voice.frequency.setValueAtTime(from * pitch, start).exponentialRampToValueAtTime(to * pitch, start + length);
      voice.connect(envelope).connect(gain);
      source.onended = () => {
        if (--left > 0) return;
        pan.disconnect();
        this.voices--;
      };
      source.start(start);
      source.stop(start + length);
    }
  }
}

function channel({ context, master }: Output, loudness: number, side: number): Channel {
  const gain = new GainNode(context, { gain: loudness });
  const pan = new StereoPannerNode(context, { pan: side });
  gain.connect(pan).connect(master);
  return { gain, pan };
}
