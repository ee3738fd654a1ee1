import { defineConfig } from "@playwright/test";

import { CHROMIUM_FLAGS, chromium } from "./tests/browsers.js";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  forbidOnly: true,
  use: { viewport: { width: 800, height: 450 }, launchOptions: { executablePath: chromium(), args: CHROMIUM_FLAGS } },
});
