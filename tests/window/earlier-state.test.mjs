import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { clientFile, configText, serverEntry } from "./support/client-files.mjs";
import { openWindow, worldWithBus } from "./support/desktop.mjs";

test("the review shows what is copied, and a credential store is granted only by its tick", async (t) => {
  const world = await worldWithBus(t, { env: { QUILL_ZONE: "north", QUILL_TOKEN: "sesame" } });
  writeFiles(world.home, { ".kube/config": "cluster", ".aws/credentials": "", ".quill/notes.txt": "old" });
  const prelude = '// kubectl, boto3, "~/.quill", process.env.QUILL_ZONE, process.env.QUILL_TOKEN\n';
  clientFile(world, "cursor", configText({ quill: serverEntry(world, { prelude }) }));
  const page = await openWindow(world);
  await page.click("Bring them in");
  await page.check("It may also need");
  await page.sees(join(world.home, ".quill"));
  await page.sees("QUILL_ZONE");

  await page.click("Read ~/.kube/config");
  await page.until("the plan has it", async () => (await page.text()).split("~/.kube/config").length > 2);
  await page.click("Bring in");
  await page.sees("Brought in 1 of 1");
  const { permissions, pass_env } = await world.json(["show", "quill"]);
  const inHome = permissions.filter(({ read }) => read?.startsWith("~"));
  assert.deepEqual([inHome, pass_env], [[{ read: "~/.kube/config" }], ["QUILL_ZONE"]]);
});
