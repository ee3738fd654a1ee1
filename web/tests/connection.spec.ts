import { expect, health, join, open, position, stat, test } from "./fixture";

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

test("a page that draws no frames stays in the game", async ({ page, server }) => {
  await server.start();
  await join(page, server);
  await page.keyboard.press("Backquote");
  // As in a hidden tab, no frame is drawn until the character has got to the far end.
  await page.evaluate(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => {
      addEventListener("shown", () => (window.requestAnimationFrame = request)(draw), { once: true });
      return 0;
    };
  });
  await page.keyboard.down("KeyW");
  await expect.poll(async () => (await server.characters())[0]?.position[2]).toBeLessThan(-5);
  await page.evaluate(() => dispatchEvent(new Event("shown")));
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
