/** For each step of a first connection. */
export const PATIENCE_MS = 10_000;

/** Runs `job` with a signal that aborts when the time is up, when `outer` does, or when the job has ended. */
export async function within<T>(ms: number, outer: AbortSignal | undefined, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const inner = new AbortController();
  const timer = setTimeout(() => inner.abort(new DOMException("nothing answered", "TimeoutError")), ms);
  outer?.addEventListener("abort", () => inner.abort(), { signal: inner.signal });
  if (outer?.aborted) inner.abort();
  try {
    return await job(inner.signal);
  } finally {
    clearTimeout(timer);
    inner.abort();
  }
}

/** Resolves early if the signal aborts. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", wake);
  });
}

/** Waits for `opening`. If the signal aborts first, it calls `cancel` and rejects. */
export function unlessAborted<T>(opening: Promise<T>, signal: AbortSignal, cancel: () => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      reject(signal.reason as Error);
      cancel();
    };
    signal.addEventListener("abort", abort);
    void opening.finally(() => signal.removeEventListener("abort", abort)).then(resolve, reject);
  });
}
