import { CLOSE_CODES } from "../../generated/constants.js";
import { JoinError, messageOf } from "../close.js";
import { hostsFor } from "./hosts.js";
import { fetchInfo } from "./info.js";
import type { Link, Transport } from "./link.js";
import { sleep, within } from "./waiting.js";
import { openWebSocket } from "./websocket.js";
import { hasWebTransport, openWebTransport } from "./webtransport.js";

/** A handshake takes two round trips, so this is enough for a long one that loses a packet. */
const QUIC_HEAD_START_MS = 1000;
const HOST_HEAD_START_MS = 250;

type Attempt = (signal: AbortSignal) => Promise<Link>;

/** Makes one connection. It reads `/info` each time, since the port or the certificate may have changed. */
export async function dial(base: URL, transport: Transport | "auto", patienceMs: number, signal: AbortSignal): Promise<Link> {
  if (transport === "quic" && !hasWebTransport()) {
    throw new JoinError("setup", "WebTransport needs a browser that has it, and a page on HTTPS or localhost");
  }
  const info = await fetchInfo(base, { signal, timeoutMs: patienceMs });
  const hosts = hostsFor(base.hostname, info).map((host): Attempt => (signal) => openWebTransport(host, info, signal));
  const attempts: Attempt[] = [];
  if (transport !== "websocket" && hasWebTransport()) attempts.push((signal) => race(hosts, HOST_HEAD_START_MS, signal));
  if (transport !== "quic") attempts.push((signal) => openWebSocket(base, signal));
  try {
    return await within(patienceMs, signal, (signal) => race(attempts, QUIC_HEAD_START_MS, signal));
  } catch (error) {
    // A browser does not say why, but the server has just answered, and a refusal is prompt.
    const isSilent = error instanceof DOMException && error.name === "TimeoutError";
    throw new JoinError(isSilent ? "no_answer" : "refused", messageOf(error));
  }
}

/** The first link to open. Each attempt starts when the one before has failed or had its head start. It fails as the last did. */
async function race([first, ...rest]: Attempt[], headStartMs: number, signal: AbortSignal): Promise<Link> {
  signal.throwIfAborted();
  if (!first) throw new Error("there is no way to connect");
  const leading = first(signal);
  if (rest.length === 0) return leading;
  let hasOpened = false;
  const trailing = Promise.race([leading.then(() => (hasOpened = true), () => undefined), sleep(headStartMs, signal)]).then(() =>
    hasOpened ? leading : race(rest, headStartMs, signal),
  );
  const winner = await Promise.any([leading, trailing]).catch(() => trailing);
  for (const it of [leading, trailing]) it.then((link) => link === winner || link.close(CLOSE_CODES.connection_lost), () => undefined);
  return winner;
}
