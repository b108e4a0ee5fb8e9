#!/usr/bin/env bash
# Checks, in the current folder, that two builds of kiln cook each folder of art to the same bytes, and that each reads
# the other's pack.
#   same_bytes.sh KILN OTHER_KILN ART...
set -euo pipefail
programs=("$1" "$2")
shift 2
for art in "$@"; do
    if [ ! -d "$art" ]; then
        echo "SKIPPED: there is no $art"
        continue
    fi
    rm -rf same
    for side in 0 1; do
        "${programs[side]}" build "$art" -o "same/$side" --pack "same/$side.kpack" --compress >same.txt 2>&1 ||
            { cat same.txt && exit 1; }
    done
    diff --recursive --brief --exclude=.kiln same/0 same/1
    cmp same/0.kpack same/1.kpack
    "${programs[0]}" verify same/1.kpack >/dev/null
    "${programs[1]}" verify same/0.kpack >/dev/null
    echo "$art: the same bytes in $(find same/0 -type f ! -path '*/.kiln/*' | wc -l) files and the pack"
done
