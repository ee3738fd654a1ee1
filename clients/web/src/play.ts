import type { Frame, Intent, News, Room } from "@gavel/client";
import { looks, placeholders, plan } from "@gavel/client/viewer";

import { Controls } from "./controls";
import { Hud } from "./hud/hud";
import type { Keymap } from "./keymap";
import { explain, problemOf } from "./problem";
import type { Stage } from "./scene/stage";
import type { Settings } from "./settings";
import { el } from "./dom";
import type { Help } from "./ui/help";
import { Overlay } from "./ui/overlay";
import { Toolbar } from "./ui/toolbar";

/** A longer frame is a hitch, which animations do not make up for. */
const MAX_FRAME_SECONDS = 0.25;
/** Of the news that wait for a frame, only the newest are told. */
const MAX_NEWS = 64;

/** What the page has while it shows a room. */
export interface Parts {
  room: Room;
  stage: Stage;
  canvas: HTMLCanvasElement;
  settings: Settings;
  keymap: Keymap;
  help: Help;
  /** What feeds the room, if no server does. `pace` is how fast its match runs. */
  source?: { readonly pace: number; advance(): void };
}

/** Draws one room, frame by frame. */
export class Play {
  private readonly root = el("div", "play");
  private readonly hud: Hud;
  private readonly controls: Controls;
  private readonly overlay: Overlay;
  private readonly toolbar: Toolbar;
  /** A hidden tab's room gives these between frames. */
  private news: News[] = [];
  private isLoadDue = false;
  /** The looks that the stage has, as JSON. A resume or a seek seldom changes them. */
  private loaded = "";
  private drawnAt: number | undefined;

  constructor(private readonly parts: Parts) {
    const { room, stage, canvas, settings, keymap, help } = parts;
    const act = (intent: Intent) => void room.give(intent);
    this.hud = new Hud({
      act,
      say: (text, team) => room.chat(text, { team }),
      guess: (places) => void room.guess(places),
      scoreboard: () => room.scoreboard(),
      plan: () => plan(room) ?? { min: [0, 0], max: [1, 1], floors: [], solids: [], sheets: [] },
      project: (point) => stage.project(point),
      pointTo: (point) => stage.pointTo(point),
      pixelsOf: (degrees) => stage.pixelsOf(degrees),
      keyOf: (action) => keymap.keyOf(action),
    });
    const showHelp = () => help.show(room.extras(), act);
    this.controls = new Controls(parts, this.hud, showHelp);
    this.overlay = new Overlay(settings, room);
    this.toolbar = new Toolbar(keymap, showHelp, () => room.leave());
    this.root.append(el("div", "hud-root", this.hud.node), this.toolbar.root, this.overlay.root);
    this.root.hidden = true;
    canvas.after(this.root);
    room.on("game", () => (this.isLoadDue = true));
    room.on("news", (it) => {
      if (!document.hidden || it.kind === "chat") this.news = [...this.news.slice(-MAX_NEWS), it];
    });
  }

  /** Resolves when the player leaves. Rejects with a `Problem`. */
  async run(): Promise<void> {
    const { room, help } = this.parts;
    let request = 0;
    try {
      await new Promise<void>((resolve, reject) => {
        const step = (now: number) => {
          request = requestAnimationFrame(step);
          try {
            this.step(now);
          } catch (error) {
            reject(explain(error));
          }
        };
        request = requestAnimationFrame(step);
        room.on("close", (close) => (close.reason === "left" ? resolve() : reject(problemOf("Disconnected", close))));
      });
    } finally {
      cancelAnimationFrame(request);
      room.leave();
      this.controls.dispose();
      help.hide();
      this.root.remove();
    }
  }

  private step(now: number): void {
    const dt = Math.min((now - (this.drawnAt ?? now)) / 1000, MAX_FRAME_SECONDS);
    this.drawnAt = now;
    this.controls.steer(dt);
    this.parts.source?.advance();
    const frame = this.parts.room.update();
    if (frame) this.draw(frame, now, dt);
  }

  private draw({ camera, hud }: Frame, now: number, dt: number): void {
    const { room, stage, settings, source } = this.parts;
    const shown = placeholders(room);
    if (!shown) return;
    if (this.isLoadDue) this.load();
    this.root.hidden = false;
    stage.mixer.muted = settings.muted;
    stage.draw(shown.scene, camera, settings, dt, source?.pace ?? 1);
    this.hud.topDown = settings.topDown;
    this.hud.draw({ ...hud, news: this.news.splice(0) }, shown.plates, dt);
    this.toolbar.draw(room, this.controls.needsClick(), !source && room.status === "waiting");
    this.overlay.draw(now);
  }

  private load(): void {
    const game = looks(this.parts.room);
    const json = JSON.stringify(game);
    this.isLoadDue = false;
    if (!game || json === this.loaded) return;
    this.loaded = json;
    this.parts.stage.load(game);
    this.hud.setTeamColours(game.team_colours);
  }
}
