// The entry point `@gavel/client/viewer`: for tools that show any game with no art, or a recorded match.
import { Core, type Entry } from "../generated/gavel_web.js";
import type { Placeholders, Plan, SceneDescription } from "../generated/views.js";
import { Guard } from "./guard.js";
import { Room } from "./room.js";

const VIEWER: Entry = { name: "", class: null, spectator: true, room: null, token: null, secret: "0".repeat(64), resume_for: 0 };

/** A placeholder's look for each of the game's definitions. Call it on the event `game`. */
export function looks(room: Room): SceneDescription | undefined {
  return room.core.read((core) => core.describe());
}

/** The last update as placeholders, with name plates. There are none between two games. */
export function placeholders(room: Room): Placeholders | undefined {
  return room.core.read((core) => core.placeholders());
}

/** The level from above, cut at the height of the player's chest. */
export function plan(room: Room): Plan | undefined {
  return room.core.read((core) => core.plan());
}

/** A room with no connection and no timers, which is fed a server's bytes by hand. Await `load` first. */
export class FedRoom extends Room {
  readonly secret = "";
  readonly transport = null;
  private clock = 0;

  constructor() {
    super(new Guard(new Core(JSON.stringify(VIEWER), new Uint8Array(), new Uint32Array())));
  }

  /** What arrived at a time, in milliseconds of any clock. Either part may be empty. */
  feed(at: number, stream: Uint8Array, datagram: Uint8Array = new Uint8Array()): void {
    this.core.use((core) => {
      core.handleStream(stream, at);
      if (datagram.length > 0) core.handleDatagram(datagram, at);
    });
  }

  /** Sets the time that `update` shows. */
  advance(to: number): void {
    this.clock = to;
    this.core.use((core) => core.advance(to));
  }

  /** Forgets the events that have not been shown. */
  skipEvents(): void {
    this.core.use((core) => core.skipEvents());
  }

  /** Forgets the match, so that it can be fed from another beginning. It keeps the camera. */
  restart(): void {
    this.core.use((core) => core.restart());
  }

  protected now(): number {
    return this.clock;
  }
}
