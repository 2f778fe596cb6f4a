#!/usr/bin/env bash
# Installs each named tool unless it is there already. The Makefile sets TOOLS, and puts its folders on PATH.
set -euo pipefail

readonly TRUNK_VERSION=0.21.14
readonly BINARYEN_VERSION=121
readonly ESBUILD_VERSION=0.28.0
readonly WASM=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null; }
announce() { echo "==> Installing $1" >&2; }
fail() {
  echo "error: $1" >&2
  exit 1
}

# These tools do little work, so a quick build beats a fast program.
from_source() {
  CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
    cargo install --force --root "$TOOLS" --target-dir "$TOOLS/build" "$@"
  rm -rf "$TOOLS/build"
}

from_conda_forge() {
  local environment=$1
  shift
  has micromamba && micromamba create --yes --quiet --prefix "$TOOLS/$environment" --channel conda-forge "$@"
}

from_system() {
  local debian_package=$1 homebrew_package=$2 as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  if has apt-get; then
    "${as_root[@]}" apt-get update --quiet
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$debian_package"
  elif has brew; then
    brew install "$homebrew_package"
  else
    fail "there is no apt-get or brew here: install $debian_package yourself, and run make again"
  fi
}

install_wasm_target() {
  [ -d "$(rustc --print target-libdir --target $WASM)" ] && return
  announce "Rust's $WASM target"
  rustup target add $WASM || from_conda_forge rust rust=1.96.0 rust-std-$WASM=1.96.0 ||
    fail "neither rustup nor micromamba could install the $WASM target"
}

install_trunk() {
  [ "$(trunk --version 2>/dev/null)" = "trunk $TRUNK_VERSION" ] && return
  announce "Trunk $TRUNK_VERSION"
  from_conda_forge trunk trunk=$TRUNK_VERSION || from_source trunk --version $TRUNK_VERSION --locked
}

install_wasm_bindgen() {
  # The tool must have exactly the version of the library.
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  announce "wasm-bindgen $version"
  from_source wasm-bindgen-cli --version "$version" --bin wasm-bindgen
}

# Debian 12's binaryen is too old for what wasm-bindgen writes.
install_wasm_opt() {
  local version
  version=$(wasm-opt --version 2>/dev/null | cut -d ' ' -f 3) || true
  [ "${version:-0}" -ge "$BINARYEN_VERSION" ] && has wasm-split && return
  announce "wasm-opt and wasm-split"
  from_conda_forge binaryen binaryen="$BINARYEN_VERSION" || from_source wasm-opt --version 0.116.1
}

install_esbuild() {
  has esbuild && return
  announce esbuild
  from_conda_forge esbuild esbuild=$ESBUILD_VERSION || from_system esbuild esbuild
}

install_node_packages() {
  if ! has npm || ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; then
    announce Node.js
    from_conda_forge node nodejs=22 || from_system npm node
  fi
  npm ls --prefix web &>/dev/null && return
  announce "the linters for the page, axe-core and jsQR"
  npm install --prefix web --no-package-lock --no-audit --no-fund --ignore-scripts
}

install_firefox() {
  for browser in "${FIREFOX:-}" firefox-esr firefox; do
    has "$browser" && return
  done
  announce "Firefox (to use another, set FIREFOX to its path)"
  from_system firefox-esr firefox
}

install_webkit() {
  { [ -n "${WEBKIT:-}" ] || has WebKitWebDriver; } && has Xvfb && return
  announce "WebKitGTK (to use another, set WEBKIT to the path of its MiniBrowser)"
  from_system webkit2gtk-driver webkitgtk
  from_system xvfb xorg-server
}

install_nginx() {
  has openssl || from_system openssl openssl
  has nginx || has /usr/sbin/nginx && return
  announce nginx
  from_system nginx-light nginx
}

install_linters() {
  if ! cargo clippy --version &>/dev/null || ! cargo fmt --version &>/dev/null; then
    announce "clippy and rustfmt"
    rustup component add clippy rustfmt
  fi
  has shellcheck && return
  announce ShellCheck
  from_system shellcheck shellcheck
}

install_browser() {
  for browser in "${CHROME:-}" chromium chromium-browser google-chrome google-chrome-stable; do
    has "$browser" && return
  done
  [ -d "/Applications/Google Chrome.app" ] && return
  announce "Chromium (to use another Chrome, set CHROME to its path)"
  from_system chromium google-chrome
}

for tool in "$@"; do
  "install_$tool"
done
