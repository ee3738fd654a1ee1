import { type Page, test as base, expect } from "@playwright/test";

import { Server } from "./server";

export { expect };

/** Each test has a server to start. An uncaught error in the page, or a breach of its policy, fails it. */
export const test = base.extend<{ server: Server }>({
  server: async ({ page }, use, info) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) faults.push(line.text());
    });
    const server = new Server(info.outputPath("server"));
    await use(server);
    await server.stop();
    expect(faults).toEqual([]);
  },
});

export async function open(page: Page, server: Server): Promise<void> {
  await page.goto(`${server.url}?quality=low`);
}

/** From the start screen to a living character. */
export async function join(page: Page, server: Server, name = "Ann", hero = /scout/i, full = "100"): Promise<void> {
  await open(page, server);
  await page.getByLabel("Name").fill(name);
  await page.getByRole("radio", { name: hero }).check();
  await page.getByRole("button", { name: "Play" }).click();
  await expect(health(page)).toContainText(full);
}

export function health(page: Page) {
  return page.locator(".hud .bar[data-pool=health] .bar-value");
}

/** A row of the network overlay, which must be open. */
export function stat(page: Page, label: string) {
  return page.locator(`[data-stat="${label}"]`);
}

/** Where the server has the character, by the overlay. */
export async function position(page: Page): Promise<{ x: number; z: number }> {
  const [x = NaN, , z = NaN] = (await stat(page, "Server").innerText()).split(" ").map(Number);
  return { x, z };
}

/** Clicks the game, which takes the pointer. */
export async function takePointer(page: Page): Promise<void> {
  await page.mouse.click(400, 225);
  await expect.poll(() => page.evaluate(() => document.pointerLockElement !== null)).toBe(true);
}
