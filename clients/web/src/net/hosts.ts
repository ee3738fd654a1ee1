import type { Info } from "./info";

/** A refusal comes within a round trip. Browsers wait longer than this for an answer. */
const SILENCE_MS = 3000;

function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|\[?::1\]?|(.+\.)?localhost\.?)$/.test(host);
}

/**
 * Where the game may be, the likeliest first. A browser tries only a name's first address, and the
 * server, or a container's port, may be at another. Only a pinned certificate is good for those.
 */
export function hostsFor(page: string, { pin, quic_ip: ip }: Info): string[] {
  const hosts = [page];
  if (pin && isLoopback(page)) hosts.push("127.0.0.1");
  if (pin && ip && (isLoopback(page) || !isLoopback(ip))) hosts.push(ip.includes(":") ? `[${ip}]` : ip);
  return [...new Set(hosts)];
}

/** Why no connection was made. A browser does not say, so this goes by how long the quickest failure took. */
export function likelyCause(page: string, info: Info, waitedMs: number): string {
  const address = `${page}:${info.quic_port}`;
  if (!isLoopback(page) && info.quic_ip && isLoopback(info.quic_ip)) {
    return "The server takes players only from its own machine. Its operator can change that with --listen.";
  }
  if (waitedMs < SILENCE_MS) {
    return (
      `The connection to ${address}, over UDP, was refused. The server may have too many, in all or from ` +
      "your address, or be at another port, or this browser may not accept its certificate."
    );
  }
  const cause = isLoopback(page)
    ? "If the server is in a container or behind a tunnel, that must pass the UDP port on too."
    : "A firewall may be in the way, or the server's router may not pass that port on.";
  return `Nothing answered at ${address}, over UDP. ${cause}`;
}
