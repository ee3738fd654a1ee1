const KEY = "gavel.secret";
const BYTES = 32;

/** The resume secret. The tab keeps it, so a player who reloads the page comes back with its score. */
export function tabSecret(): number[] {
  const fresh = [...crypto.getRandomValues(new Uint8Array(BYTES))];
  try {
    const kept = sessionStorage.getItem(KEY)?.split(",").map(Number);
    if (kept?.length === BYTES) return kept;
    sessionStorage.setItem(KEY, fresh.join(","));
  } catch {
    // Storage is blocked, so the secret lasts until the page is reloaded.
  }
  return fresh;
}
