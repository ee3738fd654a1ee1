import type { Reel } from "@gavel/client";
import { FedRoom } from "@gavel/client/viewer";

import { explain } from "../problem";
import { type Cue, fetchCues, fetchOpening } from "./scenes";

/** After a longer frame, such as a hidden tab's, the match goes on from where it was. */
const MAX_FRAME_MS = 500;

/** Feeds a room a recorded match. The room's clock is the match's, so it knows of no pause or speed. */
export class Playback {
  readonly room = new FedRoom();
  /** These two are in ticks. */
  readonly length: number;
  position = 0;
  speed = 1;
  isPaused = false;
  private scene = 0;
  /** The rest of the scene. None while one is loading. */
  private cues: Cue[] | undefined;
  private upcoming: Promise<Cue[]> | undefined;
  /** Only the latest is acted on. */
  private requests = 0;
  private advancedAt = performance.now();
  /** Why a scene could not be loaded. The next frame throws it. */
  private failure: Error | undefined;

  constructor(readonly reel: Reel) {
    this.length = reel.scenes.at(-1)?.end ?? 0;
    this.seek(0);
  }

  get pace(): number {
    return this.isPaused || this.position === this.length ? 0 : this.speed;
  }

  seek(position: number): void {
    this.position = Math.min(Math.max(position, 0), this.length);
    this.enter(this.reel.scenes.findLastIndex((it) => it.start <= this.position), true);
  }

  /** Once a frame. */
  advance(): void {
    if (this.failure) throw this.failure;
    const elapsed = Math.min(performance.now() - this.advancedAt, MAX_FRAME_MS);
    this.advancedAt = performance.now();
    if (!this.cues) return;
    const { end = 0 } = this.reel.scenes[this.scene] ?? {};
    this.position = Math.min(this.position + (elapsed * this.pace * this.reel.tick_rate) / 1000, end);
    this.feed(this.cues);
    const next = this.reel.scenes[this.scene + 1];
    if (next && this.position === end) this.enter(this.scene + 1, !next.continues);
  }

  private enter(scene: number, afresh: boolean): void {
    const request = ++this.requests;
    const { scenes } = this.reel;
    const begin = (opening: Uint8Array | undefined, cues: Cue[]) => {
      if (opening) {
        this.room.restart();
        this.room.feed(this.clockAt(scenes[scene]?.start ?? 0), opening);
        // There must be something to draw, also while it is paused.
        this.position = Math.max(this.position, cues.find((it) => it.datagram.length > 0)?.at ?? 0);
        this.feed(cues);
        this.room.skipEvents();
      }
      this.scene = scene;
      this.cues = cues;
      this.upcoming = scenes[scene + 1]?.continues ? fetchCues(scene + 1) : undefined;
      // Its failure is told when it is needed.
      this.upcoming?.catch(() => undefined);
    };
    this.cues = undefined;
    const cues = (afresh ? undefined : this.upcoming) ?? fetchCues(scene);
    Promise.all([afresh ? fetchOpening(scene) : undefined, cues])
      .then((loaded) => request === this.requests && begin(...loaded))
      .catch((error: unknown) => request === this.requests && (this.failure = explain(error)));
  }

  private feed(cues: Cue[]): void {
    const due = cues.findLastIndex((it) => it.at <= this.position) + 1;
    for (const { at, stream, datagram } of cues.splice(0, due)) this.room.feed(this.clockAt(at), stream, datagram);
    this.room.advance(this.clockAt(this.position));
  }

  private clockAt(ticks: number): number {
    return (ticks * 1000) / this.reel.tick_rate;
  }
}
