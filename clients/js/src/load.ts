import init from "../generated/gavel_web.js";
import { JoinError, messageOf } from "./close.js";
import { platform } from "./platform.js";

let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly, once. `join` does this itself: call it first to load early, or to say where
 * `gavel.wasm` is.
 */
export function load(wasm?: string | URL | BufferSource): Promise<void> {
  loading ??= init({ module_or_path: wasm ?? platform.wasm() }).then(
    () => undefined,
    (error: unknown) => {
      loading = undefined;
      throw new JoinError("setup", `gavel.wasm could not be loaded: ${messageOf(error)}`);
    },
  );
  return loading;
}
