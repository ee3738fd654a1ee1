// Joins, prints its secret and its body, and stays.
import { join } from "@gavel/client";

const [server = "", secret] = process.argv.slice(2);
const room = await join(server, { name: "Ann", secret });
const stop = room.on("frame", ({ hud }) => {
  // The warm-up has a caption, and its body is not the match's.
  if (!room.me || hud.standing.caption !== "") return;
  console.log(room.secret, room.me.id);
  stop();
});
