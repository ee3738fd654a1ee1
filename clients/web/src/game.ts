import { type JoinOptions, join } from "@gavel/client";

import type { Keymap } from "./keymap";
import { Play } from "./play";
import { type Stage, openStage } from "./scene/stage";
import { keepSecret, keptSecret } from "./secret";
import type { Settings } from "./settings";
import { el } from "./dom";
import type { Help } from "./ui/help";
import type { Notice } from "./ui/notice";

/** From the start screen until the player leaves. */
export async function playLive(server: URL, entry: JoinOptions, settings: Settings, keymap: Keymap, help: Help, notice: Notice): Promise<void> {
  const canvas = el("canvas", "stage");
  const joining = new AbortController();
  let stage: Stage | undefined;
  document.body.prepend(canvas);
  try {
    stage = openStage(canvas);
    notice.wait("Joining", "", () => joining.abort());
    const room = await join(server, { ...entry, secret: keptSecret(), autoUpdate: false, signal: joining.signal });
    keepSecret(room.secret);
    room.on("status", (status) => {
      if (status === "resuming") notice.wait("Reconnecting", room.closed?.sentence, () => room.leave());
      else notice.hide();
    });
    await new Play({ room, stage, canvas, settings, keymap, help }).run();
  } catch (error) {
    if (!joining.signal.aborted) throw error;
  } finally {
    stage?.dispose();
    canvas.remove();
  }
}
