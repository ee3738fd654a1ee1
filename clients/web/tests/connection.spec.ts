import { execFileSync } from "node:child_process";

import { expect, health, join, open, position, stat, test } from "./fixture";
import { GAVEL } from "./server";

test("a lost connection is taken up again, with the new certificate and the kept level", async ({ page, server }) => {
  await server.start({ "idle-timeout": 4 });
  await join(page, server);
  await page.keyboard.press("Backquote");
  await expect(stat(page, "Level")).toHaveText("downloaded");

  await server.stop("SIGKILL");
  await expect(page.getByRole("status")).toContainText("Reconnecting");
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
  await expect(page.getByRole("status")).toContainText("Reconnecting");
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
  });
}

test("a server that refuses the connection is not taken for a firewall", async ({ page, server }) => {
  await server.start({ "max-connections": 1 });
  server.joinNatively();
  await expect.poll(async () => (await page.request.get(`${server.url}readyz`)).ok()).toBe(false);
  await open(page, server);
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("Could not connect");
  await expect(page.getByRole("alert")).not.toContainText("firewall");
});

const ALTERED_INFO = {
  "Could not connect": { cert_sha256: "00".repeat(32) },
  "different versions": { protocol: 0 },
};

for (const [message, altered] of Object.entries(ALTERED_INFO)) {
  test(`a server that does not fit is told as "${message}"`, async ({ page, server }) => {
    await server.start();
    await open(page, server);
    await expect(page.getByLabel("Name")).toBeVisible();
    await page.route("**/info", async (route) => {
      await route.fulfill({ json: { ...((await (await route.fetch()).json()) as object), ...altered } });
    });
    await page.getByRole("button", { name: "Play" }).click();
    await expect(page.getByRole("alert")).toContainText(message);
  });
}

const LACKS = {
  "has no WebTransport": () => Reflect.deleteProperty(window, "WebTransport"),
  "is not secure": () => Reflect.defineProperty(window, "isSecureContext", { value: false }),
};

for (const [message, cripple] of Object.entries(LACKS)) {
  test(`a browser is told that it ${message}`, async ({ page, server }) => {
    await server.start();
    await page.addInitScript(cripple);
    await open(page, server);
    await expect(page.getByRole("alert")).toContainText(message);
  });
}

test("a browser without WebGL is told so", async ({ page, server }) => {
  await server.start();
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await open(page, server);
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.getByRole("alert")).toContainText("needs WebGL 2");
});
