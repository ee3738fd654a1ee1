import type { Info } from "./info.js";
import type { Ending, Link } from "./link.js";
import { unlessAborted } from "./waiting.js";

/** A newer datagram repeats all that an older one held, so few wait, and not for long. */
const MAX_OUTGOING = 4;
const MAX_INCOMING = 32;
const MAX_AGE_MS = 250;

type Duplex = ReadableWritablePair<Uint8Array, Uint8Array>;

export function hasWebTransport(): boolean {
  return typeof WebTransport !== "undefined" && globalThis.isSecureContext;
}

export async function openWebTransport(host: string, info: Info, signal: AbortSignal): Promise<Link> {
  const value = Uint8Array.from(info.cert_sha256.match(/../g) ?? [], (it) => parseInt(it, 16));
  const session = new WebTransport(`https://${host}:${info.quic_port}/play`, {
    congestionControl: "low-latency",
    ...(info.pin && { serverCertificateHashes: [{ algorithm: "sha-256", value }] }),
  });
  const ended = session.closed.then<Ending, Ending>(
    ({ closeCode, reason }) => ({ code: closeCode, detail: reason ?? "" }),
    () => ({ detail: "" }),
  );
  const close = (closeCode?: number): void => {
    try {
      // With no words, the server would take it for the browser's own close, and keep the seat.
      session.close({ closeCode, reason: "closed by the game" });
    } catch {
      // Firefox throws if the session is still connecting.
    }
  };
  const opening = session.ready.then(() => session.createBidirectionalStream());
  const duplex: Duplex = await unlessAborted(opening, signal, () => {
    close();
    session.ready.then(() => close(), ignore);
  });

  // The standard has renamed these, and browsers have one name or the other.
  const datagrams = Object.assign(session.datagrams, {
    outgoingHighWaterMark: MAX_OUTGOING,
    outgoingMaxBufferedDatagrams: MAX_OUTGOING,
    incomingHighWaterMark: MAX_INCOMING,
    incomingMaxBufferedDatagrams: MAX_INCOMING,
    outgoingMaxAge: MAX_AGE_MS,
    incomingMaxAge: MAX_AGE_MS,
  }) as Duplex & { createWritable?(): Duplex["writable"] };
  const datagramWriter = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const streamWriter = duplex.writable.getWriter();
  return {
    transport: "quic",
    ended,
    close,
    listen(receiver) {
      void readAll(datagrams.readable, (bytes) => receiver.datagram(bytes));
      void readAll(duplex.readable, (bytes) => receiver.stream(bytes));
    },
    sendDatagram(bytes) {
      if ((datagramWriter.desiredSize ?? 0) > 0) datagramWriter.write(bytes).catch(ignore);
    },
    sendStream(bytes) {
      streamWriter.write(bytes).catch(ignore);
    },
  };
}

/** A read or a write fails only as the session ends, and `ended` tells why. */
function ignore(): undefined {}

async function readAll(source: ReadableStream<Uint8Array>, take: (bytes: Uint8Array) => void): Promise<void> {
  const reader = source.getReader();
  for (;;) {
    const bytes = (await reader.read().catch(ignore))?.value;
    if (!bytes) return;
    take(bytes);
  }
}
