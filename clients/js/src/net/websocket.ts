import { platform } from "../platform.js";
import type { Ending, Link, Receiver } from "./link.js";
import { unlessAborted } from "./waiting.js";

/** A message's first byte. */
const [DATAGRAM, STREAM, CLOSE] = [0, 1, 2];
const CODE_BYTES = 4;
/** With more than this unsent, the socket is behind. */
const MAX_BUFFERED_BYTES = 1024;
/**
 * The system's own buffer hides a stalled path, but then nothing arrives either. After so long a
 * silence, one datagram goes in each such period.
 */
const STALL_MS = 250;

export async function openWebSocket(base: URL, signal: AbortSignal): Promise<Link> {
  const url = new URL("play", base).href.replace(/^http/, "ws");
  const socket = platform.webSocket(url);
  socket.binaryType = "arraybuffer";
  let receiver: Receiver | undefined;
  let [heardAt, sentAt] = [0, 0];

  const ended = new Promise<Ending>((resolve) => {
    socket.addEventListener("close", () => resolve({ detail: "" }));
    socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data === "string") return;
      heardAt = performance.now();
      const message = new Uint8Array(data);
      const body = message.subarray(1);
      if (message[0] === DATAGRAM) receiver?.datagram(body);
      else if (message[0] === STREAM) receiver?.stream(body);
      else if (message[0] === CLOSE && body.length >= CODE_BYTES) {
        resolve({ code: new DataView(data).getUint32(1, true), detail: new TextDecoder().decode(body.subarray(CODE_BYTES)) });
      }
    });
  });
  const opening = new Promise((resolve, reject) => {
    socket.addEventListener("open", resolve);
    // Only Node says why.
    socket.addEventListener("error", (event) => reject(new Error((event as Partial<ErrorEvent>).message ?? "it did not open")));
  });
  await unlessAborted(opening, signal, () => socket.close());

  function send(kind: number, body: Uint8Array): void {
    const message = new Uint8Array(1 + body.length);
    message[0] = kind;
    message.set(body, 1);
    if (socket.readyState === socket.OPEN) socket.send(message);
  }

  return {
    transport: "websocket",
    ended,
    listen: (it) => void (receiver = it),
    sendStream: (bytes) => send(STREAM, bytes),
    sendDatagram(bytes) {
      const now = performance.now();
      const isStalled = now - heardAt > STALL_MS && now - sentAt < STALL_MS;
      if (isStalled || socket.bufferedAmount > MAX_BUFFERED_BYTES) return;
      sentAt = now;
      send(DATAGRAM, bytes);
    },
    close(code) {
      const body = new DataView(new ArrayBuffer(CODE_BYTES));
      body.setUint32(0, code, true);
      send(CLOSE, new Uint8Array(body.buffer));
      socket.close();
    },
  };
}
