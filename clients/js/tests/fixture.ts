import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

import { test as base } from "@playwright/test";

import { Server } from "../../web/tests/server.js";
import { type Defer, PROJECT } from "./site.js";

interface Fixtures {
  defer: Defer;
  server: Server;
  /** Starts a program in the project. It and its children end with the test. */
  start: (program: string, ...words: string[]) => ChildProcessWithoutNullStreams;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  defer: async ({}, use) => {
    if (!PROJECT) throw new Error("Run these tests with clients/js/test.");
    const jobs: (() => unknown)[] = [];
    await use((job) => jobs.unshift(job));
    for (const job of jobs) await job();
  },
  server: async ({ defer }, use, info) => {
    const server = new Server(info.outputPath("server"));
    defer(() => server.stop());
    await use(server);
  },
  start: ({ defer }, use) =>
    use((program, ...words) => {
      const child = spawn(program, words, { cwd: PROJECT, detached: true });
      child.stderr.resume();
      defer(() => child.pid && child.exitCode === null && child.signalCode === null && process.kill(-child.pid, "SIGKILL"));
      return child;
    }),
});
