import { Core, type Entry } from "../generated/gavel_web.js";
import { JoinError } from "./close.js";
import { Guard } from "./guard.js";
import { LiveRoom } from "./live.js";
import { load } from "./load.js";
import { parseAddress } from "./net/address.js";
import { keptLevels } from "./net/levels.js";
import type { Transport } from "./net/link.js";
import type { Room } from "./room.js";
import type { Texts } from "./texts.js";

const SECRET_BYTES = 32;
const TRANSPORTS = ["auto", "quic", "websocket"];

export interface JoinOptions {
  name?: string;
  /** By default the game chooses. */
  class?: string | null;
  /** By default the address's `?room=`, the token's, the one that has the player's seat, or any with a place. */
  room?: string | null;
  token?: string | null;
  spectator?: boolean;
  /** The `secret` of an earlier room, to get the same seat back. */
  secret?: string | null;
  /** `quic` is WebTransport. By default it is tried first, and a WebSocket a second later. */
  transport?: Transport | "auto";
  /** How many seconds it tries to resume for. By default 60. */
  resumeFor?: number;
  texts?: Texts;
  /** By default the room updates itself on each animation frame. Turn it off to call `update` in your own loop. */
  autoUpdate?: boolean;
  /** Calls the join off, which then rejects as `left`. It does nothing once the room is joined. */
  signal?: AbortSignal;
}

/** Joins the server at an HTTP address. It resolves once there is a frame to draw, or rejects with a `JoinError`. */
export async function join(url: string | URL, options: JoinOptions = {}): Promise<Room> {
  try {
    return await open(url, options);
  } catch (error) {
    throw error instanceof JoinError ? new JoinError(error.reason, error.detail, options.texts) : error;
  }
}

async function open(url: string | URL, options: JoinOptions): Promise<Room> {
  const { base, room: named } = parseAddress(url);
  const secret = given(options.secret) ?? newSecret();
  if (!TRANSPORTS.includes(options.transport ?? "auto")) throw new JoinError("setup", `a transport is one of ${TRANSPORTS.join(", ")}`);
  if (!/^[\da-f]{64}$/i.test(secret)) throw new JoinError("setup", "a secret is 64 hex digits");
  const entry: Entry = {
    name: options.name ?? "",
    class: given(options.class),
    spectator: options.spectator ?? false,
    room: given(options.room) ?? named,
    token: given(options.token),
    secret,
    resume_for: options.resumeFor ?? null,
  };
  const [{ bytes, lengths }] = await Promise.all([keptLevels(), load()]);
  const room = new LiveRoom(new Guard(new Core(JSON.stringify(entry), bytes, lengths)), secret);
  room.texts = options.texts;
  await room.connect(base, options);
  return room;
}

/** An empty field of a form means none. */
function given(text: string | null | undefined): string | null {
  return text === "" ? null : (text ?? null);
}

function newSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)), (it) => it.toString(16).padStart(2, "0")).join("");
}
