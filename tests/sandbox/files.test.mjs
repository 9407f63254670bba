// A confined plugin sees the system, its own files and its grants, and no other file.

import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe, installProbes, PROBE_SOURCE } from "./support/probe.mjs";

const contentOf = (path) => readFileSync(path, "utf8");

/** The options of the mount that holds `path`. Trying to write would harm the real system if it worked. */
async function mountOptions(probe, path) {
  const rows = (await probe.can("read", { path: "/proc/self/mountinfo" })).trim().split("\n");
  const mounts = rows.map((row) => row.split(" ")).map((fields) => ({ at: fields[4], options: fields[5] }));
  const holding = mounts.filter(({ at }) => at === "/" || `${path}/`.startsWith(`${at}/`));
  return holding
    .sort((one, other) => one.at.length - other.at.length)
    .at(-1)
    .options.split(",");
}

test("with no permissions", async (t) => {
  const world = createWorld(t);
  const { probe, host, onlyOutside } = await installProbes(world);
  const { env, uid } = await probe.can("self");

  await t.test("it runs as the user, and the system's programs work", async () => {
    assert.equal(uid, process.getuid());
    assert.equal(await probe.can("run", { argv: ["sh", "-c", "echo works | cat"] }), "works\n");
  });

  await t.test("system files are read-only, and the private ones are missing", async () => {
    for (const path of ["/usr/bin", "/etc/ssl/certs", "/etc", "/"]) {
      assert.ok((await mountOptions(probe, path)).includes("ro"), path);
    }
    await probe.can("run", { argv: ["test", "!", "-w", "/proc/sys/kernel/core_pattern"] });
    assert.ok((await mountOptions(host, "/etc")).includes("rw"));
    await onlyOutside("stat", { path: "/etc/shadow" }, /ENOENT/);
  });

  await t.test("its own files are read-only", async () => {
    const path = join(env.PLUGIN_ROOT, "probe.mjs");
    assert.equal(await probe.can("read", { path }), PROBE_SOURCE);
    await probe.cannot("run", { argv: ["chmod", "u+w", path, env.PLUGIN_ROOT] }, /Read-only/);
    await probe.cannot("write", { path });
    await host.can("run", { argv: ["chmod", "u+w", env.PLUGIN_ROOT] });
    await onlyOutside("write", { path: join(env.PLUGIN_ROOT, "new.mjs") }, /EROFS/);
  });

  await t.test("the home folder, other folders and the user's temporary files are out of reach", async () => {
    writeFiles(world.root, { "home/.ssh/key": "private", "work/plan": "private", "tmp/draft": "private" });
    for (const name of ["home/.ssh/key", "work/plan", "tmp/draft"]) {
      assert.equal(await onlyOutside("read", { path: join(world.root, name) }, /ENOENT/), "private");
    }
    assert.deepEqual(await probe.can("list", { path: env.HOME }), []);
  });

  await t.test("another plugin's files and data, and Plugyard's state, are out of reach", async () => {
    const other = (await host.can("self")).env;
    await host.can("write", { path: join(other.PLUGIN_DATA, "note") });
    const paths = [join(other.PLUGIN_ROOT, "probe.mjs"), join(other.PLUGIN_DATA, "note")];
    for (const path of [...paths, join(world.state, "plugyard.db")]) {
      await onlyOutside("stat", { path }, /ENOENT/);
    }
  });

  await t.test("its home and /tmp are its own, and its home and data folder last", async () => {
    const [inHome, passing] = [join(env.HOME, ".cache/note"), join("/tmp", world.marker)];
    const lasting = [inHome, join(env.PLUGIN_DATA, "note")];
    for (const path of [passing, ...lasting]) {
      await probe.can("write", { path, text: "kept" });
      assert.equal(await probe.can("read", { path }), "kept");
    }
    assert.deepEqual([inHome, passing].filter(existsSync), []);

    await world.restartService();
    await probe.cannot("read", { path: passing }, /ENOENT/);
    for (const path of lasting) assert.equal(await probe.can("read", { path }), "kept");
    assert.equal(contentOf(join((await world.json(["show", "probe"])).data_folder, "note")), "kept");
  });
});

test("with grants", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  const names = ["docs/a", "docs-private/a", "project/a", "one.txt", "two.txt", "log.txt"];
  writeFiles(world.home, Object.fromEntries(names.map((name) => [name, name])));
  symlinkSync(writeFiles(world.folder("disk/photos"), { a: "photo" }), home("photos"));
  const read = ["~/docs", "~/one.txt", "~/photos", "~/absent"].map((path) => ({ read: path }));
  const write = ["~/project", "~/log.txt", "~/made/later"].map((path) => ({ write: path }));
  const { probe, onlyOutside } = await installProbes(world, { permissions: [...read, ...write] });

  await t.test("a read grant is read at its real location, and cannot be changed", async () => {
    assert.equal(await probe.can("read", { path: home("docs/a") }), "docs/a");
    assert.equal(await probe.can("read", { path: home("one.txt") }), "one.txt");
    for (const name of ["docs/a", "docs/new", "one.txt"]) {
      await onlyOutside("write", { path: home(name) }, /EROFS/);
    }
    await onlyOutside("hard_link", { path: home("project/alias"), to: home("docs/a") });
    await onlyOutside("remove", { path: home("docs/a") }, /EROFS/);
  });

  await t.test("a write grant changes the real files", async () => {
    await probe.can("write", { path: home("project/deep/new"), text: "new" });
    await probe.can("rename", { path: home("project/deep/new"), to: home("project/moved") });
    await probe.can("remove", { path: home("project/a") });
    await probe.can("write", { path: home("log.txt"), text: "logged" });
    assert.deepEqual([contentOf(home("project/moved")), contentOf(home("log.txt"))], ["new", "logged"]);
    assert.equal(existsSync(home("project/a")), false);
  });

  await t.test("a missing folder is made for a write grant, and not for a read grant", async () => {
    await probe.can("write", { path: home("made/later/a"), text: "new" });
    assert.equal(contentOf(home("made/later/a")), "new");
    assert.equal(existsSync(home("absent")), false);
  });

  await t.test("a grant through the user's own link works under both names", async () => {
    for (const path of [home("photos/a"), join(world.root, "disk/photos/a")]) {
      assert.equal(await probe.can("read", { path }), "photo");
    }
  });

  await t.test("what is beside a grant stays out of reach, also through `..` or a link", async () => {
    await probe.can("symlink", { path: home("project/link"), to: home("two.txt") });
    for (const name of ["docs-private/a", "two.txt", "docs/../two.txt", "project/link"]) {
      await onlyOutside("read", { path: `${world.home}/${name}` }, /ENOENT/);
    }
  });
});

for (const access of ["read", "write"]) {
  test(`a ${access} grant around Plugyard's state and the keychain's files opens neither`, async (t) => {
    const world = createWorld(t, { state: "home/apps/state" });
    writeFiles(world.home, { "apps/a": "open", ".local/share/keyrings/login.keyring": "keys" });
    const permissions = [{ [access]: "~/apps" }, { [access]: "~/.local" }, { [access]: "~/apps/state/data" }];
    const { probe, host, onlyOutside } = await installProbes(world, { permissions });
    const [own, other] = [(await probe.can("self")).env, (await host.can("self")).env];
    await host.can("write", { path: join(other.PLUGIN_DATA, "note") });

    assert.equal(await probe.can("read", { path: join(world.home, "apps/a") }), "open");
    await probe.can("write", { path: join(own.PLUGIN_DATA, "note") });
    const closed = [
      join(world.state, "plugyard.db"),
      join(other.PLUGIN_ROOT, "probe.mjs"),
      join(other.PLUGIN_DATA, "note"),
      join(world.home, ".local/share/keyrings/login.keyring"),
    ];
    for (const path of closed) await onlyOutside("stat", { path }, /ENOENT/);
    await probe.cannot("rename", { path: world.state, to: `${world.state}-moved` });
    await onlyOutside("write", { path: join(world.state, "planted") }, /EROFS/);
  });
}

test("a link that the plugin plants does not widen its next start", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  const secrets = writeFiles(home("secrets"), { key: "private", "inner/key": "private" });
  const granted = ["project/written", "project/read", "project/parent/inner"];
  for (const name of granted) mkdirSync(home(name), { recursive: true });
  const [written, read, inner] = granted.map(home);
  const permissions = [{ write: "~/project" }, { write: written }, { read }, { write: inner }];
  const { probe, host } = await installProbes(world, { permissions });

  const data = (await probe.can("self")).env.PLUGIN_DATA;
  for (const path of [written, read, home("project/parent")]) await probe.can("remove", { path });
  // Protected names are mounted too, so a link under such a name is another way to ask for a mount.
  const planted = ["written", "read", "parent", ".vscode", ".git"].map((name) => home(`project/${name}`));
  for (const path of [...planted.slice(0, 3), join(data, "link")]) {
    await probe.can("symlink", { path, to: secrets });
  }
  for (const path of planted.slice(3)) symlinkSync(secrets, path);

  const assertClosed = async () => {
    for (const folder of [secrets, ...planted, inner, join(data, "link")]) {
      await probe.cannot("read", { path: join(folder, "key") }, /ENOENT/);
    }
  };
  assert.equal(await host.can("read", { path: join(inner, "key") }), "private");
  await world.restartService();
  await assertClosed();
  // Neither when the wider grant has gone, and the others have to be mounted by themselves.
  await world.json(["revoke", "probe", "write", home("project")]);
  await assertClosed();
});

test("a read grant on the whole computer still leaves out Plugyard's state", async (t) => {
  const world = createWorld(t);
  const path = join(writeFiles(world.home, { a: "open" }), "a");
  const probe = await installProbe(world, { permissions: [{ read: "/" }] });
  assert.equal(await probe.can("read", { path }), "open");
  await probe.cannot("write", { path }, /EROFS/);
  const database = join(world.state, "plugyard.db");
  assert.ok(existsSync(database));
  await probe.cannot("stat", { path: database }, /ENOENT/);
  await probe.cannot("stat", { path: `/proc/${process.pid}/cmdline` }, /ENOENT/);
});

test("a granted folder that was moved is said to be gone, and is made anew only when the user says so", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  const names = ["notes.d", ".memory"];
  for (const name of names) writeFiles(home(name), { a: "kept" });
  const probe = await installProbe(world, { permissions: names.map((name) => ({ write: `~/${name}` })) });
  await world.json(["stop", "probe"]);
  for (const name of names) renameSync(home(name), home(`${name}-moved`));

  for (const name of names) {
    await probe.cannot("list", { path: home(name) }, /^ENOENT.*\n.*has been moved or deleted/);
    await probe.cannot("write", { path: home(`${name}/b`) }, /has been moved or deleted/);
    assert.ok(!existsSync(home(name)));
  }
  const asked = async () => (await world.json(["blocked"])).map(({ target, gone }) => [target, gone]);
  assert.deepEqual(
    await asked(),
    names.map((name) => [home(name), true]),
  );
  assert.match((await world.json(["show", "probe"])).attention[0].message, /notes\.d, which is gone/);

  renameSync(home(".memory-moved"), home(".memory"));
  await world.json(["blocked", "probe", "--always", home("notes.d")]);
  assert.ok(statSync(home("notes.d")).isDirectory());
  await probe.can("write", { path: home("notes.d/b") });
  assert.equal(await probe.can("read", { path: home(".memory/a") }), "kept");
  assert.deepEqual(await asked(), []);
});

// Before 0.12, bubblewrap makes a mount point through a link, and has the host's files at /oldroot meanwhile.
test("a link in the way of a mount point makes nothing outside the sandbox (CVE-2026-87766)", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  writeFiles(world.home, { ".tool/state/a": "kept", ".config/git/ignore": "", "project/app/.vscode/a": "" });
  mkdirSync(home("project/.git"));
  const permissions = [{ write: "~/.tool/state" }, { write: "~/project" }];
  const probe = await installProbe(world, { permissions });
  const ownHome = join((await probe.can("self")).env.PLUGIN_DATA, ".home");
  await world.json(["stop", "probe"]);

  const outside = world.folder("outside");
  const inOwnHome = [".tool", ".config", "project"].map((name) => join(ownHome, name));
  for (const path of [...inOwnHome, home("project/app"), home("project/.git/hooks")]) {
    rmSync(path, { recursive: true });
    symlinkSync(`/oldroot${outside}`, path);
  }
  assert.equal(await probe.can("read", { path: home(".tool/state/a") }), "kept");
  assert.deepEqual(readdirSync(outside), []);
});
