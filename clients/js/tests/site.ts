import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type IncomingMessage, type RequestListener, createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { extname, join } from "node:path";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";

import type { Server } from "../../web/tests/server.js";

/** The fresh project that `clients/js/test` has installed the tarball into. */
export const PROJECT = process.env.PROJECT ?? "";
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Takes what is to be done when the test ends. */
export type Defer = (job: () => unknown) => void;

async function serve(defer: Defer, answer: (request: IncomingMessage) => Promise<string | Buffer>, upgrade?: (request: IncomingMessage, socket: Duplex) => void): Promise<string> {
  const listener: RequestListener = (request, response) => {
    const type = TYPES[extname(request.url?.split("?")[0] ?? "")] ?? "text/plain";
    answer(request).then(
      (body) => response.writeHead(200, { "content-type": type, "access-control-allow-origin": "*" }).end(body),
      () => response.writeHead(404).end(),
    );
  };
  const http = createServer(listener).listen(0, "127.0.0.1");
  if (upgrade) http.on("upgrade", upgrade);
  await once(http, "listening");
  defer(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}/`;
}

/** Serves the project from an origin of its own, and does what its page posts to `test/NAME`. */
export function serveProject(defer: Defer, jobs: Record<string, (body: string) => unknown>): Promise<string> {
  return serve(defer, async (request) => {
    const { pathname } = new URL(request.url ?? "", "http://site");
    if (request.method === "GET") return readFile(join(PROJECT, pathname));
    await jobs[pathname.replace("/test/", "")]?.(await text(request));
    return "";
  });
}

/** The server behind a firewall: TCP passes, and its UDP port swallows every packet. */
export async function blockUdp(defer: Defer, server: Server): Promise<{ url: string; swallowed: () => number }> {
  const hole = createSocket("udp4").bind(0, "127.0.0.1");
  let packets = 0;
  hole.on("message", () => packets++);
  await once(hole, "listening");
  defer(() => hole.close());
  const info = async (): Promise<string> => {
    const real = (await (await fetch(`${server.url}info`)).json()) as object;
    return JSON.stringify({ ...real, quic_port: hole.address().port });
  };
  const url = await serve(defer, info, (request, socket) => {
    const onward = connect(Number(new URL(server.url).port), "127.0.0.1");
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.on("error", () => onward.destroy()).pipe(onward).on("error", () => socket.destroy()).pipe(socket);
  });
  return { url, swallowed: () => packets };
}
