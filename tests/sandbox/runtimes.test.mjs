// A runtime in the home folder is brought into the sandbox, and nothing that lies beside it.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { writeFiles, writeProgram } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbes } from "./support/probe.mjs";

const NVM_NODE = ".nvm/versions/node/v20/bin/node";

/** Each says where Node is, and may put something in front of it and return that. */
const LAYOUTS = {
  "under a version manager": { at: NVM_NODE },
  "behind a shim": {
    at: ".manager/installs/node/bin/node",
    front: (home) => {
      writeFiles(home, { ".manager-version": "node" });
      const script = 'exec "$HOME/.manager/installs/$(cat "$HOME/.manager-version")/bin/node" "$@"';
      return writeProgram(join(home, ".manager/shims/node"), script);
    },
  },
  "behind a link": {
    at: NVM_NODE,
    front: (home) => {
      mkdirSync(join(home, "bin"));
      symlinkSync(join(home, NVM_NODE), join(home, "bin/node"));
      return join(home, "bin/node");
    },
  },
  "straight in ~/.local": { at: ".local/bin/node" },
  "straight in the home folder": { at: "bin/node" },
};

for (const [where, { at, front }] of Object.entries(LAYOUTS)) {
  test(`Node ${where}`, async (t) => {
    const world = createWorld(t);
    const node = join(world.home, at);
    cpSync(process.execPath, node);
    mkdirSync(join(node, "../../lib"));
    const personal = ["diary", ".local/share/diary"];
    writeFiles(world.home, Object.fromEntries(personal.map((name) => [name, "private"])));
    world.setPath([dirname(front?.(world.home) ?? node), world.env.PATH].join(delimiter));
    const { probe, onlyOutside } = await installProbes(world);

    assert.equal((await probe.can("self")).runtime, node);
    await onlyOutside("write", { path: join(node, "../../lib/planted") }, /EROFS/);
    for (const name of personal) await onlyOutside("read", { path: join(world.home, name) }, /ENOENT/);
  });
}
