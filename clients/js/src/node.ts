// The entry point for Node, which cannot fetch a file, and before version 22 has no WebSocket.
import { readFile } from "node:fs/promises";

import NodeSocket from "ws";

import { platform } from "./platform.js";

export * from "./index.js";

/** A server that never answers a close would otherwise keep the process alive for half a minute. */
const LINGER_MS = 1000;

class Socket extends NodeSocket {
  override close(): void {
    super.close();
    setTimeout(() => this.terminate(), LINGER_MS).unref();
  }
}

platform.wasm = () => readFile(new URL("./gavel.wasm", import.meta.url));
platform.webSocket = (url) => new Socket(url, { perMessageDeflate: false }) as unknown as WebSocket;
