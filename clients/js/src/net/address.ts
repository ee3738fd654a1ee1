import { JoinError } from "../close.js";

/** Reads `http://host:port`, `https://host/path/` or `host:port`. Routes are relative to `base`. */
export function parseAddress(url: string | URL): { base: URL; room: string | null } {
  const text = String(url).trim();
  const whole = /^[^/?]*:\d+($|[/?])/.test(text) ? `http://${text}` : text;
  if (!/^https?:\/\//i.test(whole) || !URL.canParse(whole)) {
    throw new JoinError("setup", `"${text}" is not a server's address, such as http://localhost:7780`);
  }
  const { origin, pathname, searchParams } = new URL(whole);
  // The address of the page is as good as that of its folder.
  const folder = pathname.replace(/\/([^/]*\.html)?$/, "");
  return { base: new URL(`${origin}${folder}/`), room: searchParams.get("room") || null };
}
