/** What differs between a module in a browser, a script tag and Node. Each entry point sets its own. */
export interface Platform {
  wasm(): Promise<Response | BufferSource>;
  webSocket(url: string): WebSocket;
}

export const platform: Platform = {
  // Bundlers know this form, and copy the file.
  wasm: () => fetch(new URL("./gavel.wasm", import.meta.url)),
  webSocket: (url) => new WebSocket(url),
};
