const KEY = "gavel.token";

/** What the page's address says: `?room=NAME#token=JWT`. */
export interface Invitation {
  room: string | null;
  token: string | null;
}

/** A browser sends a fragment to nobody. The token leaves the address bar, and lasts as long as the tab. */
export function readInvitation(): Invitation {
  let token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) history.replaceState(null, "", location.pathname + location.search);
  try {
    if (token === null) token = sessionStorage.getItem(KEY);
    else sessionStorage.setItem(KEY, token);
  } catch {
    // It then lasts until the page is reloaded.
  }
  return { room: new URLSearchParams(location.search).get("room"), token };
}
