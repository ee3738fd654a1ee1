import { CLOSE_CODES } from "../../generated/constants.js";
import type { Core } from "../../generated/gavel_web.js";
import { JoinError } from "../close.js";
import type { Guard } from "../guard.js";
import { dial } from "./dial.js";
import type { Ending, Link, Transport } from "./link.js";
import { PATIENCE_MS, sleep } from "./waiting.js";

const ATTEMPT_MS = 2500;
const HEARTBEAT_MS = 25;
/** The silence after which a connection is lost, where another would get the seat back, and otherwise. */
const SILENCE_MS = { seated: 4000, other: 15_000 };
/** A longer gap between heartbeats is a stall of this process, and is not held against the server. */
const MAX_BEAT_MS = 1000;

/** Moves one core's bytes, over as many links as it takes. */
export class Connection {
  private readonly stopping = new AbortController();
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
  private link: Link | undefined;
  private beatAt = performance.now();
  private silentMs = 0;

  /** `wake` is called for each packet and heartbeat, and with true when a link has ended. */
  constructor(
    private readonly core: Guard,
    private readonly base: URL,
    private readonly wanted: Transport | "auto",
    private readonly wake: (hasChanged: boolean) => void,
  ) {}

  get transport(): Transport | null {
    return this.link?.transport ?? null;
  }

  /** A first attempt that fails is not repeated. */
  async start(): Promise<void> {
    await this.open(PATIENCE_MS);
  }

  stop(): void {
    this.stopping.abort();
    clearInterval(this.heartbeat);
    this.closeLink();
  }

  /** Sends what the core has to send. */
  flush(): void {
    const { link } = this;
    if (!link) return;
    this.core.use((core) => {
      for (let bytes; (bytes = core.pollStream()); ) link.sendStream(bytes);
      const datagram = core.pollDatagram(performance.now());
      if (datagram) link.sendDatagram(datagram);
    });
  }

  private async open(patienceMs: number): Promise<void> {
    const link = await dial(this.base, this.wanted, patienceMs, this.stopping.signal);
    if (this.stopping.signal.aborted) return link.close(CLOSE_CODES.connection_lost);
    [this.link, this.silentMs] = [link, 0];
    const receive = (handle: (core: Core, now: number) => void): void => {
      if (link !== this.link) return;
      this.silentMs = 0;
      this.core.use((core) => handle(core, performance.now()));
      // The core closes by itself on what it cannot read.
      if (this.core.use((core) => core.closeCode()) !== undefined) return this.lose({ detail: "" });
      this.wake(false);
      this.flush();
    };
    link.listen({
      datagram: (bytes) => receive((core, now) => core.handleDatagram(bytes, now)),
      stream: (bytes) => receive((core, now) => core.handleStream(bytes, now)),
    });
    void link.ended.then((ending) => link === this.link && this.lose(ending));
    this.flush();
  }

  private beat(): void {
    const now = performance.now();
    this.silentMs += Math.min(now - this.beatAt, MAX_BEAT_MS);
    this.beatAt = now;
    const limit = this.core.use((core) => core.isSeated()) ? SILENCE_MS.seated : SILENCE_MS.other;
    if (this.link && this.silentMs > limit) return this.lose({ detail: "the server stopped answering" });
    this.wake(false);
    this.flush();
  }

  /** The core is closed only within this call, unless that is for good. */
  private lose({ code, detail }: Ending): void {
    if (this.stopping.signal.aborted) return;
    this.core.use((core) => core.handleClose(code, detail));
    this.closeLink();
    const waitMs = this.core.use((core) => core.retry(performance.now(), Math.random()));
    if (waitMs !== undefined) void this.resume(waitMs);
    this.wake(true);
  }

  private async resume(waitMs: number): Promise<void> {
    await sleep(waitMs, this.stopping.signal);
    await this.open(ATTEMPT_MS).catch((error: unknown) => {
      if (!(error instanceof JoinError)) throw error;
      this.lose({ code: error.reason === "version_mismatch" ? CLOSE_CODES.version_mismatch : undefined, detail: error.detail });
    });
  }

  private closeLink(): void {
    this.link?.close(this.core.use((core) => core.closeCode()) ?? CLOSE_CODES.connection_lost);
    this.link = undefined;
  }
}
