#!/usr/bin/env bash
# Builds the project beside this file in a temporary folder, and runs it.
#   check.sh tarball|fetch|offline KILN_BUILD_FOLDER CMAKE_OPTION...
# `offline` is `fetch` on a machine that has none of the runtime's libraries. It takes their sources from
# KILN_LOCAL_SOURCES, which is what local_sources.sh prints.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
way=$1 built=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p "game/the art"
cp "$here/CMakeLists.txt" "$here"/*.cpp "$here"/*.c "$here"/*.py game

if [ "$way" = tarball ]; then
    cpack --config "$built/CPackConfig.cmake" -B packed
    mkdir kiln
    tar -xf packed/kiln-*.tar.gz -C kiln --strip-components=1
    rm -rf packed
    # A library that graphics drivers also use comes from the system if it is there, and otherwise from fallback/.
    for name in $(env -u LD_LIBRARY_PATH ldd kiln/bin/kiln |
        grep -vE "=> $work/|linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so" | awk '{print $1}'); do
        if [ ! -e kiln/lib*/kiln/fallback/"$name" ]; then
            echo "The tarball lacks $name"
            exit 1
        fi
    done
    for library in assimp glm meshoptimizer zstd; do
        if ! grep -rqi copyright kiln/share/doc/kiln/licenses/*"$library"*; then
            echo "The tarball lacks the licence of $library"
            exit 1
        fi
    done
    options=("-DCMAKE_PREFIX_PATH=$work/kiln" -DCMAKE_DISABLE_FIND_PACKAGE_{glm,tl-expected,meshoptimizer,zstd}=ON)
else
    options=("-DKILN_SOURCES=$here/../.." "-DKILN_EXECUTABLE=$built/bin/kiln")
fi
if [ "$way" = offline ]; then
    if [ -z "${KILN_LOCAL_SOURCES:-}" ]; then
        echo "SKIPPED: KILN_LOCAL_SOURCES is not set"
        exit 77
    fi
    for library in "$KILN_LOCAL_SOURCES"/*; do
        options+=("-DFETCHCONTENT_SOURCE_DIR_KILN_$(basename "$library")=$library")
    done
    mkdir nothing
    options+=(-DFETCHCONTENT_FULLY_DISCONNECTED=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
        "-DCMAKE_FIND_ROOT_PATH=$work/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,INCLUDE,LIBRARY}=ONLY)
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

if [ "$way" = offline ] && readelf --dynamic build/game | grep -E 'zstd|meshopt|xxhash|flatbuffers'; then
    echo "The game needs those shared libraries"
    exit 1
fi

if [ "$way" = tarball ]; then
    library=$(echo kiln/lib*/libkiln.so)
    "$here/check_players.sh" kiln/bin/kiln build/player build/static_player "python3 game/player.py $work/$library"
    diff <(nm --dynamic --defined-only --format=just-symbols "$library" | sort) \
        <(grep -oP '^\w[\w *]* \Kkiln_\w+(?=\()' kiln/include/kiln/kiln.h | sort)

    if [ -x build/dropper ]; then
        python3 game/ramp.py >ramp.obj
        kiln/bin/kiln convert ramp.obj -o physics --strict
        # The hull's top is at 1 and the mesh's at 0.25, and the box is half a metre high.
        [ "$(build/dropper physics/ramp.obj.kmodel 0 4 8)" = "1.25 0.50 fell" ]
    else
        echo "SKIPPED: physics, as Bullet was not found"
    fi
fi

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
