// The check of the layers, on small workspaces that break each of its rules.

import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { layerFaults } from "../../scripts/lib/layers.mjs";
import { writeFiles } from "../support/files.mjs";

/** `crates` is `{ name: { uses, "lib.rs": source, … } }`. */
function faultsOf(t, crates) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "plugyard-layers-")));
  t.after(() => rmSync(root, { recursive: true }));
  const members = JSON.stringify(Object.keys(crates));
  writeFiles(root, { "Cargo.toml": `[workspace]\nresolver = "3"\nmembers = ${members}` });
  for (const [name, { uses = [], ...sources }] of Object.entries(crates)) {
    const dependencies = uses.map((used) => `plugyard-${used} = { path = "../${used}" }`);
    const lines = ["[package]", `name = "plugyard-${name}"`, 'edition = "2024"', "[dependencies]"];
    writeFiles(join(root, name), { "Cargo.toml": [...lines, ...dependencies].join("\n") });
    writeFiles(join(root, name, "src"), { "lib.rs": "", ...sources });
  }
  return layerFaults(root);
}

test("a crate uses only those below it, and the window none above the API", (t) => {
  const crates = { api: { uses: ["edit", "state"] }, app: { uses: ["api", "state"] }, edit: {}, state: {} };
  assert.deepEqual(faultsOf(t, { ...crates, extra: {} }).sort(), [
    "plugyard-api depends on plugyard-state, which is above it.",
    "plugyard-app depends on plugyard-state, which is above it.",
    "plugyard-extra has no place in scripts/lib/layers.mjs.",
  ]);
});

test("a cycle is found at any depth, however its paths are written", (t) => {
  const state = {
    "lib.rs": "mod outer;",
    "outer/mod.rs": "mod a; mod b; mod c; mod d; mod apart; pub use b::B as Renamed; pub use d::*;",
    "outer/a.rs": "use super::{apart::{self, Other}, Renamed}; pub struct A;",
    "outer/b.rs": "pub struct B; mod inner { fn f<'a>(quote: &'a char) { '\"'; crate::outer::c::run(); } }",
    "outer/c.rs": "use super::*; pub fn run() -> D {}",
    "outer/d.rs": "#[cfg(test)] use x::{y}; #[cfg(not(test))] pub struct D(super::a::A);",
    "outer/apart.rs": "pub struct Other;",
  };
  assert.deepEqual(faultsOf(t, { state }).join().split("\n"), [
    "These modules of plugyard-state::outer form a cycle: a, b, c, d",
    "  a -> b: super::Renamed in state/src/outer/a.rs",
    "  b -> c: crate::outer::c::run in state/src/outer/b.rs",
    "  c -> d: D in state/src/outer/c.rs",
    "  d -> a: super::a::A in state/src/outer/d.rs",
  ]);
});

test("a parent, a test, a comment and a string close no cycle", (t) => {
  const state = {
    "lib.rs": "mod a; mod b; pub use a::A; struct Shared(a::A, b::B);",
    "a.rs": "use crate::{Shared, b::B}; pub struct A;",
    "b.rs": `/// See [crate::a::A].
      pub struct B(super::Shared);
      const TEXTS: [&str; 2] = ["\\" crate::a::A", r#"" crate::a::A"#];
      #[cfg(all(test, unix))]
      mod tests { use crate::a::A; }`,
  };
  assert.deepEqual(faultsOf(t, { state }), []);
});

test("a name that a parent takes from several children leads to the child that defines it", (t) => {
  const state = {
    "lib.rs": "mod a; mod b; mod c; pub use a::*; pub use c::*;",
    "a.rs": "use super::{C, b::B};",
    "b.rs": "pub struct B(super::C);",
    "c.rs": "pub struct C;",
  };
  assert.deepEqual(faultsOf(t, { state }), []);
});

test("only the engine names Engine, and nothing holds it weakly", (t) => {
  const crates = {
    engine: { "lib.rs": "pub struct Engine; struct Part(std::sync::Weak<crate::Engine>);" },
    fuzz: { uses: ["engine"], "lib.rs": "use plugyard_engine::{Engine};" },
    state: { "lib.rs": "use base64::Engine;" },
  };
  assert.deepEqual(faultsOf(t, crates).sort(), [
    "engine/src/lib.rs holds a Weak<Engine>. Give it the parts that it needs.",
    "fuzz/src/lib.rs names Engine, which only plugyard-engine may.",
  ]);
});
