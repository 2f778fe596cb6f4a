#!/usr/bin/env bash
# Cargo's runner for tests that are built for the browser's target. They print nothing there, and a failure traps.
set -euo pipefail

node --input-type=module --eval '
  const { instance } = await WebAssembly.instantiate((await import("node:fs")).readFileSync(process.argv[1]));
  process.exitCode = instance.exports.main(0, 0);
' "$1"
