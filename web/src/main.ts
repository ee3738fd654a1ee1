import "./theme.css";

import init from "#wasm";

await init();
