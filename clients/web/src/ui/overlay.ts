import type { Numbers, Room, Transport } from "@gavel/client";

import type { Settings } from "../settings";
import { el } from "../dom";
import { toggle } from "./widgets";

const REFRESH_MS = 250;
/** Rates are taken over this many refreshes. */
const WINDOW = 8;

interface Sample extends Numbers {
  at: number;
  frames: number;
  transport: Transport | null;
  isLevelNew: boolean;
}

/** Each row's label, and its value from the newest sample and an older one. */
const ROWS: Record<string, (now: Sample, then: Sample) => string> = {
  Transport: ({ transport }) => (transport === null ? "–" : { quic: "WebTransport", websocket: "WebSocket" }[transport]),
  "Round trip": ({ round_trip_ms }) => (round_trip_ms === null ? "–" : `${round_trip_ms.toFixed(0)} ms`),
  Loss: (now, then) => {
    const missed = now.missed_snapshots - then.missed_snapshots;
    return `${((100 * missed) / Math.max(1, missed + now.snapshots - then.snapshots)).toFixed(1)}%`;
  },
  Down: (now, then) => `${(rate("payload_bytes", now, then) / 1000).toFixed(1)} kB/s`,
  Up: (now, then) => `${(rate("bytes_up", now, then) / 1000).toFixed(1)} kB/s`,
  Corrections: ({ corrections }) => String(corrections),
  Frames: (now, then) => `${rate("frames", now, then).toFixed(0)} fps`,
  Level: ({ isLevelNew }) => (isLevelNew ? "downloaded" : "cached"),
  Predicted: ({ predicted }) => place(predicted),
  Server: ({ confirmed }) => place(confirmed),
};

/** The state of the connection, in numbers. */
export class Overlay {
  readonly root = el("aside", "page-overlay");
  private readonly rows = Object.entries(ROWS).map(([label, read]) => {
    const value = el("span");
    value.dataset.stat = label;
    this.root.append(el("div", "page-row", el("span", "", label), value));
    return { value, read };
  });
  private samples: Sample[] = [];
  private frames = 0;
  private downloads = 0;
  private isLevelNew = false;

  constructor(
    private readonly settings: Settings,
    private readonly room: Room,
  ) {
    room.on("game", () => {
      const downloads = room.stats()?.levels_downloaded ?? 0;
      [this.isLevelNew, this.downloads] = [downloads > this.downloads, downloads];
    });
    this.root.append(toggle("Draw the server's position", settings, "showServerPosition"));
  }

  draw(at: number): void {
    this.frames++;
    this.root.hidden = !this.settings.overlay;
    if (this.root.hidden) {
      this.samples = [];
    } else if (at - (this.samples.at(-1)?.at ?? -Infinity) >= REFRESH_MS) {
      const stats = this.room.stats();
      if (!stats) return;
      const now = { ...stats, at, frames: this.frames, transport: this.room.transport, isLevelNew: this.isLevelNew };
      this.samples = [...this.samples.slice(-WINDOW), now];
      for (const row of this.rows) row.value.textContent = row.read(now, this.samples[0] ?? now);
    }
  }
}

function rate(counter: "payload_bytes" | "bytes_up" | "frames", now: Sample, then: Sample): number {
  return (1000 * (now[counter] - then[counter])) / Math.max(1, now.at - then.at);
}

function place(point: number[] | null): string {
  return point?.map((it) => it.toFixed(2)).join(" ") ?? "–";
}
