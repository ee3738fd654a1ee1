/** Keeps the token for as long as the tab lives. */

const KEY = "gavel-admin-token";

/** The one in the address, which is then taken out of it, or else the one that was kept. */
export function knownToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return sessionStorage.getItem(KEY);
  history.replaceState(null, "", location.pathname);
  return given;
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(KEY, token);
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
}
