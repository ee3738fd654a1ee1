// Builds dist/ from src/ and from what scripts/build-web has put in generated/.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

import { buildSync } from "esbuild";

import { constants, initSync } from "../generated/gavel_web.js";

/**
 * The others are typed by their values.
 * @type {Record<string, string | undefined>}
 */
const TYPES = { PROTOCOL_VERSION: "number", CONTROL_HELP: "readonly ControlHelp[]", LOST_ANSWER: "Answer" };
/** What only the package itself passes to and from the core. */
const PRIVATE = /^(Init|SyncInit|Entry$|Step$|RawMessage$)/;

function writeConstants() {
  initSync({ module: readFileSync("generated/gavel_web_bg.wasm") });
  /** @type {unknown} */
  const values = JSON.parse(constants());
  const all = Object.entries(values ?? {}).map(([name, it]) => [name, JSON.stringify(it)]);
  writeFileSync("generated/constants.js", all.map(([name, value]) => `export const ${name} = ${value};\n`).join(""));
  const declared = all.map(([name = "", value]) => `export declare const ${name}: ${TYPES[name] ?? `Readonly<${value}>`};\n`);
  writeFileSync("generated/constants.d.ts", `import type { Answer, ControlHelp } from "./views.js";\n${declared.join("")}`);
}

function writeViews() {
  const library = '/// <reference lib="esnext.disposable" />\n';
  const module = readFileSync("generated/gavel_web.d.ts", "utf8").replace(library, "");
  writeFileSync("generated/gavel_web.d.ts", library + module);
  const names = Array.from(module.matchAll(/^export (?:type|interface) (\w+)/gm), ([, name = ""]) => name);
  writeFileSync("generated/views.d.ts", `export type { ${names.filter((it) => !PRIVATE.test(it)).join(", ")} } from "./gavel_web.js";\n`);
}

process.chdir(resolve(import.meta.dirname, ".."));
writeConstants();
writeViews();
rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"], { stdio: "inherit" });
copyFileSync("generated/gavel_web_bg.wasm", "dist/gavel.wasm");
buildSync({
  entryPoints: ["dist/global.js"],
  outfile: "dist/gavel.js",
  bundle: true,
  minify: true,
  target: "es2023",
  globalName: "Gavel",
  logOverride: { "empty-import-meta": "silent" },
});
execFileSync(process.execPath, ["sample/make-models.js"], { stdio: "inherit" });
