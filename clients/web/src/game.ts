import type { Entry } from "#wasm";

import type { Keymap } from "./keymap";
import { LiveSession } from "./net/live";
import { Play } from "./play";
import { Problem } from "./problem";
import { type Stage, openStage } from "./scene/stage";
import type { Settings } from "./settings";
import { el } from "./dom";
import type { Help } from "./ui/help";
import type { Notice } from "./ui/notice";

/** The most seconds before each attempt to resume. After the last, the player is told. */
const BACK_OFF = [0.2, 0.5, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 5, 5, 5, 8, 8, 8, 12, 12];

/** From the start screen until the player leaves: one stage, and as many connections as it takes. */
export class Game {
  private readonly canvas = el("canvas", "stage");
  private readonly leaving = new AbortController();
  private readonly left = new Promise<void>((resolve) => {
    this.leaving.signal.addEventListener("abort", () => resolve());
  });
  /** None until it has joined once: a first attempt that fails is not repeated. */
  private retries: number | undefined;

  constructor(
    private readonly entry: Entry,
    private readonly settings: Settings,
    private readonly keymap: Keymap,
    private readonly help: Help,
    private readonly notice: Notice,
  ) {}

  async run(): Promise<void> {
    document.body.prepend(this.canvas);
    let stage: Stage | undefined;
    try {
      stage = openStage(this.canvas);
      this.wait("Joining");
      await Promise.race([this.stayConnected(stage), this.left]);
    } finally {
      this.leaving.abort();
      stage?.dispose();
      this.canvas.remove();
    }
  }

  private async stayConnected(stage: Stage): Promise<void> {
    while (!this.leaving.signal.aborted) {
      try {
        return await this.connect(stage);
      } catch (error) {
        if (this.leaving.signal.aborted) return;
        const seconds = this.retries === undefined ? undefined : BACK_OFF[this.retries++];
        if (!(error instanceof Problem && error.transient) || seconds === undefined) throw error;
        this.wait("Reconnecting", `${error.title}. ${error.message}`);
        // By chance, so that a room's players do not all come at once.
        await new Promise((resolve) => setTimeout(resolve, seconds * 500 * (1 + Math.random())));
      }
    }
  }

  private async connect(stage: Stage): Promise<void> {
    const session = await LiveSession.open(this.entry);
    if (this.leaving.signal.aborted) return session.leave();
    void this.left.then(() => session.leave());
    const { canvas, settings, keymap, help } = this;
    const play = new Play(
      { session, stage, canvas, settings, keymap, help, leave: () => this.leaving.abort() },
      () => {
        this.retries = 0;
        this.entry.room = session.use((client) => client.roomToResume()) ?? this.entry.room;
        this.notice.hide();
      },
    );
    try {
      await session.ended;
    } finally {
      this.entry.spectator = play.isSpectating ?? this.entry.spectator;
      play.dispose();
    }
  }

  private wait(title: string, text = ""): void {
    this.notice.wait(title, text, () => this.leaving.abort());
  }
}
