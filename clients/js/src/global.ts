// The entry point for a script tag, which gives the global `Gavel`.
import { platform } from "./platform.js";

export * from "./index.js";

const script = document.currentScript;
const base = (script instanceof HTMLScriptElement && script.src) || document.baseURI;
platform.wasm = () => fetch(new URL("./gavel.wasm", base));
