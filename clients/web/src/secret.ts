const KEY = "gavel.resume-secret";

/** The tab keeps the resume secret, so a player who reloads the page comes back with its score. */
export function keptSecret(): string | null {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export function keepSecret(secret: string): void {
  try {
    sessionStorage.setItem(KEY, secret);
  } catch {
    // Storage is blocked, so a player who leaves comes back as a new one.
  }
}
