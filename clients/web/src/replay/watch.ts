import type { Reel } from "@gavel/client";

import type { Keymap } from "../keymap";
import { Play } from "../play";
import { openStage } from "../scene/stage";
import type { Settings } from "../settings";
import { el } from "../dom";
import type { Help } from "../ui/help";
import type { Notice } from "../ui/notice";
import { ReplayBar } from "./bar";
import { Playback } from "./playback";

/** Shows a recorded match until the viewer leaves. */
export async function watch(reel: Reel, settings: Settings, keymap: Keymap, help: Help, notice: Notice): Promise<void> {
  const canvas = el("canvas", "stage");
  const stage = openStage(canvas);
  document.body.prepend(canvas);
  const source = new Playback(reel);
  const shown = [new ReplayBar(source), stage];
  source.room.on("game", () => notice.hide());
  try {
    await new Play({ room: source.room, source, stage, canvas, settings, keymap, help }).run();
  } finally {
    for (const it of shown) it.dispose();
    canvas.remove();
  }
}
