import { Problem, messageOf } from "../problem";
import { hostsFor, likelyCause } from "./hosts";
import type { Info } from "./info";

const CONNECT_TIMEOUT_MS = 15_000;
/** A newer datagram repeats all that an older one held, so few wait, and not for long. */
const MAX_OUTGOING = 4;
const MAX_INCOMING = 32;
const MAX_AGE_MS = 250;

export interface Receiver {
  datagram(bytes: Uint8Array): void;
  stream(bytes: Uint8Array): void;
  /** With no code, the connection was lost. */
  closed(code: number | undefined, detail: string): void;
}

type Writer = WritableStreamDefaultWriter<Uint8Array>;
type Duplex = ReadableWritablePair<Uint8Array, Uint8Array>;

/** A WebTransport session: one stream, and datagrams. */
export class Link {
  private readonly datagrams: Writer;
  private readonly stream: Writer;

  private constructor(
    private readonly transport: WebTransport,
    private readonly duplex: Duplex,
  ) {
    // The standard has renamed these, and browsers have one name or the other.
    const datagrams = Object.assign(transport.datagrams, {
      outgoingHighWaterMark: MAX_OUTGOING,
      outgoingMaxBufferedDatagrams: MAX_OUTGOING,
      incomingHighWaterMark: MAX_INCOMING,
      incomingMaxBufferedDatagrams: MAX_INCOMING,
      outgoingMaxAge: MAX_AGE_MS,
      incomingMaxAge: MAX_AGE_MS,
    }) as Duplex & { createWritable?(): Duplex["writable"] };
    this.datagrams = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    this.stream = duplex.writable.getWriter();
  }

  static async open(info: Info): Promise<Link> {
    let [waitedMs, detail] = [Infinity, ""];
    for (const host of hostsFor(location.hostname, info)) {
      const began = performance.now();
      try {
        return await Link.openAt(host, info);
      } catch (error) {
        [waitedMs, detail] = [Math.min(waitedMs, performance.now() - began), messageOf(error)];
      }
    }
    const text = `${likelyCause(location.hostname, info, waitedMs)} (${detail})`;
    throw new Problem("Could not connect", text, { transient: true });
  }

  private static async openAt(host: string, info: Info): Promise<Link> {
    const value = Uint8Array.from(info.cert_sha256.match(/../g) ?? [], (it) => parseInt(it, 16));
    let timer: number | undefined;
    try {
      const transport = new WebTransport(`https://${host}:${info.quic_port}/play`, {
        congestionControl: "low-latency",
        ...(info.pin && { serverCertificateHashes: [{ algorithm: "sha-256", value }] }),
      });
      // A failed handshake rejects this as well as `ready`.
      transport.closed.catch(ignore);
      timer = window.setTimeout(() => transport.close(), CONNECT_TIMEOUT_MS);
      await transport.ready;
      return new Link(transport, await transport.createBidirectionalStream());
    } finally {
      clearTimeout(timer);
    }
  }

  listen(receiver: Receiver): void {
    const datagrams: Duplex = this.transport.datagrams;
    void readAll(datagrams.readable, (bytes) => receiver.datagram(bytes));
    void readAll(this.duplex.readable, (bytes) => receiver.stream(bytes));
    this.transport.closed.then(
      ({ closeCode, reason }) => receiver.closed(closeCode, reason ?? ""),
      () => receiver.closed(undefined, ""),
    );
  }

  /** Drops it if the link is behind. */
  sendDatagram(bytes: Uint8Array): void {
    if ((this.datagrams.desiredSize ?? 0) > 0) this.datagrams.write(bytes).catch(ignore);
  }

  sendStream(bytes: Uint8Array): void {
    this.stream.write(bytes).catch(ignore);
  }

  close(closeCode = 0, reason = ""): void {
    this.transport.close({ closeCode, reason });
  }
}

/** A read or a write fails only as the session ends, and `closed` tells why. */
function ignore(): undefined {}

async function readAll(
  source: ReadableStream<Uint8Array>,
  take: (bytes: Uint8Array) => void,
): Promise<void> {
  const reader = source.getReader();
  for (;;) {
    const bytes = (await reader.read().catch(ignore))?.value;
    if (!bytes) return;
    take(bytes);
  }
}
