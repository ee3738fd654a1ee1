// What a game does with the package, alike in a browser and in Node. It tells the test's site what it saw.

/** @typedef {typeof import("@gavel/client")} Kit */
/** @typedef {import("@gavel/client").Room} Room */
/** @typedef {Awaited<ReturnType<typeof play>>} Report */

/** @type {(isSo: () => unknown) => Promise<void>} */
const until = async (isSo) => {
  const deadline = performance.now() + 30_000;
  while (!isSo()) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${isSo.toString()}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
};

/**
 * The warm-up has a caption, and another body. The match's body comes in a snapshot, which may be
 * later than the news that the match has begun.
 * @type {(room: Room) => Promise<void>}
 */
export const untilMatch = async (room) => {
  await until(() => room.hud.standing.caption === "");
  const snapshots = () => room.stats()?.snapshots ?? 0;
  const settled = snapshots() + 10;
  await until(() => snapshots() > settled && room.update() && room.me);
};

/** @type {(kit: Kit, query: URLSearchParams) => Promise<void>} */
export const run = async (kit, query) => {
  /** @type {(route: string, body?: string) => Promise<unknown>} */
  const tell = (route, body) => fetch(`${query.get("site")}test/${route}`, { method: "POST", body });
  const played = play(kit, query.get("server") ?? "", query.has("crash") ? tell : undefined);
  await tell("report", JSON.stringify(await played.catch((error) => ({ error: String(error) }))));
};

/**
 * @param {Kit} kit
 * @param {string} server
 * @param {(route: string) => Promise<unknown>} [tell] Has the server frozen, killed and started.
 */
async function play({ join, load, JoinError }, server, tell) {
  await load();
  const began = performance.now();
  const room = await join(server, { name: "Ann", class: "scout", texts: { "refusal.lost": "Perdu", "close.replaced": "Ailleurs" } });
  const joined = { ms: performance.now() - began, transport: room.transport };
  /** @type {Record<"status" | "game" | "event" | "chat" | "message" | "refusal", string[]>} */
  const heard = { status: [], game: [], event: [], chat: [], message: [], refusal: [] };
  /** @type {Set<import("@gavel/client").Entity>} */
  const present = new Set();
  let frames = 0;
  room.on("status", (it) => heard.status.push(it));
  room.on("game", (it) => heard.game.push(it.name));
  room.on("event", (it) => heard.event.push(it.kind));
  room.on("chat", (it) => heard.chat.push(`${it.from?.name}: ${it.text}`));
  room.on("message", (it) => heard.message.push(`${it.action} ${it.body.join()}`));
  room.on("refusal", (reasons) => heard.refusal.push(...reasons.map((it) => it.key)));
  room.on("enter", (it) => present.add(it));
  room.on("leave", (it) => present.delete(it));
  room.on("frame", () => frames++);

  await untilMatch(room);
  await until(() => frames > 0);
  const prayer = await room.act("Action.Pray");
  if (!prayer.accepted) throw new Error(prayer.detail);
  await until(() => room.variable("prayers")?.number === 1 && room.me?.health === 77);
  const nonsense = await room.act("Action.Ability.Use", "nonsense");
  room.chat("é");
  room.send("Action.Mark", Uint8Array.of(0, 255));
  room.press("jump");
  await until(() => heard.event.includes("jumped") && heard.message.length === 2);
  room.release("jump");
  room.aim(Math.PI, 0);
  room.steer(-1, 0);
  await until(() => (room.stats()?.confirmed?.[2] ?? 0) < -4);
  room.steer(0, 0);

  const body = room.me?.id;
  const crash = tell && (await outlast(room, tell));
  const world = {
    entities: Object.fromEntries(Array.from(present, (it) => [it.name, it.meta])),
    isTracked: present.size === room.entities.size && [...present].every((it) => room.entities.get(it.id) === it),
    guard: room.props.get("guard")?.visible,
    triangles: room.triangles().solids.length / 9,
    players: room.scoreboard().groups.flatMap((it) => it.rows.map((row) => row.name)),
    camera: room.camera.mode,
  };

  const again = await join(server, { name: "Ann", secret: room.secret });
  await until(() => room.status === "closed");
  const second = { isSameBody: again.me?.id === body, downloads: again.stats()?.levels_downloaded };
  const unanswered = again.act("Action.Pray");
  again.leave();
  const left = [again.closed?.reason, (await unanswered).reasons[0]?.key, (await again.act("Action.Pray")).reasons[0]?.key];

  const refused = await join(server, { name: "Bea", class: "nonsense", texts: (key) => key.toUpperCase() }).catch((/** @type {unknown} */ it) => it);
  const refusal = refused instanceof JoinError && [refused.reason, refused.sentence];
  return { joined, heard, prayer, nonsense, crash, world, second, replaced: room.closed, left, refusal };
}

/** @type {(room: Room, tell: (route: string) => Promise<unknown>) => Promise<object>} */
const outlast = async (room, tell) => {
  const body = room.me?.id;
  await tell("freeze");
  const asked = room.act("Action.Pray");
  await until(() => room.status === "waiting" || room.status === "resuming");
  await tell("kill");
  const lost = (await asked).reasons.map((it) => [it.key, it.sentence]);
  await until(() => room.status === "resuming");
  const isDrawable = room.update()?.entities.has(body ?? 0);
  await tell("start");
  await until(() => room.status === "playing");
  return { lost, isDrawable, isSameBody: room.me?.id === body, isHeard: (await room.act("Action.Pray")).accepted };
};
