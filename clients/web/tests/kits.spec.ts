import { join as joinPath } from "node:path";

import { expect, join, takePointer, test } from "./fixture";

const game = joinPath(import.meta.dirname, "range");

test("a bow charges while the button is down, and hits harder for it", async ({ page, server }) => {
  await server.start({ game, fill: 2 });
  await join(page, server, "Ann", /ranger/i, "175");
  await expect(page.locator(".bar-name")).toHaveText(["Health", "Stamina"]);
  const target = page.locator(".plate");
  await expect(target).toBeVisible();
  const lost = () => target.evaluate((it) => 5000 * (1 - Number(it.style.getPropertyValue("--share"))));

  await takePointer(page);
  await page.mouse.down();
  await expect(page.locator(".charge.is-full")).toBeVisible();
  expect(await lost()).toBe(0);
  await page.mouse.up();
  await expect(page.locator(".charge")).toBeHidden();
  await expect.poll(lost).toBeGreaterThan(60);
});

test("a jetpack is labelled by its control and burns fuel, and the crosshair opens with firing", async ({ page, server }) => {
  await server.start({ game });
  await join(page, server, "Ann", /trooper/i, "85");
  await expect(page.locator(".ability kbd")).toHaveText(["1", "2", "Space"]);

  const width = async () => (await page.locator(".crosshair").boundingBox())?.width ?? NaN;
  const atRest = await width();
  await takePointer(page);
  await page.mouse.down();
  await expect.poll(width, { intervals: [50] }).toBeGreaterThan(atRest + 6);
  await page.mouse.up();
  await expect.poll(width).toBe(atRest);

  const fuel = page.locator(".bar[data-pool=fuel] .bar-value");
  await expect(fuel).toHaveText("100");
  await page.keyboard.down("Space");
  await expect.poll(async () => Number(await fuel.innerText()), { intervals: [50] }).toBeLessThan(80);
});

test("a pet has an ally's plate, with its owner's name", async ({ page, server }) => {
  await server.start({ game });
  await join(page, server, "Ann", /shaman/i, "82");
  await page.keyboard.down("ArrowRight");
  // One that is summoned in the warm-up is gone when the match begins.
  await expect(async () => {
    await page.keyboard.press("Digit2");
    await expect(page.locator(".plate.is-ally")).toContainText("Ann's wolf", { timeout: 4000 });
  }).toPass({ timeout: 45_000 });
});
