// `npm run generate`: rewrites the generated files. Without the variable, the same test checks them.

import { cargo } from "./lib/cargo.mjs";
import { setUp } from "./lib/setup.mjs";

setUp();
cargo("test", ["--test", "generated"], { env: { ...process.env, PLUGYARD_GENERATE: "1" } });
