#!/usr/bin/env bash
# Serves the page on that port, and builds it anew when a source changes. The worker for WebGPU takes as long to build
# as all the rest, so it is added once the page answers. A change to `index.html` needs a restart.
set -euo pipefail

readonly PORT=$1 PAGE=served.html

add_gpu_worker() {
  until (: <"/dev/tcp/127.0.0.1/$PORT") 2>/dev/null; do sleep 1; done
  echo "==> The page is at http://127.0.0.1:$PORT/. The worker for WebGPU is being built meanwhile." >&2
  nice cargo build --quiet --locked --release --target wasm32-unknown-unknown \
    --manifest-path web/worker/Cargo.toml --bin worker-webgpu --features webgpu
  cp index.html $PAGE
}

grep -v worker-webgpu index.html >$PAGE
if [ "${GPU_WORKER:-}" != no ]; then
  # In a process group of its own, so that Cargo ends with it.
  set -m
  add_gpu_worker </dev/null &
  trap 'kill -- -$! 2>/dev/null || true' EXIT
  set +m
fi
trunk serve --port "$PORT" --watch={$PAGE,src,engine,models/src,web,charts,messages} --html-output index.html $PAGE
