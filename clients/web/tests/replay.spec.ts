import { join } from "node:path";

import { expect, test } from "./fixture";
import { ROOT } from "./server";

test("a stored match plays, pauses, seeks and runs faster", async ({ page, server }) => {
  await page.goto(`${await server.replay(join(ROOT, "tests/stored/v1/match.gavel"))}?quality=low`);
  const slider = page.getByRole("slider", { name: "Position" });
  const position = async () => Number(await slider.inputValue());
  await expect.poll(position).toBeGreaterThan(60);

  await page.getByRole("button", { name: "Pause" }).click();
  const length = Number(await slider.getAttribute("max"));
  const scores = page.locator(".scoreboard");
  await page.keyboard.down("Tab");
  const scoresAt = async (tick: number) => {
    const loaded = page.waitForResponse("**/opening");
    await slider.fill(String(tick));
    await loaded;
  };
  await scoresAt(100);
  // On a slow machine it has played past that tick, and shows later scores until the seek is drawn.
  const firstKill = /bot-2\s+Gunslinger\s+1\s+1\s+0\s+0\s+bot-1\s+Gunslinger\s+0\s+0\s+0\s+1\s/;
  await expect(scores).toHaveText(firstKill, { useInnerText: true });
  await expect(page.locator(".replay-clock")).toContainText("0:01 /");
  const early = await scores.innerText();
  await scoresAt(length - 100);
  await expect(scores).not.toHaveText(early, { useInnerText: true });
  expect(await position()).toBe(length - 100);
  await scoresAt(100);
  await expect(scores).toHaveText(early, { useInnerText: true });

  await page.getByLabel("Speed").selectOption("8");
  await page.getByRole("button", { name: "Play" }).click();
  await expect.poll(position).toBe(length);
  await expect(scores).not.toHaveText(early, { useInnerText: true });
});
