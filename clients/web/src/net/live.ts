import { Client, type Closed, type Entry } from "#wasm";

import { fetchInfo } from "./info";
import { keptLevels } from "./levels";
import { Link } from "./link";
import { Session } from "./session";

/** Without a frame for this long, commands are made anyway: the tab is hidden, or drawing is slow. */
const MAX_STEP_MS = 40;
const HEARTBEAT_MS = 50;
/** Silence is counted in heartbeats, so that a stall of this page is not held against the server. */
const BEATS_UNTIL_WAITING = 20;
const BEATS_UNTIL_LOST = 80;

/** One connection to a server. */
export class LiveSession extends Session {
  readonly pace = 1;
  private readonly heartbeat = setInterval(() => this.use((client) => this.beat(client)), HEARTBEAT_MS);
  private advancedAt = 0;
  private silentBeats = 0;

  private constructor(
    private readonly link: Link,
    client: Client,
  ) {
    super(client);
    // A hidden tab's timers all but stop, while what arrives still wakes it.
    const receive = (handle: (now: number) => void) =>
      this.use(() => {
        this.silentBeats = 0;
        handle(performance.now());
        this.keepUp(client);
      });
    link.listen({
      datagram: (bytes) => receive((now) => client.handleDatagram(bytes, now)),
      stream: (bytes) => receive((now) => client.handleStream(bytes, now)),
      closed: (code, detail) => receive(() => client.handleClose(code, detail)),
    });
    this.use(() => this.flush(client));
  }

  static async open(entry: Entry): Promise<LiveSession> {
    const [info, { bytes, lengths }] = await Promise.all([fetchInfo(null), keptLevels()]);
    const link = await Link.open(info);
    return new LiveSession(link, new Client(JSON.stringify(entry), bytes, lengths));
  }

  isWaiting(): boolean {
    return this.silentBeats > BEATS_UNTIL_WAITING;
  }

  protected advance(client: Client): void {
    this.advancedAt = performance.now();
    client.advance(this.advancedAt);
    if (document.hidden) client.skipEvents();
    this.flush(client);
  }

  protected release(closed?: Closed): void {
    clearInterval(this.heartbeat);
    this.link.close(closed?.code, closed?.detail);
  }

  private beat(client: Client): void {
    if (++this.silentBeats > BEATS_UNTIL_LOST && client.hasView() && client.roomToResume()) {
      client.handleClose(undefined, "the server stopped answering");
    }
    this.keepUp(client);
  }

  private keepUp(client: Client): void {
    if (performance.now() - this.advancedAt > MAX_STEP_MS) this.advance(client);
    else this.flush(client);
  }

  private flush(client: Client): void {
    if (this.endIfClosed(client)) return;
    for (let bytes; (bytes = client.pollStream()); ) this.link.sendStream(bytes);
    const datagram = client.pollDatagram(performance.now());
    if (datagram) this.link.sendDatagram(datagram);
  }
}
