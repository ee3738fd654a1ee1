import "./theme.css";
import "./ui/page.css";

import init from "#wasm";

import { Game } from "./game";
import { Keymap } from "./keymap";
import { fetchInfo } from "./net/info";
import { Problem, explain } from "./problem";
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

async function run(notice: Notice): Promise<void> {
  checkBrowser();
  notice.wait("Loading");
  await init().catch((error: unknown) => {
    throw new Problem("The game could not be loaded", String(error));
  });
  const settings = loadSettings();
  const keymap = await Keymap.load();
  const help = new Help(keymap, settings);
  for (;;) {
    try {
      const start = new StartScreen(await fetchInfo(), settings, help);
      notice.hide();
      const entry = await start.entry;
      await new Game(entry, settings, keymap, help, notice).run();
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
