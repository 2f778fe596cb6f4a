#!/usr/bin/env bash
# Turns what Trunk built in that folder into a site: splits and minifies the code, then adds the charts and the models.
set -euo pipefail

readonly SITE=$1
# The same browsers as in `.browserslistrc`.
readonly MINIFY=(esbuild --minify "--target=chrome111,firefox121,safari16.4" --log-level=warning --allow-overwrite)

scripts/split-page.sh "$SITE"

"${MINIFY[@]}" web/scripts/boot.js --bundle --format=esm --outfile="$SITE/boot.js"
# `put_words_into_page` fills the first line in.
"${MINIFY[@]}" web/scripts/embed.js --banner:js='{const WORDS = {"":["Get help","Close"]};' --footer:js='}' --outfile="$SITE/embed.js"
for glue in "$SITE"/worker-*_bg.wasm; do
  "${MINIFY[@]}" web/scripts/worker.js --outfile="${glue%_bg.wasm}_loader.js"
done
"${MINIFY[@]}" web/scripts/download.js web/scripts/service-worker.js --outdir="$SITE"
"${MINIFY[@]}" web/styles.css web/studio.css --outdir="$SITE"
"${MINIFY[@]}" "$SITE"/{faultfinder-app,studio}.js "$SITE"/worker-*[^r].js --outdir="$SITE"

echo "==> Building the program, which then adds the charts and the models" >&2
cargo run --release --locked -- internal-stock-site "$SITE"
