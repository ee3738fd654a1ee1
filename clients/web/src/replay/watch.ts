import type { Keymap } from "../keymap";
import type { Reel } from "../net/info";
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
  const session = new Playback(reel);
  const parts = { session, stage, canvas, settings, keymap, help, leave: () => session.leave() };
  const shown = [new Play(parts, () => notice.hide()), new ReplayBar(session), stage];
  try {
    await session.ended;
  } finally {
    for (const it of shown) it.dispose();
    canvas.remove();
  }
}
