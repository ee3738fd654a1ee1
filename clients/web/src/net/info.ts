import { protocolVersion } from "#wasm";

import { Problem, messageOf } from "../problem";

const TIMEOUT_MS = 15_000;

/** What the page needs of `GET /info`. */
export interface Info {
  protocol: number;
  game: string;
  players: number;
  /** The room that was asked for, or else that a newcomer would be put in. */
  room: string | null;
  needs_token: boolean;
  quic_port: number;
  /** Null if the game is played at every address of the server. */
  quic_ip: string | null;
  cert_sha256: string;
  pin: boolean;
  classes: { name: string; title: string; description?: string | null }[];
  /** From `gavel replay serve`, which gives only this, the protocol, the game and the room. */
  replay?: Reel;
}

/** A recorded match. Times are ticks from its beginning. */
export interface Reel {
  tick_rate: number;
  scenes: { start: number; end: number; game: number; continues: boolean }[];
}

/** Asked before each connection, since the certificate may have been renewed. */
export async function fetchInfo(room: string | null): Promise<Info> {
  let info: Info;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(room === null ? "info" : `info?room=${encodeURIComponent(room)}`, { cache: "no-store", signal });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    info = (await response.json()) as Info;
  } catch (error) {
    const text = `It may be down, or the network may be (${messageOf(error)}).`;
    throw new Problem("The server does not answer", text, { transient: true });
  }
  if (info.protocol !== protocolVersion()) {
    throw new Problem(
      "This page and the server are of different versions",
      `The page speaks protocol ${protocolVersion()}, and the server ${info.protocol}. If ` +
        "reloading does not help, the server needs its page built again, by scripts/build-web.",
      { needsReload: true },
    );
  }
  return info;
}
