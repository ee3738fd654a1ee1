import type { Info } from "./info.js";

function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|\[?::1\]?|(.+\.)?localhost\.?)$/.test(host);
}

/**
 * Where the game may be, the likeliest first. A browser tries only a name's first address, and the
 * server, or a container's port, may be at another. Only a pinned certificate is good for those.
 */
export function hostsFor(host: string, { pin, quic_ip: ip }: Info): string[] {
  const hosts = [host];
  if (pin && isLoopback(host)) hosts.push("127.0.0.1");
  if (pin && ip && (isLoopback(host) || !isLoopback(ip))) hosts.push(ip.includes(":") ? `[${ip}]` : ip);
  return [...new Set(hosts)];
}
