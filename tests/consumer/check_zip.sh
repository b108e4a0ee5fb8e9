#!/usr/bin/env bash
# Builds the project beside this file for Windows against an unpacked zip, in the current folder, and runs it under Wine.
#   check_zip.sh UNPACKED_ZIP KILN
# KILN runs the zip's kiln.exe.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
unpacked=$1 kiln=$2
mkdir -p "game/the art"
cp "$here/CMakeLists.txt" "$here"/*.cpp "$here"/*.c game
printf 'v 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nf 1 2 3\r\n' >"game/the art/roof.obj"
KILN_TARGET_PREFIX=$unpacked cmake -G Ninja -S game -B game/build --log-level=WARNING -DDRAWS=ON \
    --toolchain "$here/../../cmake/toolchains/windows-mingw.cmake" "-DKILN_EXECUTABLE=$kiln"
cmake --build game/build
cp "$unpacked/bin/libkiln.dll" game/build

says() {
    [ "$(cd game/build && wine "./$1.exe" | tr -d '\r')" = "$2" ] || { echo "$1 does not say '$2'"; return 1; }
}
says game "1 triangles"
says walker "ground at 2.0"
says painter "red 51"
"$here/check_players.sh" "$kiln" "wine game/build/player.exe" "wine game/build/static_player.exe"
diff <(x86_64-w64-mingw32-objdump -p game/build/libkiln.dll | grep -oP '^\s+\[ *\d+\] \K[a-zA-Z_]\w+$' | sort) \
    <(grep -oP '^\w[\w *]* \Kkiln_\w+(?=\()' "$unpacked/include/kiln/kiln.h" | sort)
