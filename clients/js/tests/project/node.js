import * as kit from "@gavel/client";

import { run } from "./scenario.js";

await run(kit, new URLSearchParams(process.argv[2]));
