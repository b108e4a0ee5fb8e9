#!/usr/bin/env bash
# Builds the project beside this file in a temporary folder, and runs it.
#   check.sh tarball|fetch KILN_BUILD_FOLDER CMAKE_OPTION...
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
way=$1 built=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p "game/the art"
cp "$here/CMakeLists.txt" "$here"/*.cpp game

if [ "$way" = tarball ]; then
    cpack --config "$built/CPackConfig.cmake" -B packed
    mkdir kiln
    tar -xf packed/kiln-*.tar.gz -C kiln --strip-components=1
    rm -rf packed
    foreign=$(env -u LD_LIBRARY_PATH ldd kiln/bin/kiln | grep -vE "=> $work/|linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so" || true)
    if [ -n "$foreign" ]; then
        echo "The tarball lacks: $foreign"
        exit 1
    fi
    options=("-DCMAKE_PREFIX_PATH=$work/kiln" -DCMAKE_DISABLE_FIND_PACKAGE_{glm,tl-expected,meshoptimizer,zstd}=ON)
else
    options=("-DKILN_SOURCES=$here/../.." "-DKILN_EXECUTABLE=$built/bin/kiln")
fi

cmake -G Ninja -S game -B build "${options[@]}" "$@"
roof='v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\n'
for expected in 1 2; do
    printf '%b' "$roof" >"game/the art/roof.obj"
    cmake --build build
    [ "$(cd build && ./game)" = "$expected triangles" ]
    roof+='f 1 3 4\n'
done

[ "$(build/walker)" = "ground at 2.0" ]

if [ -x build/painter ]; then
    painted=$(build/painter) || status=$?
    if [ "${status:-0}" = 77 ]; then
        echo "SKIPPED: drawing, as there is no OpenGL driver"
    else
        [ "$painted" = "red 51" ]
        kiln/bin/kiln render "game/the art/roof.obj" -o roof.png
        grep -q IHDR roof.png
    fi
fi
