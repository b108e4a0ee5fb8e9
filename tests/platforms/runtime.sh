#!/usr/bin/env bash
# Cross-builds the runtime in build/PLATFORM-runtime, and runs its tests under Wine, qemu or Node.
#   runtime.sh windows|arm|web KILN LOCAL_SOURCES
# KILN is a kiln for this machine, and LOCAL_SOURCES is what tests/consumer/local_sources.sh prints.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
platform=$1 kiln=$(realpath "$2") sources=$3
built=$(realpath -m "$here/../../build/$platform-runtime")
toolchains=$(realpath "$here/../../cmake/toolchains")
players=()

if [ "$platform" = windows ]; then
    options=(--toolchain "$toolchains/windows-mingw.cmake")
    export WINEPREFIX=$built/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    emulator=(wine) suffix=.exe
    trap 'wineserver --wait' EXIT
elif [ "$platform" = web ]; then
    options=("-DCMAKE_TOOLCHAIN_FILE=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake")
    players=("node $here/web_player.mjs $built/web")
    emulator=(node) suffix=.js
else
    options=(--toolchain "$toolchains/arm64-linux.cmake")
    emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu) suffix=
fi
for library in "$sources"/*; do
    options+=("-DFETCHCONTENT_SOURCE_DIR_KILN_$(basename "$library")=$library")
done
cmake -G Ninja -S "$here" -B "$built" --log-level=WARNING "${options[@]}" -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER -DFETCHCONTENT_FULLY_DISCONNECTED=ON
cmake --build "$built" --parallel "$(nproc)" -- -k 0

cd "$built"
"${emulator[@]}" "./kiln_platform_tests$suffix" --gtest_brief=1
"$here/../consumer/check_players.sh" "$kiln" "${emulator[*]} ./player$suffix" "${players[@]}"
[ "$platform" != web ] || cp creatures.kpack web
