# shellcheck shell=bash
# Sourced by `run` and `lint`. Everything goes into a cache outside the checkout.

BENCHES=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/faultfinder/bench
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# once NAME FILE... runs make_NAME on an empty $CACHE/NAME, unless that was made from the same files.
once() {
  local name=$1 folder=$CACHE/$1 stamp
  shift
  stamp=$(cd "$BENCHES" && cat "$@" | cksum)
  [ "$(cat "$folder/stamp" 2>/dev/null)" = "$stamp" ] && return
  echo "==> Preparing $folder" >&2
  rm -rf "${folder:?}"
  mkdir -p "$CACHE"
  "make_$name" "$folder" >&2
  echo "$stamp" >"$folder/stamp"
}

make_node() {
  mkdir "$1"
  cp "$BENCHES/package.json" "$1"
  npm install --prefix "$1" --include=dev --ignore-scripts --no-package-lock --no-audit --no-fund
}

install_node_packages() {
  once node package.json
  # Node and tsc look for packages only beside the source.
  ln -sfn "$CACHE/node/node_modules" "$BENCHES/node_modules"
}
