// Plugyard takes a bundle's signature where `openssl cms` does, and no flag gets a broken one past it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { zip as zipFiles } from "../support/plugins.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import {
  bundleFiles,
  createCertificate,
  joinSigned,
  opensslAccepts,
  packBundle,
  signBundle,
  signWithOpenssl,
  splitSigned,
} from "./support/bundles.mjs";
import { writeSource } from "./support/sources.mjs";

function withFlippedBit(bytes, index) {
  const changed = Buffer.from(bytes);
  changed[index] ^= 1;
  return changed;
}

test("a bundle that the official tool signed installs, and its certificate can be trusted", async (t) => {
  const world = createWorld(t);
  const certificate = await createCertificate(world, { name: "Example Tools" });
  const bundle = await packBundle(world);
  assert.equal((await world.review(bundle)).signature, "unsigned");

  await signBundle(world, bundle, certificate);
  assert.ok(await opensslAccepts(world, readFileSync(bundle)));
  const plan = await world.review(bundle);
  assert.deepEqual(
    [plan.name, plan.version, plan.signature, plan.signer_key, plan.mode, plan.auto_start],
    ["bundled", "1.2.3", "unknown-key", certificate.id, "confined", false],
  );
  assert.match(plan.warnings.join(), /Example Tools/);
  await world.fails("approval-needed", ["install", bundle, "--yes"]);

  await world.json(["trust", "add", certificate.id]);
  const [{ signature }] = await world.json(["install", bundle, "--yes"]);
  assert.equal(signature, "trusted");
  assert.equal(textOf(await world.call("bundled", "echo", { message: "hi" })), "hi");

  await t.test("another certificate of the same name is not trusted, and cannot replace it", async () => {
    const other = await createCertificate(world, { name: "Example Tools" });
    const second = await signBundle(world, await packBundle(world, { version: "2.0.0" }), other);
    assert.equal((await world.review(second)).signature, "unknown-key");
    await world.installFails("signer-changed", second);
    assert.equal((await world.json(["show", "bundled"])).version, "1.2.3");
  });

  await world.json(["trust", "remove", certificate.id]);
  assert.equal((await world.review(bundle)).signature, "unknown-key");
});

test("the signer is the certificate that signed, not the issuer that comes with it", async (t) => {
  const world = createWorld(t);
  const issuer = await createCertificate(world, { name: "Issuer" });
  const certificate = await createCertificate(world, { issuer });
  const bundle = await signBundle(world, await packBundle(world), certificate);
  assert.ok(await opensslAccepts(world, readFileSync(bundle)));
  await world.json(["trust", "add", issuer.id]);
  const { signature, signer_key } = await world.review(bundle);
  assert.deepEqual([signature, signer_key], ["unknown-key", certificate.id]);
});

test("a changed bundle is refused, even from a trusted signer", async (t) => {
  const world = createWorld(t);
  const certificate = await createCertificate(world);
  await world.json(["trust", "add", certificate.id]);
  const signed = readFileSync(await signBundle(world, await packBundle(world), certificate));
  const { zip, signature } = splitSigned(signed);
  const otherZip = zipFiles(bundleFiles(world, { args: ["--label=other"] }));
  const changes = {
    "one bit of the zip": joinSigned(withFlippedBit(zip, 100), signature),
    "a file's date, which no checksum of the zip covers": joinSigned(withFlippedBit(zip, 12), signature),
    "another zip": joinSigned(otherZip, signature),
    "bytes between the zip and the signature": joinSigned(Buffer.concat([zip, Buffer.from("x")]), signature),
    "one bit of the signature": joinSigned(zip, withFlippedBit(signature, signature.length - 1)),
    "half a signature": joinSigned(zip, signature.subarray(0, signature.length / 2)),
    "an empty signature": joinSigned(zip, Buffer.alloc(0)),
    "a block that ends in the signature": signed.subarray(0, -200),
    "a block without its end": signed.subarray(0, -"MCPB_SIG_END".length),
    "a block that ends in its length": signed.subarray(0, zip.length + "MCPB_SIG_V1".length + 2),
  };
  for (const [change, bytes] of Object.entries(changes)) {
    await t.test(change, async () => {
      assert.equal(await opensslAccepts(world, bytes), false);
      const source = writeSource(world, bytes, "changed.mcpb");
      await world.installFails("bad-signature", source, ["--allow-scripts", "--allow-build"]);
    });
  }
  await assertNothingInstalled(world);
});

for (const kind of ["RSA", "P-256"]) {
  test(`a signature by \`openssl cms\` with ${kind}`, async (t) => {
    const world = createWorld(t);
    const certificate = await createCertificate(world, { kind });
    await world.json(["trust", "add", certificate.id]);
    const zip = zipFiles(bundleFiles(world));
    for (const flags of [[], ["-noattr"], ["-keyid"]]) {
      const signature = await signWithOpenssl(world, zip, certificate, flags);
      const good = joinSigned(zip, signature);
      assert.ok(await opensslAccepts(world, good));
      assert.equal((await world.review(writeSource(world, good))).signature, "trusted", flags.join());
      for (const bad of [
        joinSigned(withFlippedBit(zip, 12), signature),
        joinSigned(zip, withFlippedBit(signature, signature.length - 1)),
      ]) {
        assert.equal(await opensslAccepts(world, bad), false);
        await world.installFails("bad-signature", writeSource(world, bad));
      }
    }
    const anonymous = joinSigned(zip, await signWithOpenssl(world, zip, certificate, ["-nocerts"]));
    await world.installFails("bad-signature", writeSource(world, anonymous));
  });
}
