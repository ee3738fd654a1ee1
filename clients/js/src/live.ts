import { JoinError } from "./close.js";
import type { Guard } from "./guard.js";
import type { JoinOptions } from "./join.js";
import { Connection } from "./net/connection.js";
import { keepLevel } from "./net/levels.js";
import type { Transport } from "./net/link.js";
import { Room } from "./room.js";
import type { Frame } from "./world.js";

/** Without a frame for this long, commands are made anyway: the tab is hidden, or drawing is slow. */
const MAX_STEP_MS = 40;
/** Without one for this long, events and answers are given anyway. */
const MAX_UPDATE_MS = 500;
/** Where there are no animation frames. */
const FRAME_MS = 16;

/** A room on a server. It keeps the core in step with the clock, whether or not the game draws. */
export class LiveRoom extends Room {
  private connection: Connection | undefined;
  private advancedAt = 0;
  private updatedAt = 0;
  private keptLevel = "";

  constructor(
    core: Guard,
    readonly secret: string,
  ) {
    super(core);
  }

  get transport(): Transport | null {
    return this.connection?.transport ?? null;
  }

  /** Resolves with the first frame. */
  async connect(base: URL, { transport = "auto", autoUpdate = true, signal }: JoinOptions): Promise<void> {
    const connection = (this.connection = new Connection(this.core, base, transport, (hasChanged) => this.keepUp(hasChanged)));
    const leave = (): void => this.leave();
    this.on("game", ({ level }) => this.keep(level.hash));
    const joined = new Promise<void>((resolve, reject) => {
      this.on("game", () => resolve());
      this.on("close", ({ reason, detail }) => {
        connection.stop();
        reject(new JoinError(reason, detail));
      });
    });
    signal?.addEventListener("abort", leave);
    if (signal?.aborted) leave();
    try {
      await Promise.all([joined, connection.start()]);
    } catch (error) {
      leave();
      throw error;
    } finally {
      signal?.removeEventListener("abort", leave);
    }
    if (autoUpdate) this.animate();
  }

  override update(): Frame | undefined {
    const frame = super.update();
    // The time that listeners took to draw is no sign that the game has stopped drawing.
    this.updatedAt = this.now();
    return frame;
  }

  protected now(): number {
    return performance.now();
  }

  protected override refresh(): boolean {
    this.advancedAt = this.updatedAt = this.now();
    return super.refresh();
  }

  protected override flush(): void {
    this.connection?.flush();
  }

  /** A hidden tab's timers all but stop, while each packet that arrives still calls this. */
  private keepUp(hasChanged: boolean): void {
    const now = this.now();
    const isJoining = this.status === "connecting";
    if (hasChanged || isJoining || now - this.updatedAt > MAX_UPDATE_MS) {
      this.refresh();
    } else if (now - this.advancedAt > MAX_STEP_MS) {
      this.advancedAt = now;
      this.core.use((core) => core.advance(now));
    }
  }

  private animate(): void {
    if (typeof requestAnimationFrame === "undefined") {
      const timer = setInterval(() => this.update(), FRAME_MS);
      this.on("close", () => clearInterval(timer));
      return;
    }
    const draw = (): void => {
      if (this.status === "closed") return;
      requestAnimationFrame(draw);
      this.update();
    };
    requestAnimationFrame(draw);
  }

  private keep(hash: string): void {
    const bytes = hash === this.keptLevel ? undefined : this.core.use((core) => core.levelBytes());
    this.keptLevel = hash;
    if (bytes) void keepLevel(hash, bytes);
  }
}
