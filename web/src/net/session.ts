import { Client, type Closed, type Step } from "#wasm";

import { Problem } from "../problem";
import { fetchInfo } from "./info";
import { keptLevels } from "./levels";
import { Link } from "./link";

/** Without a frame for this long, commands are made anyway: the tab is hidden, or drawing is slow. */
const MAX_STEP_MS = 40;
const HEARTBEAT_MS = 50;

/** How a player joins. */
export interface Entry {
  name: string;
  class: string | undefined;
  spectator: boolean;
}

/** One connection, and the client core that is on it. */
export class Session {
  /** Resolves when the player leaves. Rejects with a `Problem`, or with a fault of the client's. */
  readonly ended: Promise<void>;
  private end: (error?: Error) => void = () => {};
  private isOpen = true;
  private advancedAt = 0;
  private heardAt = performance.now();

  private constructor(
    private readonly link: Link,
    private readonly client: Client,
  ) {
    const heartbeat = setInterval(() => this.use(() => this.keepUp()), HEARTBEAT_MS);
    this.ended = new Promise((resolve, reject) => {
      this.end = (error) => {
        this.isOpen = false;
        clearInterval(heartbeat);
        link.close();
        // The core may be in use further up the stack. After a panic it cannot be freed at all.
        if (!error || error instanceof Problem) queueMicrotask(() => client.free());
        if (error) reject(error);
        else resolve();
      };
    });
    // A hidden tab's timers all but stop, while what arrives still wakes it.
    const receive = (handle: (now: number) => void) =>
      this.use(() => {
        this.heardAt = performance.now();
        handle(this.heardAt);
        this.keepUp();
      });
    link.listen({
      datagram: (bytes) => receive((now) => client.handleDatagram(bytes, now)),
      stream: (bytes) => receive((now) => client.handleStream(bytes, now)),
      closed: (code, detail) => receive(() => client.handleClose(code, detail)),
    });
    this.use(() => this.flush());
  }

  static async open({ name, class: role, spectator }: Entry): Promise<Session> {
    const [info, { bytes, lengths }] = await Promise.all([fetchInfo(), keptLevels()]);
    const link = await Link.open(info);
    return new Session(link, new Client(name, role, spectator, bytes, lengths));
  }

  /** Runs `job` unless the session has ended. If it throws, that ends the session. */
  use<T>(job: (client: Client) => T): T | undefined {
    try {
      return this.isOpen ? job(this.client) : undefined;
    } catch (error) {
      this.end(error instanceof Error ? error : new Error(String(error)));
      return undefined;
    }
  }

  /** One of the core's views. The session must be open. */
  read<View>(json: (client: Client) => string): View {
    return JSON.parse(json(this.client)) as View;
  }

  /** Sends the commands that are due, and gives what to draw, if there is anything yet. */
  step(): Step | undefined {
    return this.use((client) => {
      this.advance();
      this.flush();
      return client.hasView() ? (JSON.parse(client.draw()) as Step) : undefined;
    });
  }

  silenceMs(): number {
    return performance.now() - this.heardAt;
  }

  leave(): void {
    if (this.isOpen) this.end();
  }

  private advance(): void {
    this.advancedAt = performance.now();
    this.client.advance(this.advancedAt);
    if (document.hidden) this.client.skipEvents();
  }

  private keepUp(): void {
    if (performance.now() - this.advancedAt > MAX_STEP_MS) this.advance();
    this.flush();
  }

  private flush(): void {
    const { client, link } = this;
    const ending = client.closed();
    if (ending !== undefined) {
      const { code, detail, text, transient } = JSON.parse(ending) as Closed;
      link.close(code, detail);
      const title = client.hasView() ? "Disconnected" : "Could not join";
      throw new Problem(title, `${text.charAt(0).toUpperCase()}${text.slice(1)}`, { transient });
    }
    for (let bytes; (bytes = client.pollStream()); ) link.sendStream(bytes);
    const datagram = client.pollDatagram(performance.now());
    if (datagram) link.sendDatagram(datagram);
  }
}
