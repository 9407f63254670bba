#!/usr/bin/env bash
# Type-checks and lints the macOS and Windows code from Linux. It runs none of it.
# Needs clang and llvm, and a Rust toolchain on PATH with both targets' standard libraries; see docs/development.md.
set -euo pipefail
cd "$(dirname "$0")/.."

export CC_aarch64_apple_darwin=clang AR_aarch64_apple_darwin=llvm-ar
for target in aarch64-apple-darwin x86_64-pc-windows-msvc; do
  # Without the default features SQLite is not compiled, which would need each system's own C headers.
  cargo clippy --workspace --locked --no-default-features --target "$target" -- -D warnings
done
