import { defineConfig } from "@playwright/test";

import { CHROMIUM_FLAGS, chromium } from "../js/tests/browsers.js";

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
    launchOptions: { executablePath: chromium(), args: CHROMIUM_FLAGS },
  },
});
