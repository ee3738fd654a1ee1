import { CLOSE_CODES, LOST_ANSWER, type USUAL_KEYS } from "../generated/constants.js";
import type { Core, Step } from "../generated/gavel_web.js";
import type {
  Answer, CameraView, ControlExtra, EventView, GameView, HudView, Intent, LevelLook, NamedValue, News, Numbers, Reason, Scoreboard, Status, Text,
} from "../generated/views.js";
import { type Close, type CloseReason, closeOf } from "./close.js";
import { Emitter } from "./emitter.js";
import type { Guard } from "./guard.js";
import type { Transport } from "./net/link.js";
import { type Texts, translate, translateReasons } from "./texts.js";
import { type Entity, type Frame, type Holder, type Prop, World } from "./world.js";

/** The core numbers the intents that it never sent from here on. No event tells of their refusal. */
const FIRST_UNSENT = 1 << 16;
/** The events whose new listeners are told what is so already. */
const REPLAYED: (keyof RoomEvents)[] = ["status", "game", "enter", "close"];

export type Control = keyof typeof USUAL_KEYS;

export interface ActOptions {
  /** An entity's id. By default an ability that needs a target takes the one nearest the crosshair. */
  target?: number;
  detail?: number;
}

/** Chat, or one of the game's own messages. */
export interface Message {
  action: string;
  /** The player who sent it, unless the server did. */
  from: number | null;
  body: Uint8Array;
}

/** The level's triangles, nine numbers for each. `solids` are anticlockwise from outside; `sheets` have two sides. */
export type Triangles = Record<"solids" | "sheets" | "water" | "slime" | "lava", Float32Array>;

/** Each event's name, and what its listeners are given. */
export interface RoomEvents {
  status: Status;
  /** After a join, a resume or a reload, between the old entities' `leave` and the new ones' `enter`. */
  game: GameView;
  enter: Entity;
  leave: Entity;
  /** Something happened in the game, such as `died` or `jumped`. */
  event: EventView;
  /** What a HUD announces: hits, kills, chat, refusals and notices. */
  news: News;
  chat: Extract<News, { kind: "chat" }>;
  message: Message;
  /** Something that the player asked for was refused. The most important reason is first. */
  refusal: Reason[];
  /** Time to draw. It is the only event that a hidden tab does not get. */
  frame: Frame;
  close: Close;
}

/** A player's place in a game. `join` gives one. */
export abstract class Room {
  status: Status = "connecting";
  /** Why it is resuming, or has closed. */
  closed: Close | null = null;
  /** The room's name, and the own player's id. */
  name = "";
  player = 0;
  /** Translates refusals and closes. Change it at any time. */
  texts: Texts | undefined;
  /** Store it as you would a password, and pass it to a later `join` to get the same seat. */
  abstract readonly secret: string;
  /** What carries the game, while it is connected. */
  abstract readonly transport: Transport | null;
  private readonly events = new Emitter<RoomEvents>();
  private readonly awaited = new Map<number, (answer: Answer) => void>();
  private shown: { world: World; frame: Frame } | undefined;
  private isUpdating = false;
  private isLeaving = false;
  /** Listeners that were added during an update, and start after it. */
  private readonly starting = new Set<() => void>();

  /** @internal */
  readonly core: Guard;

  /** @internal */
  constructor(core: Guard) {
    this.core = core;
    core.onPanic = (message) => this.end(closeOf("fault", message, this.texts));
  }

  /** These six are as of the last update, and outlast the connection. */
  get game(): GameView {
    return this.view.world.game;
  }

  get entities(): ReadonlyMap<number, Entity> {
    return this.view.frame.entities;
  }

  get props(): ReadonlyMap<string, Prop> {
    return this.view.frame.props;
  }

  get camera(): CameraView {
    return this.view.frame.camera;
  }

  get hud(): HudView {
    return this.view.frame.hud;
  }

  /** The player's own body, if it has one. */
  get me(): Entity | undefined {
    return [...this.entities.values()].find((it) => it.own);
  }

  /**
   * Gives a function that stops the listening. A listener of `status`, `game`, `enter` or `close` is
   * called at once with what is so already.
   */
  on<Name extends keyof RoomEvents>(name: Name, listener: (value: RoomEvents[Name]) => void): () => void {
    if (this.isUpdating && REPLAYED.includes(name)) {
      // Started now, it would hear of this update's news twice.
      let stop = (): void => void this.starting.delete(start);
      const start = (): void => void (stop = this.on(name, listener));
      this.starting.add(start);
      return () => stop();
    }
    const present: { [Name in keyof RoomEvents]?: RoomEvents[Name][] } = {
      status: [this.status],
      game: this.shown ? [this.game] : [],
      enter: this.shown ? [...this.entities.values()] : [],
      close: this.status === "closed" && this.closed ? [this.closed] : [],
    };
    const stop = this.events.on(name, listener);
    for (const value of present[name] ?? []) listener(value);
    return stop;
  }

  /** Brings the room up to the present and emits its events. Call it once a frame if `autoUpdate` is off. */
  update(): Frame | undefined {
    if (this.refresh() && this.shown && this.status !== "closed") this.events.emit("frame", this.shown.frame);
    return this.shown?.frame;
  }

  /** An analogue stick, each axis from -1 to 1. It stays until it is set again. */
  steer(forward: number, right: number): void {
    this.core.use((core) => core.steer(forward, right));
  }

  /** Turns the aim to the left and up, in radians. */
  turn(yaw: number, pitch: number): void {
    this.core.use((core) => core.turn(yaw, pitch));
  }

  aim(yaw: number, pitch: number): void {
    this.core.use((core) => core.aim(yaw, pitch));
  }

  /** Whether walking follows the world's axes, whichever way the body faces. */
  setTopDown(on: boolean): void {
    this.core.use((core) => core.setTopDown(on));
  }

  press(control: Control): void {
    this.core.use((core) => core.setControl(control, true));
  }

  release(control: Control): void {
    this.core.use((core) => core.setControl(control, false));
  }

  /** For a window that loses the focus. Nothing is thrown, and a held ability is cancelled. */
  releaseAll(): void {
    this.core.use((core) => core.releaseAll());
  }

  /** Opens the pause menu, unless another is open or the game would refuse. */
  pause(): void {
    this.core.use((core) => core.pause());
  }

  /** Asks for an action, such as `Action.Match.ChooseClass`. It always resolves, if only as `refusal.lost`. */
  act(action: string, subject: string | number = 0, { target, detail }: ActOptions = {}): Promise<Answer> {
    return this.ask((core) => core.act(JSON.stringify({ action, subject, target, detail })));
  }

  /** The same, for an intent that a prompt or a menu offered. */
  give(intent: Intent): Promise<Answer> {
    return this.ask((core) => core.give(JSON.stringify(intent)));
  }

  /** Tries these places among the open puzzle's symbols. It resolves with nothing if they make no guess. */
  guess(places: number[]): Promise<Answer | undefined> {
    const number = this.core.use((core) => core.guess(Uint32Array.from(places)));
    return number === undefined ? Promise.resolve(undefined) : this.ask(() => number);
  }

  /** Sends one of the game's own messages. Gives the reasons if it was not sent, and otherwise null. */
  send(action: string, body: string | Uint8Array): Reason[] | null {
    const bytes = typeof body === "string" ? new TextEncoder().encode(body) : body;
    const answer = this.status === "closed" ? LOST_ANSWER : this.core.read<Answer>((core) => core.send(action, bytes, this.now()));
    if (!answer) return null;
    const reasons = translateReasons(this.texts, answer.reasons);
    this.events.emit("refusal", reasons);
    return reasons;
  }

  chat(text: string, { team = false } = {}): Reason[] | null {
    return this.send(team ? "Action.Chat.Team" : "Action.Chat.All", text);
  }

  /** With no holder, the room's or else the own player's. Undefined if it is unset, or not for this player to read. */
  variable(name: string, holder?: Holder): NamedValue | undefined {
    const named = this.hud.variables.filter((it) => it.value.name === name);
    const ofRoom = holder ? undefined : named.find((it) => it.holder === null);
    return (ofRoom ?? named.find((it) => this.view.world.isHolder(it.holder, holder ?? { player: this.player })))?.value;
  }

  /** Builds the level's shapes anew, so call it once for each `game`. */
  triangles(): Triangles {
    const level = this.core.read<LevelLook>((core) => core.level());
    const of = (matter: keyof Triangles): Float32Array => Float32Array.from(level?.[matter] ?? []);
    return { solids: of("solids"), sheets: of("sheets"), water: of("water"), slime: of("slime"), lava: of("lava") };
  }

  scoreboard(): Scoreboard {
    return this.core.read<Scoreboard>((core) => core.scoreboard()) ?? { columns: [], groups: [], spectators: [] };
  }

  /** The game's own actions, and abilities past the sixth. */
  extras(): ControlExtra[] {
    return this.core.read<ControlExtra[]>((core) => core.extras()) ?? [];
  }

  /** Counters for a network overlay. There are none after a `fault`. */
  stats(): Numbers | undefined {
    return this.core.read<Numbers>((core) => core.numbers());
  }

  /** Any of the game's texts, in the words that `texts` has for it. */
  translate(text: Text): string {
    return translate(this.texts, text);
  }

  /** Gives up the seat, and stops every timer and socket. */
  leave(): void {
    this.isLeaving = true;
    this.core.use((core) => core.handleClose(CLOSE_CODES.left, ""));
    this.refresh();
  }

  /** The core's clock, in milliseconds. */
  protected abstract now(): number;

  /** Sends what the core has to send. */
  protected flush(): void {}

  /** Updates without a `frame` event. False if it could not. */
  protected refresh(): boolean {
    if (this.isUpdating || this.status === "closed") return false;
    const wasLeaving = this.isLeaving;
    const step = this.core.read<Step>((core) => core.update(this.now()));
    if (!step) return false;
    // Listeners may draw for long, so the new commands go first.
    this.flush();
    this.isUpdating = true;
    try {
      this.show(step);
    } finally {
      this.isUpdating = false;
    }
    for (const start of this.starting) if (this.starting.delete(start)) start();
    // A listener left the room, which could not be told in the middle of another update.
    if (this.isLeaving && !wasLeaving) this.refresh();
    return true;
  }

  private get view(): { world: World; frame: Frame } {
    if (!this.shown) throw new Error("The room has no game yet.");
    return this.shown;
  }

  private show({ frame: view, messages }: Step): void {
    const { events, texts } = this;
    const { hud, camera, round_trip } = view;
    const world = view.game ? new World(view.game) : this.shown?.world;
    [this.name, this.player] = [view.room ?? this.name, view.player ?? this.player];
    if (world && hud) {
      const former = view.game ? [...(this.shown?.world.entities.values() ?? [])] : [];
      const left = [...former, ...world.update(view)];
      this.shown = { world, frame: { camera, entities: world.entities, props: world.props, hud, round_trip } };
      for (const it of left) events.emit("leave", it);
      if (view.game) events.emit("game", view.game);
      for (const it of view.entered.flatMap((id) => world.entities.get(id) ?? [])) events.emit("enter", it);
      for (const it of hud.events) events.emit("event", it);
      for (const it of hud.news) {
        if (it.kind === "refusal") events.emit("refusal", (it.reasons = translateReasons(texts, it.reasons)));
        if (it.kind === "chat") events.emit("chat", it);
        events.emit("news", it);
      }
    }
    for (const it of messages) events.emit("message", { ...it, body: Uint8Array.from(it.body) });
    for (const it of view.answers) {
      it.reasons = translateReasons(texts, it.reasons);
      if (it.intent >= FIRST_UNSENT) events.emit("refusal", it.reasons);
      this.awaited.get(it.intent)?.(it);
      this.awaited.delete(it.intent);
    }
    const closed = view.closed && closeOf(view.closed.reason as CloseReason, view.closed.detail, texts);
    if (closed && view.status === "closed") this.end(closed);
    else if (this.status !== "closed") this.setStatus(view.status, closed);
  }

  private ask(give: (core: Core) => number): Promise<Answer> {
    const number = this.status === "closed" ? undefined : this.core.use(give);
    return new Promise((resolve) => (number === undefined ? resolve(this.lost(0)) : this.awaited.set(number, resolve)));
  }

  private lost(intent: number): Answer {
    return { ...LOST_ANSWER, intent, reasons: translateReasons(this.texts, LOST_ANSWER.reasons) };
  }

  private setStatus(status: Status, closed: Close | null): void {
    const isNew = status !== this.status;
    [this.status, this.closed] = [status, closed];
    if (isNew) this.events.emit("status", status);
  }

  private end(closed: Close): void {
    if (this.status === "closed") return;
    for (const [intent, resolve] of this.awaited) resolve(this.lost(intent));
    this.awaited.clear();
    this.setStatus("closed", closed);
    this.events.emit("close", closed);
  }
}
