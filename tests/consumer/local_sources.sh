#!/usr/bin/env bash
# Prints a folder with the sources of each library that the runtime would fetch, for builds without a network.
# Those of zstd and meshoptimizer are Debian's, and the others are the headers in KILN_PINNED_PREFIX. It downloads them
# unless that is done, and needs no root. If apt cannot get them, it prints nothing.
set -euo pipefail
# shellcheck source=tools/scripts/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/scripts/debian.sh"
folder=$KILN_PINNED_PREFIX.sources
if [ ! -d "$folder" ]; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$work"/sources/{GLM,XXHASH,EXPECTED/include,FLATBUFFERS/include}
    cd "$work"
    { start_own_apt_for_sources "$(debian_release)" && own_apt source --download-only libzstd meshoptimizer; } || exit 0
    for name in zstd meshoptimizer; do
        mkdir "sources/${name^^}"
        tar -xf ./*"$name"_*.orig.tar.?z -C "sources/${name^^}" --strip-components=1
    done
    cp -r "$KILN_PINNED_PREFIX/include/glm" sources/GLM
    cp "$KILN_PINNED_PREFIX/include/xxhash.h" sources/XXHASH
    cp -r "$KILN_PINNED_PREFIX/include/tl" sources/EXPECTED/include
    cp -r "$KILN_PINNED_PREFIX/include/flatbuffers" sources/FLATBUFFERS/include
    mv sources "$folder"
fi
echo "$folder"
