import { clock, el } from "../dom";
import { button } from "../ui/widgets";
import type { Playback } from "./playback";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const REFRESH_MS = 100;
const SKIP_SECONDS = 5;

/** Pause, speed and seek. */
export class ReplayBar {
  private readonly toggle = button("", () => this.togglePause(), "is-primary");
  private readonly slider = Object.assign(el("input"), { type: "range", ariaLabel: "Position" });
  private readonly clock = el("span", "replay-clock");
  private readonly speed = Object.assign(el("select", "page-button"), { ariaLabel: "Speed" });
  private readonly root = el("div", "replay-bar", this.toggle, this.slider, this.clock, this.speed);
  private readonly refresh = setInterval(() => this.draw(), REFRESH_MS);
  private readonly listening = new AbortController();

  constructor(private readonly playback: Playback) {
    const { slider, speed } = this;
    slider.max = String(playback.length);
    slider.addEventListener("input", () => playback.seek(slider.valueAsNumber));
    speed.append(...SPEEDS.map((it) => new Option(`${it}×`, String(it), it === 1, it === 1)));
    speed.addEventListener("change", () => (playback.speed = Number(speed.value)));
    addEventListener("keydown", (event) => this.keyDown(event), { capture: true, signal: this.listening.signal });
    document.body.append(this.root);
    this.draw();
  }

  dispose(): void {
    clearInterval(this.refresh);
    this.listening.abort();
    this.root.remove();
  }

  private keyDown(event: KeyboardEvent): void {
    const { playback } = this;
    if (event.target instanceof HTMLInputElement && event.target.type === "text") return;
    const skip = SKIP_SECONDS * playback.reel.tick_rate;
    if (event.code === "Space") this.togglePause();
    else if (event.code === "Comma") playback.seek(playback.position - skip);
    else if (event.code === "Period") playback.seek(playback.position + skip);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  private togglePause(): void {
    const { playback } = this;
    playback.isPaused = playback.pace > 0;
    if (playback.position === playback.length) playback.seek(0);
    this.draw();
  }

  private draw(): void {
    const { position, length, pace, reel } = this.playback;
    this.toggle.textContent = pace > 0 ? "Pause" : "Play";
    this.slider.valueAsNumber = position;
    this.clock.textContent = [position, length].map((it) => clock(Math.floor(it / reel.tick_rate))).join(" / ");
  }
}
