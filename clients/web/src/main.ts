import "./theme.css";
import "./ui/page.css";

import { type Info, JoinError, fetchInfo, load } from "@gavel/client";

import { playLive } from "./game";
import { type Invitation, readInvitation } from "./invitation";
import { Keymap } from "./keymap";
import { Problem, explain, problemOf } from "./problem";
import { watch } from "./replay/watch";
import { loadSettings } from "./settings";
import { Help } from "./ui/help";
import { Notice } from "./ui/notice";
import { StartScreen } from "./ui/start";

/** The page is served by its game's server, under any path. */
const SERVER = new URL(".", location.href);

function checkInvitation({ room, token }: Invitation, info: Info): void {
  if (info.needs_token && token === null) {
    throw new Problem("This server needs a join token", "Come to it by the link that your game gives you.");
  }
  if (room !== null && info.room === null) {
    throw new Problem("There is no such room", `The server has no room called “${room}”. It may have closed.`);
  }
}

async function run(notice: Notice): Promise<void> {
  const invitation = readInvitation();
  notice.wait("Loading");
  await load().catch((error: unknown) => {
    throw new Problem("The game could not be loaded", String(error));
  });
  const settings = loadSettings();
  const keymap = await Keymap.load();
  const help = new Help(keymap, settings);
  for (;;) {
    try {
      const info = await fetchInfo(SERVER, { room: invitation.room });
      if (info.replay) {
        await watch(info.replay, settings, keymap, help, notice);
        continue;
      }
      checkInvitation(invitation, info);
      const start = new StartScreen(info, settings, help);
      notice.hide();
      await playLive(SERVER, { ...(await start.choices), ...invitation }, settings, keymap, help, notice);
      notice.wait("Leaving");
    } catch (error) {
      const problem = error instanceof JoinError ? problemOf("Could not join", error) : explain(error);
      if (problem.needsReload) throw problem;
      await notice.fail(problem, "Back to the start");
    }
  }
}

const notice = new Notice();
run(notice).catch(async (error: unknown) => {
  await notice.fail(explain(error), "Reload the page");
  location.reload();
});
