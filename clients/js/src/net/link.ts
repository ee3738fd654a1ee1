/** `quic` is WebTransport. */
export type Transport = "quic" | "websocket";

/** With no code, the connection was lost. */
export interface Ending {
  code?: number;
  detail: string;
}

export interface Receiver {
  datagram(bytes: Uint8Array): void;
  stream(bytes: Uint8Array): void;
}

/** One connection: a stream, and datagrams. The server sends nothing on either before the hello. */
export interface Link {
  readonly transport: Transport;
  readonly ended: Promise<Ending>;
  listen(receiver: Receiver): void;
  /** Drops it if the link is behind, since the next repeats all that it held. */
  sendDatagram(bytes: Uint8Array): void;
  sendStream(bytes: Uint8Array): void;
  close(code: number): void;
}
