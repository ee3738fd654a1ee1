/** Signing in and out. */

import { Refused, explain } from "./api.js";
import { find, part } from "./dom.js";
import { followRooms } from "./rooms.js";
import { forgetToken, keepToken, knownToken } from "./token.js";

const WRONG = "That is not this server's admin token.";
const tokenField = find("token", HTMLInputElement);
let watching = new AbortController();

function restart() {
  watching.abort();
  watching = new AbortController();
  return watching.signal;
}

function signOut(why = "") {
  forgetToken();
  askForToken(why);
}

/** @param {string} why */
function askForToken(why) {
  restart();
  part("dashboard").hidden = true;
  part("sign-in").hidden = false;
  part("sign-in-error").textContent = why;
  tokenField.value = "";
  tokenField.focus();
}

/** @param {string} token */
async function signIn(token) {
  const signal = restart();
  try {
    await followRooms(token, signal, () => {
      keepToken(token);
      part("sign-in").hidden = true;
      part("dashboard").hidden = false;
    });
    if (!signal.aborted) signOut("The server no longer takes that token.");
  } catch (error) {
    if (signal.aborted) return;
    // A token that no header can hold makes `fetch` fail before it asks.
    const isWrong = error instanceof Refused ? error.status === 401 : /[^!-~]/.test(token);
    if (isWrong) signOut(WRONG);
    else askForToken(`Cannot sign in: ${explain(error)}.`);
  }
}

function begin() {
  const token = knownToken();
  if (token) void signIn(token);
  else signOut();
}

part("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  void signIn(tokenField.value.trim());
});
part("sign-out").addEventListener("click", () => {
  signOut();
});
addEventListener("hashchange", begin);
begin();
