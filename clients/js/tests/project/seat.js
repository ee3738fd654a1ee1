// Joins, prints its secret and its body, and stays.
import { join } from "@gavel/client";

const [server = "", secret] = process.argv.slice(2);
const room = await join(server, { name: "Ann", secret });
const stop = room.on("frame", ({ hud }) => {
  if (!room.me || !hud.standing.caption.startsWith("First to")) return;
  console.log(room.secret, room.me.id);
  stop();
});
