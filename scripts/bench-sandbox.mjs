// `npm run bench:sandbox`: what confinement costs, beside the same plugin in `host` mode.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { interleave, mebibytes, median, milliseconds, withRelease } from "./lib/bench.mjs";

const STARTS = 40;
const DOWNLOADS = 15;
const MEGABYTES = 100;
const MODES = ["host", "confined"];

const payload = Buffer.alloc(MEGABYTES * 1e6);
const site = createServer((socket) => socket.end(payload))
  .listen(0, "127.0.0.1")
  .unref();
await once(site, "listening");
const { port } = site.address();

await withRelease(async ({ scratch, plugyard, install }) => {
  const granted = join(scratch, "granted");
  mkdirSync(granted);
  const permissions = [{ network: `127.0.0.1:${port}` }, { write: granted }];
  for (const mode of MODES) await install(mode, { mode, permissions });

  const starts = await interleave(STARTS, MODES, async (mode) => {
    await plugyard("stop", mode);
    return milliseconds(() => plugyard("start", mode));
  });
  const speeds = await interleave(DOWNLOADS, MODES, async (mode) => {
    const { structuredContent } = await plugyard("call", mode, "download", JSON.stringify({ port }));
    if (structuredContent.bytes !== payload.length) throw new Error("The download was cut short.");
    return MEGABYTES / structuredContent.seconds;
  });
  // bubblewrap's two processes are all that stays beside the plugin.
  const { pid } = await plugyard("show", "confined");
  const helpers = [pid, execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).trim()];

  const both = (samples) =>
    samples.map((values, index) => `${median(values).toFixed(1)} ${MODES[index]}`).join(", ");
  console.log(`Start, ms: ${both(starts)}`);
  console.log(`Download, MB/s: ${both(speeds)}`);
  console.log(`Helpers, MiB resident: ${helpers.map((id) => mebibytes(id, "Rss").toFixed(1)).join(", ")}`);
});
