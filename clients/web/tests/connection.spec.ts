import { execFileSync } from "node:child_process";

import type { Page } from "@playwright/test";

import { LAN_HOST } from "../../js/tests/browsers.js";
import { expect, health, join, open, position, stat, test } from "./fixture";
import { GAVEL, type Server } from "./server";

test("a lost connection is taken up again, with the new certificate and the kept level", async ({ page, server }) => {
  await server.start({ "idle-timeout": 4 });
  await join(page, server);
  await page.keyboard.press("Backquote");
  await expect(stat(page, "Level")).toHaveText("downloaded");

  await server.stop("SIGKILL");
  await expect(page.locator(".page-notice").getByRole("status")).toContainText("Reconnecting");
  await server.start();
  await expect(stat(page, "Level")).toHaveText("cached");
  await expect(health(page)).toContainText("100");
  await expect(page.locator(".hud")).toHaveCount(1);

  await server.stop("SIGTERM");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alert")).toContainText("The server does not answer");
});

test("a player has the same body after the server is killed and started again", async ({ page, server }) => {
  await server.start();
  await join(page, server);
  await page.keyboard.press("Backquote");
  await page.keyboard.down("KeyW");
  await expect.poll(async () => (await position(page)).z).toBeLessThan(-5);
  await page.keyboard.up("KeyW");
  const [before] = await server.characters();

  await server.stop("SIGKILL");
  await expect(page.locator(".page-notice").getByRole("status")).toContainText("Reconnecting");
  await server.start({ "data-dir": server.firstFolder });
  await expect(stat(page, "Level")).toHaveText("cached");
  expect((await server.characters()).map((it) => it.id)).toEqual([before?.id]);
  await expect.poll(async () => (await position(page)).z).toBeLessThan(0);
});

test("a link carries the room and the token, which leaves the address bar", async ({ page, server }) => {
  const secret = "a secret of more than thirty-two bytes";
  await server.start({ "token-secret": secret });
  await open(page, server);
  await expect(page.getByRole("alert")).toContainText("needs a join token");

  const token = execFileSync(GAVEL, ["token", "--player", "p1", "--token-secret", secret]).toString().trim();
  await page.goto(`${server.url}?quality=low&room=attic#token=${token}`);
  await expect(page.getByRole("alert")).toContainText("no room called “attic”");
  expect(page.url()).not.toContain(token);
  await join(page, server);
});

test("a hidden tab lets go of its keys, and stays in step with no frames and no timers", async ({ page, server }) => {
  await server.start();
  // A headless tab is never hidden, so this does to the page what a browser would.
  await page.addInitScript(() => {
    let isHidden = false;
    const [frame, interval] = [requestAnimationFrame, window.setInterval.bind(window)];
    const redraw = (draw: FrameRequestCallback) => frame((now) => (isHidden ? redraw(draw) : draw(now)));
    Object.assign(window, {
      requestAnimationFrame: redraw,
      setInterval: (job: () => void, period: number) => interval(() => isHidden || job(), period),
    });
    Object.defineProperty(document, "hidden", { get: () => isHidden });
    document.addEventListener("visibilitychange", () => (isHidden = !isHidden));
  });
  const hideOrShow = () => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  const place = async () => (await server.characters())[0]?.position ?? [];
  await join(page, server);
  await page.keyboard.press("Backquote");
  await page.keyboard.down("KeyS");
  await hideOrShow();
  // The two would cancel out, if the first were still held.
  await page.keyboard.down("KeyW");
  await expect.poll(async () => (await place())[2]).toBeLessThan(-5);
  await hideOrShow();
  await expect.poll(async () => (await position(page)).z).toBeLessThan(-5);
});

test("a refused join gives the server's reason, and the choices are remembered", async ({ page, server }) => {
  await server.start({ "max-players": 1 });
  server.joinNatively();
  await expect.poll(async () => (await page.request.get(`${server.url}readyz`)).ok()).toBe(false);
  await open(page, server);
  await page.getByLabel("Name").fill("Bea");
  await page.getByRole("radio", { name: /scout/i }).check();
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("The room is full");

  await page.reload();
  await expect(page.getByLabel("Name")).toHaveValue("Bea");
  await expect(page.getByRole("radio", { name: /scout/i })).toBeChecked();
});

// Chromium takes both names for ::1. The second server is not there, as a container's port is not.
for (const [name, listen] of [["localhost", "127.0.0.1:0"], ["game.localhost", "127.0.0.2:0"]] as const) {
  test(`the page plays at ${name} when the server listens on ${listen}`, async ({ page, server }) => {
    await server.start({ listen });
    server.host = name;
    await join(page, server);
    await page.keyboard.press("Backquote");
    await expect(stat(page, "Transport")).toHaveText("WebTransport");
  });
}

test("a server that refuses the connection is not taken for a silent one", async ({ page, server }) => {
  await server.start({ "max-connections": 1 });
  server.joinNatively();
  await expect.poll(async () => (await page.request.get(`${server.url}readyz`)).ok()).toBe(false);
  await open(page, server);
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("not taking your connection");
});

function alterInfo(page: Page, altered: object) {
  return page.route("**/info", async (route) => {
    await route.fulfill({ json: { ...((await (await route.fetch()).json()) as object), ...altered } });
  });
}

test("a server of another version is told as such", async ({ page, server }) => {
  await server.start();
  await open(page, server);
  await expect(page.getByLabel("Name")).toBeVisible();
  await alterInfo(page, { protocol: 0 });
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("different versions");
});

const LACKS: Record<string, (page: Page, server: Server) => Promise<unknown>> = {
  "the browser has no WebTransport": (page) => page.addInitScript(() => Reflect.deleteProperty(window, "WebTransport")),
  "the certificate does not fit": (page) => alterInfo(page, { cert_sha256: "00".repeat(32) }),
  "the page is on plain HTTP": async (page, server) => {
    server.host = LAN_HOST;
    await open(page, server);
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
  },
};

for (const [lack, arrange] of Object.entries(LACKS)) {
  test(`the page plays over a WebSocket when ${lack}`, async ({ page, server }) => {
    await server.start();
    await arrange(page, server);
    await join(page, server);
    await page.keyboard.press("Backquote");
    await expect(stat(page, "Transport")).toHaveText("WebSocket");
    await page.keyboard.down("KeyW");
    await expect.poll(async () => (await position(page)).z).toBeLessThan(0);
  });
}

test("a browser without WebGL is told so", async ({ page, server }) => {
  await server.start();
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await open(page, server);
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("needs WebGL 2");
});
