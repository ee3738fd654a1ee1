import { cpSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";

import type { Page } from "@playwright/test";

import { expect, join, test } from "./fixture";
import { ADMIN_TOKEN } from "./server";

const MARKUP = "<img src=x onerror=alert(1)>";

test.use({ viewport: { width: 1280, height: 720 } });

/** Where the map has the white outline of a living character. */
function characterOnMap(page: Page): Promise<{ x: number; y: number } | null> {
  return page.locator("#map").evaluate((map: HTMLCanvasElement) => {
    const { data } = map.getContext("2d")!.getImageData(0, 0, map.width, map.height);
    const at = new Uint32Array(data.buffer).indexOf(0xffffffff);
    return at < 0 ? null : { x: at % map.width, y: Math.floor(at / map.width) };
  });
}

test("an admin signs in, sees a name made of HTML as text, inspects the player and kicks it", async ({
  page,
  browser,
  server,
}) => {
  await server.start();
  await page.goto(`${server.url}admin`);
  await page.getByLabel("Admin token").fill("a-guess");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("alert")).toContainText("not this server's admin token");
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.locator("#link")).toHaveText("Live");

  const player = await browser.newPage({ viewport: { width: 480, height: 360 } });
  await join(player, server, MARKUP);
  const row = page.locator("#players tr");
  await expect(row.locator(".name")).toHaveText(MARKUP);
  await expect(row).toContainText(/\d ms.*B\/s/);
  await expect(page.locator("#events [data-kind=joined]")).toContainText(MARKUP);
  await expect(page.locator("#bandwidth-legend")).toContainText(/sent[1-9]/);
  await expect(page.locator("#tick-legend")).toContainText(/commands[1-9]/);

  await expect.poll(() => characterOnMap(page)).not.toBeNull();
  await page.locator("#map").click({ position: (await characterOnMap(page))! });
  await expect(page.locator("#inspector .title")).toHaveText(MARKUP);
  await expect(page.locator("#inspector")).toContainText("health100 / 100");

  await row.getByRole("button", { name: "Kick" }).click();
  await expect(page.getByRole("dialog")).toContainText(MARKUP);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  await page.getByLabel("Reason").fill("Mind your <b>name</b>.");
  await page.getByRole("dialog").getByRole("button", { name: "Kick" }).click();
  await expect(player.getByRole("alert")).toContainText("Mind your <b>name</b>.");
  await player.close();
  await expect(row).toHaveCount(0);
  await expect(page.locator("#inspector")).toContainText("has left");

  await page.getByLabel("Filter events").fill("mind your");
  await expect(page.locator("#events li")).toHaveText([/kicked.*Mind your <b>name<\/b>\./]);
});

test("a link signs in, and the buttons set the phase and reload", async ({ page, server }, info) => {
  const game = info.outputPath("game");
  cpSync(joinPath(import.meta.dirname, "yard"), game, { recursive: true });
  await server.start({ game, fill: 2 });
  const asked: string[] = [];
  page.on("request", (request) => request.isNavigationRequest() || asked.push(request.url()));
  await page.goto(`${server.url}admin/#token=${ADMIN_TOKEN}`);
  await expect(page).toHaveURL(`${server.url}admin/`);
  await page.reload();
  await expect(page.locator("#facts")).toContainText("Stageplay");
  await page.locator("#players .name").first().click();
  await expect(page.locator("#inspector")).toContainText("goal");

  await page.getByLabel("Phase", { exact: true }).selectOption("Loading");
  await page.getByRole("button", { name: "Set phase" }).click();
  await expect(page.locator("#facts")).toContainText("PhaseLoading");

  const reloadWith = async (key: string) => {
    writeFileSync(joinPath(game, "more.toml"), `version = 1\n[effect.glow]\n${key} = 1\n`);
    await page.getByRole("button", { name: "Reload game" }).click();
  };
  await reloadWith("duraton");
  await expect(page.getByRole("dialog")).toContainText(/more\.toml:3:1.*did you mean "duration"/);
  await page.getByRole("button", { name: "Close" }).click();
  await reloadWith("duration");
  await expect(page.locator("#events [data-kind=reloaded]")).toHaveCount(1);
  expect(asked.filter((url) => url.includes(ADMIN_TOKEN))).toEqual([]);
});

test("the dashboard outlasts a restart, and asks again when the token has changed", async ({ page, server }) => {
  await server.start();
  await page.goto(`${server.url}admin/#token=${ADMIN_TOKEN}`);
  await expect(page.locator("#link")).toHaveText("Live");
  await server.stop();
  await expect(page.locator("#link")).toContainText("cannot be reached");
  await server.start({ fill: 1 });
  await expect(page.locator("#players tr")).toHaveCount(1);

  await server.stop();
  await server.start({ "admin-token": "another-token-altogether" });
  await expect(page.getByRole("alert")).toContainText("no longer takes that token");
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("the dashboard follows rooms as they open and close", async ({ page, server }) => {
  await server.start();
  await page.goto(`${server.url}admin/#token=${ADMIN_TOKEN}`);
  const [rooms, facts] = [page.getByLabel("Room", { exact: true }), page.locator("#facts")];
  await expect(facts).toContainText("yard");
  await server.admin("POST", "rooms", { name: "walk", game: "swarm" });
  await rooms.selectOption("walk");
  await server.admin("POST", "rooms", { name: "attic" });
  await expect(rooms.locator("option")).toHaveText(["attic", "main", "walk"]);
  await expect(rooms).toHaveValue("walk");
  await expect(facts).toContainText("swarm");

  await server.admin("DELETE", "rooms/walk");
  await expect(facts).toContainText("yard");
  for (const room of ["attic", "main"]) await server.admin("DELETE", `rooms/${room}`);
  await expect(page.locator("#link")).toContainText("no room is open");
});
