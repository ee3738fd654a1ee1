import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { initSync, replay } from "../../js/generated/replay.js";
import { BUILT, ROOT } from "./server";

interface Recorded {
  hashes: string[];
  happened: Record<"deaths" | "projectiles" | "propMoves", number>;
}

const MATCHES = {
  arena: ["arena"],
  "an imported level": ["arena", join(ROOT, "tests/e2e/yard.map")],
};

for (const [name, game] of Object.entries(MATCHES)) {
  test(`a fight in ${name} has the same hash natively and in WebAssembly, on every tick`, () => {
    const file = test.info().outputPath("match");
    const output = execFileSync(join(BUILT, "examples/record_match"), [file, ...game]);
    const { hashes, happened } = JSON.parse(output.toString()) as Recorded;
    expect(Math.min(...Object.values(happened)), JSON.stringify(happened)).toBeGreaterThan(0);

    initSync({ module: readFileSync(join(ROOT, "clients/js/generated/replay_bg.wasm")) });
    expect(replay(readFileSync(file))).toEqual(hashes);
  });
}
