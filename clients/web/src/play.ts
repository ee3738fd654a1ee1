import type { Client, ControlExtra, Numbers, Plan, Reason, SceneDescription, Scoreboard } from "#wasm";

import { Controls } from "./controls";
import { Hud } from "./hud/hud";
import type { Keymap } from "./keymap";
import { keepLevel } from "./net/levels";
import type { Session } from "./net/session";
import type { Stage } from "./scene/stage";
import type { Settings } from "./settings";
import { el } from "./dom";
import type { Help } from "./ui/help";
import { Overlay } from "./ui/overlay";
import { Toolbar } from "./ui/toolbar";

/** A longer frame is a hitch, which animations do not make up for. */
const MAX_FRAME_SECONDS = 0.25;

/** What the page has while it is connected. */
export interface Parts {
  session: Session;
  stage: Stage;
  canvas: HTMLCanvasElement;
  settings: Settings;
  keymap: Keymap;
  help: Help;
  leave: () => void;
}

/** Draws one session, frame by frame. */
export class Play {
  /** Unknown until the first frame. */
  isSpectating: boolean | undefined;
  private readonly root = el("div", "play");
  private readonly hud: Hud;
  private readonly controls: Controls;
  private readonly overlay: Overlay;
  private readonly toolbar: Toolbar;
  private drawnAt: number | undefined;
  private request = 0;

  constructor(
    private readonly parts: Parts,
    private readonly onJoined: () => void,
  ) {
    const { session, stage, canvas, settings, keymap, help } = parts;
    const act = (intent: unknown) => session.use((client) => client.act(JSON.stringify(intent)));
    this.hud = new Hud({
      act,
      say: (text, team) => {
        const refusal = session.use((client) => client.say(text, team, performance.now()));
        return JSON.parse(refusal ?? "null") as Reason[] | null;
      },
      guess: (places) => session.use((client) => client.guess(Uint32Array.from(places))),
      scoreboard: () => session.read<Scoreboard>((client) => client.scoreboard()),
      plan: () => session.read<Plan>((client) => client.plan()),
      project: (point) => stage.project(point),
      pointTo: (point) => stage.pointTo(point),
      pixelsOf: (degrees) => stage.pixelsOf(degrees),
      keyOf: (action) => keymap.keyOf(action),
    });
    const extras = () => session.read<ControlExtra[]>((client) => client.extras());
    const showHelp = () => help.show(extras(), act);
    this.controls = new Controls(parts, this.hud, showHelp);
    this.overlay = new Overlay(settings);
    this.toolbar = new Toolbar(keymap, showHelp, parts.leave);
    this.root.append(el("div", "hud-root", this.hud.node), this.toolbar.root, this.overlay.root);
    this.root.hidden = true;
    canvas.after(this.root);
    this.schedule();
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.controls.dispose();
    this.parts.help.hide();
    this.root.remove();
  }

  private schedule(): void {
    this.request = requestAnimationFrame((now) => {
      this.schedule();
      this.parts.session.use((client) => this.draw(client, now));
    });
  }

  private draw(client: Client, now: number): void {
    const { session, stage, settings } = this.parts;
    const dt = Math.min((now - (this.drawnAt ?? now)) / 1000, MAX_FRAME_SECONDS);
    this.controls.steer(client, dt);
    const step = session.step();
    if (!step) return;
    const isFirst = this.drawnAt === undefined;
    if (isFirst || step.reloaded) this.load(client);
    if (isFirst) {
      this.root.hidden = false;
      this.onJoined();
    }
    this.drawnAt = now;

    const { pov } = step;
    this.isSpectating = pov.spectating;
    stage.mixer.muted = settings.muted;
    stage.draw(step.scene, pov, settings, dt, session.pace);
    this.hud.topDown = settings.topDown;
    this.hud.draw(step.hud, step.plates, dt);
    this.toolbar.draw(pov, this.controls.needsClick(), session.isWaiting());
    this.overlay.draw(now, () => JSON.parse(client.numbers()) as Numbers);
  }

  private load(client: Client): void {
    const game = JSON.parse(client.describe()) as SceneDescription;
    this.parts.stage.load(game);
    this.hud.setTeamColours(game.team_colours);
    const [hash, bytes] = [client.levelHash(), client.levelBytes()];
    if (hash && bytes) void keepLevel(hash, bytes);
  }
}
