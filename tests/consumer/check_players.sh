#!/usr/bin/env bash
# Cooks a character in the current folder, and checks what each command, a build of player.c or player.py, says about it.
#   check_players.sh KILN COMMAND...
set -euo pipefail
kiln=$1
shift
"$kiln" build "$(dirname "${BASH_SOURCE[0]}")/../../samples/art/creatures" -o creatures --pack creatures.kpack --compress --lods 1
# The command's own export is the reference: the highest vertex, half a second into the clip.
"$kiln" export creatures/sprout.fbx.kmodel --clip Bow --time 0.5 -o bow.obj
top=$(awk '$1 == "v" && (!seen++ || $3 > top) { top = $3 } END { printf "%.3f", top }' bow.obj)
expected="$(grep -c '^f ' bow.obj) triangles, Bow at 0.50 s, top at $top"
for command in "$@"; do
    said=$($command creatures.kpack sprout.fbx Bow | tr -d '\r')
    if [ "$said" != "$expected" ]; then
        echo "$command said '$said', and not '$expected'"
        exit 1
    fi
    echo "$command: $said"
done
