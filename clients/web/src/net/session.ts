import type { Client, Closed, Step } from "#wasm";

import { Problem } from "../problem";

/** A client core, and whatever feeds it. */
export abstract class Session {
  /** Resolves when the player leaves. Rejects with a `Problem`, or with a fault of the client's. */
  readonly ended: Promise<void>;
  /** How fast the match runs, against the real time. */
  abstract readonly pace: number;
  private settle: (error?: Error) => void = () => {};
  private isOpen = true;

  constructor(private readonly client: Client) {
    this.ended = new Promise((resolve, reject) => {
      this.settle = (error) => (error ? reject(error) : resolve());
    });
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

  /** Brings the core up to the present, and gives what to draw, if there is anything yet. */
  step(): Step | undefined {
    return this.use((client) => {
      this.advance(client);
      return client.hasView() ? (JSON.parse(client.draw()) as Step) : undefined;
    });
  }

  leave(): void {
    this.end();
  }

  /** Whether what is drawn stands still for want of the server. */
  abstract isWaiting(): boolean;

  protected abstract advance(client: Client): void;

  /** Lets go of what feeds the core. It is called once. */
  protected abstract release(closed?: Closed): void;

  protected end(error?: Error, closed?: Closed): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.release(closed);
    // The core may be in use further up the stack. After a panic it cannot be freed at all.
    if (!error || error instanceof Problem) queueMicrotask(() => this.client.free());
    this.settle(error);
  }

  /** Ends the session if the core is closed, and says whether it is. */
  protected endIfClosed(client: Client): boolean {
    const closed = JSON.parse(client.closed() ?? "null") as Closed | null;
    if (!closed) return false;
    const { text, transient } = closed;
    const title = client.hasView() ? "Disconnected" : "Could not join";
    this.end(new Problem(title, `${text.charAt(0).toUpperCase()}${text.slice(1)}`, { transient }), closed);
    return true;
  }
}
