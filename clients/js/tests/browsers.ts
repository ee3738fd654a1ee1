import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Chromium finds this name at the loopback, but takes its pages for those of another machine. */
export const LAN_HOST = "lan.test";

export const CHROMIUM_FLAGS = [
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--mute-audio",
  "--no-proxy-server",
  `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`,
];

export const chromium = (): string => find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const firefox = (): string => find("FIREFOX", ["firefox-esr", "firefox"]);

function find(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}
