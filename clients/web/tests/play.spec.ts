import type { Page } from "@playwright/test";

import { expect, health, join, open, position, stat, takePointer, test } from "./fixture";

const MARKUP = "<img src=x onerror=alert(1)>";

/** The parts of the HUD that show the own character. */
function ownHud(page: Page): Promise<string[]> {
  return page.locator(".hud :is(.bar, .ability, .ammo-loaded, .crosshair):visible").allInnerTexts();
}

test("a player joins, and moves by keyboard and mouse from both cameras", async ({ page, server }) => {
  await server.start();
  await join(page, server);
  await page.keyboard.press("Backquote");
  await expect.poll(() => position(page)).toEqual({ x: 0, z: 4 });
  await expect(stat(page, "Round trip")).toHaveText(/^\d+ ms$/);

  await page.keyboard.down("KeyW");
  await expect.poll(async () => (await position(page)).z).toBeLessThan(-5);
  await page.keyboard.up("KeyW");
  expect((await position(page)).x).toBe(0);

  // Having turned to the right, backwards is to the left.
  await takePointer(page);
  await page.mouse.move(790, 225, { steps: 3 });
  await page.keyboard.down("KeyS");
  await expect.poll(async () => (await position(page)).x).toBeLessThan(-4);
  await page.keyboard.up("KeyS");

  await page.keyboard.press("KeyK");
  await page.keyboard.down("KeyD");
  await expect.poll(async () => (await position(page)).x).toBeGreaterThan(-3);

  // With the key still down, losing the focus lets go of it; else the two would cancel out.
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.keyboard.down("KeyA");
  await expect.poll(async () => (await position(page)).x).toBeLessThan(-5);
});

test("a player shoots a bot, dies, and respawns to the same HUD", async ({ page, server }) => {
  await server.start({ fill: 2 });
  await join(page, server);
  await expect(page.locator(".ammo-loaded")).toHaveText("50");
  const fresh = await ownHud(page);

  await takePointer(page);
  await page.mouse.down();
  const kill = page.locator(".kill").first();
  await expect(kill).toContainText(/Ann.*bot/s);
  await page.mouse.up();
  await expect(page.locator(".ammo-loaded")).not.toHaveText("50");

  for (let life = 0; life < 2; life++) {
    await page.keyboard.press("Digit1");
    await expect(page.locator(".respawn-button")).toBeVisible();
    await expect(page.locator(".respawn-button")).toBeEnabled();
    await page.keyboard.press("Enter");
    await expect(page.locator(".respawn")).toBeHidden();
    await expect.poll(() => ownHud(page)).toEqual(fresh);
  }
  await page.keyboard.down("Tab");
  await expect(page.locator(".score-row.is-me .score-deaths")).toHaveText("2");
  await expect(page.locator(".score-row.is-me .score-kills")).toHaveText(/^[1-9]/);
  await expect(page.locator(".hud")).toHaveCount(1);
});

test("a locked choice shows its badge and 6/8, and a game's own action has a key", async ({ page, server }) => {
  await server.start();
  await join(page, server);
  await expect(page.locator(".prompt")).toContainText("Guard");
  await page.keyboard.press("KeyE");
  const locked = page.locator(".dialogue .choice.is-locked");
  await expect(locked.locator(".badge")).toHaveText("STRENGTH");
  await expect(locked.locator(".term")).toContainText("6/8");
  await page.getByRole("button", { name: "Good night." }).click();
  await expect(page.locator(".dialogue")).toBeHidden();

  await page.keyboard.press("BracketLeft");
  await expect(health(page)).toContainText("77");
  await page.keyboard.press("Escape");
  await expect(page.locator(".menu[data-menu=pause]")).toBeVisible();
});

test("a plain entity has a label, and the variables that are set are listed", async ({ page, server }, info) => {
  await server.start();
  await join(page, server);
  await expect(page.locator(".plate", { hasText: "Old shrine" }).locator(".meter")).toBeVisible();
  await expect(page.locator(".variable")).toHaveText(["Prayers said0"]);
  await page.keyboard.press("BracketLeft");
  await expect(page.locator(".variable")).toContainText(["Ann"]);
  await expect(page.locator(".variable", { hasText: "Prayers" })).toHaveText("Prayers said1");
  await page.screenshot({ path: info.outputPath("yard.png") });
});

test("a name and a line of chat made of HTML stay text", async ({ page, server }) => {
  await server.start();
  await join(page, server, MARKUP);
  await page.keyboard.press("KeyT");
  await expect(page.locator(".chat-input")).toBeFocused();
  await page.keyboard.type("<b>wasd</b>");
  await page.keyboard.press("Enter");
  await expect(page.locator(".chat-text")).toHaveText("<b>wasd</b>");
  await expect(page.locator(".chat-from")).toContainText(MARKUP);
  await page.keyboard.down("Tab");
  await expect(page.locator(".score-row.is-me .score-name")).toHaveText(MARKUP);
  await expect(page.locator("img, .chat-text b")).toHaveCount(0);
});

test("a browser watches a native client, and then joins its room", async ({ page, server }) => {
  await server.start();
  server.joinNatively();
  await open(page, server);
  await page.getByRole("button", { name: "Spectate" }).click();
  const watched = page.locator(".watching strong");
  await expect(watched).toHaveText(/bot/);
  await page.keyboard.press("KeyW");
  await expect(watched).toHaveText("The whole level");

  await page.keyboard.press("Digit2");
  await expect(page.locator(".spectating [aria-pressed=true] kbd")).toHaveText("2");
  await page.keyboard.press("Enter");
  await expect(health(page)).toBeVisible();
  await page.keyboard.down("Tab");
  await expect(page.locator(".score-row .score-name")).toHaveCount(2);
});
