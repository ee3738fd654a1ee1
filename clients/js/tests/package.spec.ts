import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";

import { expect } from "@playwright/test";

import { ROOT } from "../../web/tests/server.js";
import { firefox } from "./browsers.js";
import { test } from "./fixture.js";
import type { Report } from "./project/scenario.js";
import { PROJECT, blockUdp, serveProject } from "./site.js";

const PAGES = { bundler: "dist/index.html", "script tag": "script.html", "Vite's dev server": "" };

interface Case {
  host: "Chromium" | "Firefox" | "Node";
  from?: keyof typeof PAGES;
  isBlocked?: boolean;
  crashes?: boolean;
}

const CASES: Case[] = [
  { host: "Node", crashes: true },
  { host: "Chromium", from: "Vite's dev server" },
  ...(["Chromium", "Firefox"] as const).flatMap((host): Case[] => [
    { host, from: "bundler", crashes: true },
    { host, from: "script tag" },
    { host, from: "bundler", isBlocked: true, crashes: true },
  ]),
];

/** Firefox is left to talk to the loopback alone: all else goes to a proxy that is the test's own site. */
function firefoxProfile(folder: string, site: string): string {
  const proxy = { type: 1, http: "127.0.0.1", ssl: "127.0.0.1", http_port: Number(new URL(site).port), ssl_port: Number(new URL(site).port) };
  const preferences = {
    ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])),
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "browser.aboutwelcome.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "user.js"), Object.entries(preferences).map((it) => `user_pref(${JSON.stringify(it).slice(1, -1)});\n`).join(""));
  return folder;
}

async function firstMatch(output: NodeJS.ReadableStream, pattern: RegExp): Promise<string> {
  for await (const line of createInterface(output)) {
    const found = pattern.exec(stripVTControlCharacters(line));
    if (found) return found[0];
  }
  throw new Error(`Nothing like ${pattern} was printed`);
}

for (const { host, from, isBlocked, crashes } of CASES) {
  const title = [`a game plays in ${host}`, from && `from ${from}`, isBlocked && "with UDP blocked", crashes && "across kill -9"];
  test(title.filter(Boolean).join(", "), async ({ server, defer, start, browser }, info) => {
    await server.start();
    const firewall = isBlocked ? await blockUdp(defer, server) : undefined;
    let finish: (report: Report) => void;
    const reported = new Promise<Report>((resolve) => (finish = resolve));
    const site = await serveProject(defer, {
      freeze: () => server.freeze(),
      kill: () => server.stop("SIGKILL"),
      start: () => server.start({ "data-dir": server.firstFolder }),
      report: (body) => finish(JSON.parse(body) as Report),
    });
    const query = new URLSearchParams({ site, server: firewall?.url ?? server.url, ...(crashes && { crash: "" }) }).toString();

    if (from) {
      const vite = from === "Vite's dev server" && start(process.execPath, "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", "0");
      const url = `${vite ? await firstMatch(vite.stdout, /http:\S+/) : site}${PAGES[from]}?${query}`;
      if (host === "Firefox") {
        start(firefox(), "--headless", "--no-remote", "--profile", firefoxProfile(info.outputPath("profile"), site), url).stdout.resume();
      } else {
        const page = await browser.newPage();
        defer(() => page.close());
        await page.goto(url);
      }
    }
    const exited = from ? undefined : once(start(process.execPath, "node.js", query), "exit");

    const report = await reported;
    expect(report).not.toHaveProperty("error");
    expect(report).toMatchObject({
      joined: { transport: from && !isBlocked ? "quic" : "websocket" },
      heard: { game: crashes ? ["yard", "yard"] : ["yard"], chat: ["Ann: é"], message: ["Action.Chat.All 195,169", "Action.Mark 0,255"] },
      prayer: { accepted: true },
      nonsense: { accepted: false, reasons: [{ key: "refusal.unknown" }] },
      world: { entities: { Ann: {}, "Old shrine": { model: "shrine.glb" } }, isTracked: true, guard: true, triangles: 12, players: ["Ann"], camera: "first_person" },
      second: { isSameBody: true, downloads: from ? 0 : 1 },
      replaced: { reason: "replaced", sentence: "Ailleurs" },
      left: ["left", "refusal.lost", "refusal.lost"],
      refusal: ["unknown_class", "CLOSE.UNKNOWN_CLASS"],
    });
    expect(report.heard.refusal).toEqual(crashes ? ["refusal.unknown", "refusal.lost"] : ["refusal.unknown"]);
    if (crashes) {
      expect(report.crash).toEqual({ lost: [["refusal.lost", "Perdu"]], isDrawable: true, isSameBody: true, isHeard: true });
      expect(report.heard.status.join(" ")).toMatch(/waiting resuming playing.* closed$/);
    }
    // A body whose connection was only lost would stay for longer than this.
    await expect.poll(() => server.characters(), { timeout: 10_000 }).toEqual([]);
    // Node must end by itself, once the game has left.
    if (exited) expect(await exited).toEqual([0, null]);
    if (firewall) {
      expect(firewall.swallowed()).toBeGreaterThan(0);
      // Well short of the ten seconds after which WebTransport is given up, on a busy machine too.
      expect(report.joined.ms).toBeLessThan(6000);
    }
    console.log(`    joined over ${report.joined.transport} in ${Math.round(report.joined.ms)} ms`);
  });
}

test("a game that is killed gets its body back with its secret", async ({ server, start }) => {
  await server.start();
  const first = start(process.execPath, "seat.js", server.url);
  const seat = await firstMatch(first.stdout, /.+/);
  first.kill("SIGKILL");
  const second = start(process.execPath, "seat.js", server.url, seat.split(" ")[0] ?? "");
  expect(await firstMatch(second.stdout, /.+/)).toBe(seat);
});

test("a page that is reloaded keeps its body, and one that leaves frees its seat", async ({ server, defer, page }) => {
  await server.start();
  await page.goto(`${await serveProject(defer, {})}seat.html#${server.url}`);
  await expect(page).toHaveTitle(/body/);
  const before = await page.title();
  await page.reload();
  await expect(page).toHaveTitle(before);
  await page.getByRole("button").click();
  const leaves = async () => /^gavel_disconnects_total\{reason="left"\} (\d+)/m.exec(await (await fetch(`${server.url}metrics`)).text())?.[1];
  await expect.poll(leaves).toBe("1");
});

test("a join that cannot be made rejects with its reason, and a room gives up resuming in time", async ({ server }) => {
  const { join } = await import("@gavel/client");
  await server.start();
  const name = "Ann";
  await expect(join("nowhere", { name })).rejects.toMatchObject({ reason: "setup" });
  await expect(join(server.url, { name, secret: "short" })).rejects.toMatchObject({ reason: "setup" });
  await expect(join(server.url, { name, transport: "quic" })).rejects.toMatchObject({ reason: "setup" });
  await expect(join(server.url, { transport: "ws" as "auto" })).rejects.toMatchObject({ reason: "setup" });
  await expect(join(`${server.url}?room=attic`, { name })).rejects.toMatchObject({ reason: "unknown_room" });
  await expect(join(server.url, { name, signal: AbortSignal.abort() })).rejects.toMatchObject({ reason: "left" });

  // Nothing updates this room, and it answers all the same.
  const room = await join(new URL(server.url).host, { name, resumeFor: 1, autoUpdate: false });
  expect(() => room.press("nonsense" as "fire")).toThrow("there is no control");
  expect(await room.act("Action.Nonsense")).toMatchObject({ accepted: false });
  await server.stop("SIGKILL");
  await expect.poll(() => [room.status, room.closed?.reason]).toEqual(["closed", "connection_lost"]);
  await expect(join(server.url, { name })).rejects.toMatchObject({ name: "JoinError", reason: "no_answer", sentence: "The server does not answer." });
});

test("a URL is enough, and a listener that is added during an update hears of each entity once", async ({ server }) => {
  const { join } = await import("@gavel/client");
  await server.start();
  const ann = await join(server.url);
  await expect.poll(() => ann.me).toBeDefined();
  const heard: number[] = [];
  const stop = ann.on("enter", (it) => {
    if (it.name !== "Bob") return;
    stop();
    ann.on("enter", (it) => heard.push(it.id));
  });
  const bob = await join(server.url, { name: "Bob", class: "", room: "", token: "", secret: "" });
  await expect.poll(() => heard.length).toBeGreaterThan(1);
  expect(heard).toEqual([...new Set(heard)]);
  for (const room of [ann, bob]) room.leave();
});

test("the package has the version of the server", () => {
  const { version } = JSON.parse(readFileSync(join(PROJECT, "node_modules/@gavel/client/package.json"), "utf8")) as { version: string };
  expect(readFileSync(join(ROOT, "Cargo.toml"), "utf8")).toContain(`\nversion = "${version}"\n`);
});
