// Joins, prints its secret and its body, and stays.
import { join } from "@gavel/client";

import { untilMatch } from "./scenario.js";

const [server = "", secret] = process.argv.slice(2);
const room = await join(server, { name: "Ann", secret });
await untilMatch(room);
console.log(room.secret, room.me?.id);
