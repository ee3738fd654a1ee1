import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { test } from "./fixture.js";
import { PROJECT } from "./site.js";

test("the sample plays capture the flag, with its textures, from the server's own folder", async ({ page, server }, info) => {
  expect(readFileSync(join(PROJECT, "sample/main.ts"), "utf8").split("\n").length).toBeLessThan(100);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  await server.start({ game: "heroes", mode: "ctf", "web-dir": join(PROJECT, "sample/dist") });
  await page.goto(server.url);
  await expect(page.locator("#status")).toContainText(/[1-9]\d* health/);

  await page.keyboard.press("KeyR");
  await expect(page.locator("#refusal")).not.toBeEmpty();
  const place = async (): Promise<unknown> => (await server.characters())[0]?.position.map(Math.round);
  const spawn = await place();
  await page.keyboard.down("KeyW");
  await expect.poll(place).not.toEqual(spawn);
  await page.screenshot({ path: info.outputPath("sample.png") });

  await server.admin("POST", "rooms/main/players/1/kick", {});
  await expect(page.locator("#status")).toContainText("removed");
  expect(faults).toEqual([]);
});
