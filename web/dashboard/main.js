/** Signing in and out, and choosing a room. */

/** @import { Room } from "./api.js" */
import { Refused, caller, explain } from "./api.js";
import { find, part, setOptions } from "./dom.js";
import { watchRoom } from "./room.js";
import { forgetToken, keepToken, knownToken } from "./token.js";

const WRONG = "That is not this server's admin token.";
const tokenField = find("token", HTMLInputElement);
const roomList = find("rooms", HTMLSelectElement);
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
    /** @type {{ rooms: Room[] }} */
    const { rooms } = await caller(token, signal, "rooms")("");
    keepToken(token);
    setOptions(roomList, rooms.map((room) => room.name));
    part("sign-in").hidden = true;
    part("dashboard").hidden = false;
    const room = rooms[roomList.selectedIndex];
    if (!room) return;
    const call = caller(token, signal, `rooms/${encodeURIComponent(room.name)}`);
    roomList.addEventListener("change", () => void signIn(token), { signal });
    watchRoom(room, call, signal, () => {
      signOut("The server no longer takes that token.");
    });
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
