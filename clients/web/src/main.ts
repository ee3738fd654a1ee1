import "./theme.css";
import "./ui/page.css";

import init from "#wasm";

import { Game } from "./game";
import { Keymap } from "./keymap";
import { type Info, fetchInfo } from "./net/info";
import { type Invitation, readInvitation } from "./net/invitation";
import { tabSecret } from "./net/secret";
import { Problem, explain } from "./problem";
import { watch } from "./replay/watch";
import { loadSettings } from "./settings";
import { Help } from "./ui/help";
import { Notice } from "./ui/notice";
import { StartScreen } from "./ui/start";

function checkBrowser(): void {
  if (!window.isSecureContext) {
    throw new Problem(
      "This page is not secure",
      "Browsers connect to a game only from a page on HTTPS or on localhost. The server needs a " +
        "certificate for its page, or a reverse proxy that has one.",
    );
  }
  if (typeof WebTransport === "undefined") {
    throw new Problem(
      "This browser has no WebTransport",
      "The game connects with it. Try a current Chrome, Edge or Firefox.",
    );
  }
}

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
  await init().catch((error: unknown) => {
    throw new Problem("The game could not be loaded", String(error));
  });
  const settings = loadSettings();
  const keymap = await Keymap.load();
  const help = new Help(keymap, settings);
  for (;;) {
    try {
      const info = await fetchInfo(invitation.room);
      if (info.replay) {
        await watch(info.replay, settings, keymap, help, notice);
        continue;
      }
      checkBrowser();
      checkInvitation(invitation, info);
      const start = new StartScreen(info, settings, help);
      notice.hide();
      const secret = tabSecret();
      await new Game({ ...(await start.choices), ...invitation, secret }, settings, keymap, help, notice).run();
      notice.wait("Leaving");
    } catch (error) {
      if (!(error instanceof Problem) || error.needsReload) throw error;
      await notice.fail(error, "Back to the start");
    }
  }
}

const notice = new Notice();
run(notice).catch(async (error: unknown) => {
  await notice.fail(explain(error), "Reload the page");
  location.reload();
});
