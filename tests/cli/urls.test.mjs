// A manifest from an HTTPS URL.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { packageManifest } from "../support/plugins.mjs";
import { createPublisher } from "../support/signing.mjs";
import { startSecureSite, startSite } from "../support/site.mjs";
import { createWorld, textOf } from "../support/world.mjs";

async function setUp(t) {
  const world = createWorld(t);
  (await startNpmRegistry(world)).publish();
  const site = await startSecureSite(world);
  const publisher = await createPublisher(world);
  const manifest = await publisher.sign(packageManifest(world, "npx", { publisher_key: publisher.key }));
  site.pages.set("/plugin.yaml", { body: readFileSync(manifest, "utf8") });
  site.pages.set("/plugin.yaml.minisig", { body: readFileSync(`${manifest}.minisig`) });
  world.env.SSL_CERT_FILE = site.authority;
  return { world, site, url: `${site.url}/plugin.yaml` };
}

test("it installs, with the signature beside it", async (t) => {
  const { world, url } = await setUp(t);
  const { digest, signature } = await world.review(url);
  assert.equal(signature, "unknown-key");
  await world.json(["install", url, "--approve", digest]);
  assert.equal(textOf(await world.call("fixture", "echo", { message: "hi" })), "hi");
});

test("a change under the signature is refused, and so is one since the review", async (t) => {
  const { world, site, url } = await setUp(t);
  const { digest } = await world.review(url);
  site.pages.get("/plugin.yaml").body += "auto_start: true\n";
  await world.fails("bad-signature", ["review", url]);
  site.pages.delete("/plugin.yaml.minisig");
  assert.equal((await world.review(url)).signature, "unsigned");
  await world.fails("source-changed", ["install", url, "--approve", digest]);
});

test("a certificate that the user does not trust is refused", async (t) => {
  const { world, site, url } = await setUp(t);
  delete world.env.SSL_CERT_FILE;
  assert.match((await world.fails("download-failed", ["review", url])).text, /certificate/i);
  assert.deepEqual(site.requests, []);
});

test("a redirect to plain HTTP is not followed", async (t) => {
  const { world, site } = await setUp(t);
  const plain = await startSite(world);
  site.pages.set("/moved.yaml", { redirect: `${plain.url}/plugin.yaml` });
  await world.fails("download-failed", ["review", `${site.url}/moved.yaml`]);
  assert.deepEqual(plain.requests, []);
});

test("a missing or oversized manifest is refused", async (t) => {
  const { world, site } = await setUp(t);
  await world.fails(["source-not-found", "download-failed"], ["review", `${site.url}/absent.yaml`]);
  site.pages.set("/big.yaml", { body: "#".repeat(3 * 2 ** 20) });
  await world.fails("over-limit", ["review", `${site.url}/big.yaml`]);
});

test("an offline review does not fetch it", async (t) => {
  const { world, site, url } = await setUp(t);
  assert.notEqual((await world.run(["review", url, "--offline"])).code, 0);
  assert.deepEqual(site.requests, []);
});
