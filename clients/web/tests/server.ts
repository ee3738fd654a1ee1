import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../../..");
/** What `cargo test --workspace` has built. */
export const BUILT = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug");
export const GAVEL = process.env.GAVEL ?? join(BUILT, "gavel");
export const ADMIN_TOKEN = "a-token-for-the-browser-tests";

interface Listening {
  message: string;
  quic: string;
  http: string;
  cert_sha256: string;
}

interface Character {
  id: number;
  kind: string;
  position: number[];
}

/** The real binary on loopback, with the page from `clients/web/dist`. */
export class Server {
  private readonly children: ChildProcess[] = [];
  private listening: Listening | undefined;
  /** What the browser calls it. */
  host = "127.0.0.1";

  constructor(private readonly folder: string) {}

  get url(): string {
    return `http://${this.listening?.http.replace("127.0.0.1", this.host)}/`;
  }

  /** It plays `tests/yard` unless told otherwise. Started again, it has the same ports and a new data folder. */
  async start(flags: Record<string, string | number> = {}): Promise<void> {
    if (!existsSync(GAVEL)) throw new Error(`${GAVEL} is missing: run cargo test --workspace`);
    const all = {
      game: join(import.meta.dirname, "yard"),
      listen: this.listening?.quic ?? "127.0.0.1:0",
      http: this.listening?.http ?? "127.0.0.1:0",
      "data-dir": join(this.folder, `data-${this.children.length}`),
      "web-dir": join(ROOT, "clients/web/dist"),
      "admin-token": ADMIN_TOKEN,
      "tick-rate": 30,
      "log-format": "json",
      ...flags,
    };
    const child = this.run("serve", all);
    const log: string[] = [];
    this.listening = await new Promise((resolve, reject) => {
      createInterface(child.stderr).on("line", (line) => {
        log.push(line);
        if (line.includes('"listening"')) resolve(JSON.parse(line) as Listening);
      });
      child.on("close", () => reject(new Error(`The server stopped:\n${log.join("\n")}`)));
    });
  }

  /** The data folder of its first start. */
  get firstFolder(): string {
    return join(this.folder, "data-0");
  }

  /** Serves a journal, and gives the page's address. */
  async replay(file: string): Promise<string> {
    const flags = ["--http", "127.0.0.1:0", "--web-dir", join(ROOT, "clients/web/dist")];
    const child = spawn(GAVEL, ["replay", "serve", file, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
    this.children.push(child);
    for await (const line of createInterface(child.stdout)) return line.replace("Watch at ", "");
    throw new Error("The replay's server stopped");
  }

  /** Joins one headless client, which speaks plain QUIC. */
  joinNatively(): void {
    const { quic = "", cert_sha256 = "" } = this.listening ?? {};
    const flags = { connect: quic, "cert-hash": cert_sha256, count: 1, duration: 180, behavior: "swarm" };
    this.run("bots", flags).stderr.resume();
  }

  admin(method: string, path: string, body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    return fetch(`${this.url}admin/${path}`, { method, headers, body: body ? JSON.stringify(body) : null });
  }

  /** Where the server has the characters, by its admin API. */
  async characters(): Promise<Character[]> {
    const response = await this.admin("GET", "rooms/main/entities");
    const { entities } = (await response.json()) as { entities: Character[] };
    return entities.filter((it) => it.kind === "character");
  }

  /** It answers nothing from now on, and its connections stay open. */
  freeze(): void {
    this.children.at(-1)?.kill("SIGSTOP");
  }

  /** SIGTERM tells each client why. SIGKILL tells nobody. */
  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGKILL"): Promise<void> {
    const running = this.children.filter((it) => it.exitCode === null && it.signalCode === null);
    await Promise.all(running.map((it) => (it.kill(signal), once(it, "exit"))));
  }

  private run(command: string, flags: Record<string, string | number>) {
    const words = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const child = spawn(GAVEL, [command, "--no-cache", ...words], { stdio: ["ignore", "ignore", "pipe"] });
    this.children.push(child);
    return child;
  }
}
