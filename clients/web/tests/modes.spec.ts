import { expect, open, test } from "./fixture";

test("a scripted mode has its round, shop, markers and columns, also after a reload", async ({ page, server }) => {
  await server.start({ game: "heroes", mode: "bomb", fill: 4 });
  await open(page, server);
  await page.getByLabel("Name").fill("Ann");
  await page.getByRole("button", { name: "Play" }).click();

  const money = page.locator(".gauge", { hasText: "Money" });
  await expect(page.locator(".mode-menu .choice", { hasText: "SMG" })).toContainText("You cannot afford that.");
  await page.keyboard.press("Digit1");
  await expect(money).toContainText("500");
  await expect(page.locator(".match-caption")).toContainText("Round 1");

  // A match that its only person leaves is abandoned.
  server.joinNatively();
  await expect.poll(async () => JSON.stringify(await (await server.admin("GET", "rooms/main/players")).json())).toContain("bot-");
  await page.reload();
  await page.getByRole("button", { name: "Play" }).click();
  // The round may have been lost or won meanwhile.
  const kept = /^(500|2300|3500)$/;
  await expect(money.locator("b")).toHaveText(kept);
  await expect(page.locator(".marker", { hasText: "Site" })).toHaveCount(2);
  await page.keyboard.down("Tab");
  await expect(page.locator(".score-row.is-me .score-added")).toHaveText(kept);

  const { scripts, errors } = (await (await server.admin("GET", "rooms/main/scripts")).json()) as Record<string, object>;
  expect([Object.keys(scripts ?? {}), errors]).toEqual([["modes/bomb.luau"], []]);
});
