#!/usr/bin/env bash
# Packs what `make dist` built. Usage: package.sh FOLDER_OF_THE_PROGRAM FOLDER_FOR_THE_ARCHIVE
set -euo pipefail

readonly built=$1 out=$2
name="$("$built/faultfinder" --version | tr ' ' -)-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)"
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
readonly package="$staging/$name"

mkdir -p "$package/faultfinder-models" "$package/models" "$out"
cp -R "$built/faultfinder" "$built/faultfinder-page" LICENSE README.md docs examples "$package"
cp models/README.md "$package/models"
cp -R dist "$package/site"
"$built/faultfinder" internal-copy-models "$package/faultfinder-models"

tar -czf "$out/$name.tar.gz" -C "$staging" "$name"
echo "$out/$name.tar.gz"
