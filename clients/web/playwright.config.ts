import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

function chromium(): string {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("No Chromium is on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

// Software WebGL draws a few frames a second, so the tests wait on conditions, and patiently.
export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  forbidOnly: true,
  use: {
    viewport: { width: 800, height: 450 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium(),
      args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--mute-audio"],
    },
  },
});
