// Levels are kept by hash, so that a later join need not download them. The core computes each
// hash anew, so a damaged copy only costs a download. Without storage, nothing is kept.

const CACHE = "gavel-levels-v1";
const MAX_LEVELS = 4;

/** The kept levels end to end, the newest first. */
export interface KeptLevels {
  bytes: Uint8Array;
  lengths: Uint32Array;
}

export async function keptLevels(): Promise<KeptLevels> {
  try {
    const responses = await (await caches.open(CACHE)).matchAll();
    const levels = await Promise.all(responses.toReversed().map((it) => it.blob()));
    const bytes = new Uint8Array(await new Blob(levels).arrayBuffer());
    return { bytes, lengths: Uint32Array.from(levels, (it) => it.size) };
  } catch {
    return { bytes: new Uint8Array(), lengths: new Uint32Array() };
  }
}

export async function keepLevel(hash: string, bytes: Uint8Array): Promise<void> {
  try {
    const cache = await caches.open(CACHE);
    await cache.put(`/gavel-level/${hash}`, new Response(bytes.slice()));
    await Promise.all((await cache.keys()).slice(0, -MAX_LEVELS).map((it) => cache.delete(it)));
  } catch {
    // Node and pages that are not secure have no cache, and a browser's may be full.
  }
}
