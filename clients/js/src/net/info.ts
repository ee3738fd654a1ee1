import { PROTOCOL_VERSION } from "../../generated/constants.js";
import { JoinError, messageOf } from "../close.js";
import { parseAddress } from "./address.js";
import { PATIENCE_MS, within } from "./waiting.js";

/** What a server says of itself at `GET /info`. */
export interface Info {
  version: string;
  protocol: number;
  /** The room that was asked for, or else that a newcomer would be put in, with its game and classes. */
  room: string | null;
  game: string;
  classes: { name: string; title: string; description?: string | null }[];
  players: number;
  max_players: number;
  rooms: { name: string; game: string; players: number; max_players: number }[];
  needs_token: boolean;
  quic_port: number;
  /** Null if the game is played at every address of the server. */
  quic_ip: string | null;
  cert_sha256: string;
  pin: boolean;
  /** From `gavel replay serve`, which gives only this, the protocol, the game and the room. */
  replay?: Reel;
}

/** A recorded match. Times are ticks from its beginning. */
export interface Reel {
  tick_rate: number;
  scenes: { start: number; end: number; game: number; continues: boolean }[];
}

export interface InfoOptions {
  room?: string | null;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** For a lobby: the game, its classes and the rooms. It rejects with a `JoinError` if the server cannot be joined. */
export async function fetchInfo(url: string | URL, { room, signal, timeoutMs = PATIENCE_MS }: InfoOptions = {}): Promise<Info> {
  const address = parseAddress(url);
  const asked = room ?? address.room;
  const route = new URL(asked === null ? "info" : `info?room=${encodeURIComponent(asked)}`, address.base);
  const read = async (signal: AbortSignal): Promise<Info> => {
    const response = await fetch(route, { cache: "no-store", signal });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const info = (await response.json()) as Info | null;
    if (typeof info?.protocol !== "number") throw new Error("it is not a Gavel server");
    return info;
  };
  const info = await within(timeoutMs, signal, read).catch((error: unknown) => {
    throw new JoinError("no_answer", `${route.href}: ${messageOf(error)}`);
  });
  if (info.protocol !== PROTOCOL_VERSION) {
    throw new JoinError("version_mismatch", `the client speaks protocol ${PROTOCOL_VERSION}, and the server ${info.protocol}`);
  }
  return info;
}
