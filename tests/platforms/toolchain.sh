#!/usr/bin/env bash
# Cross-builds all of kiln in build/PLATFORM, and tests it under Wine or qemu.
#   toolchain.sh windows|arm KILN
# KILN is a build of the system stack for this machine, which has the same versions of the libraries.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../..")
platform=$1 native=$(realpath "$2")
built=$root/build/$platform
KILN_TARGET_PREFIX=${KILN_TARGET_PREFIX:-$("$root/tools/platforms/$platform/libraries.sh")}
export KILN_TARGET_PREFIX

# The tests start the command, and the command starts itself, so the kernel must hand Arm64 programs to qemu. That is
# set in a namespace of this script's own, and leaves the machine as it was.
if [ "$platform" = arm ] && [ -z "${QEMU_LD_PREFIX:-}" ]; then
    export QEMU_LD_PREFIX=$KILN_TARGET_PREFIX
    elf='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
    mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
    # shellcheck disable=SC2016
    exec unshare --user --map-root-user --mount bash -c 'mount -t binfmt_misc none /proc/sys/fs/binfmt_misc &&
        printf %s "$0" >/proc/sys/fs/binfmt_misc/register && exec "$@"' \
        ":arm64:M::$elf:$mask:$(type -P qemu-aarch64):" "$here/toolchain.sh" "$@"
fi
if [ "$platform" = windows ] && [ -z "${WINEPREFIX:-}" ]; then
    export WINEPREFIX=$built/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    # Debian's Wine has no preloader. At random addresses, the heap of one process in several thousand covers a page
    # that Wine must map, and CreateProcess then fails or never returns.
    exec setarch --addr-no-randomize xvfb-run --auto-servernum "$here/toolchain.sh" "$@"
fi

options=("-DKILN_EXECUTABLE=$native")
if [ "$platform" = windows ]; then
    # GNU ld takes four minutes to link the tests, and this compiler ignores -fuse-ld.
    mkdir -p "$built/lld"
    printf '#!/bin/sh\nexec ld.lld "$@"\n' >"$built/lld/collect2"
    chmod +x "$built/lld/collect2"
    options+=("-DKILN_TEST_LINK_OPTIONS=-B$built/lld/;-fno-use-linker-plugin")
fi
cmake -S "$root" --preset "$platform" --log-level=WARNING "${options[@]}" >/dev/null
cmake --build "$built" --parallel "$(nproc)" --target kiln_tests kiln_cache_tests kiln_c_shared
work=$built/work
rm -rf "$work"
mkdir "$work"
cd "$work"

if [ "$platform" = windows ]; then
    trap 'wineserver --kill' EXIT
    wineboot --init
    # Otherwise a program that crashes waits for a click.
    wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f >/dev/null
    wineserver --wait
    wineserver --persistent
    emulator=(wine) suffix=.exe
    # What is checked from here on is the zip.
    cpack --config "$built/CPackConfig.cmake" -B "$root/build"
    unzip -q "$root"/build/kiln-*-Windows-AMD64.zip
    mv kiln-* kiln
    program=$work/kiln/bin/kiln.exe
    more_art=("$root"/../shared/{art,gltf-art,rigs,deform-poses})
    if x86_64-w64-mingw32-objdump -p kiln/bin/*.{exe,dll} | sed -n 's/.*DLL Name: //p' |
        grep -viE '^(advapi32|bcrypt|crypt32|gdi32|imm32|kernel32|msvcrt|opengl32|shell32|user32|ws2_32)\.dll$'; then
        echo "The zip needs those, which are not part of Windows"
        exit 1
    fi
else
    emulator=() suffix=
    program=$built/bin/kiln
    # qemu is some thirty times as slow as this machine, so the art with large textures and the long tests are left out.
    more_art=("$root"/../shared/{rigs,deform-poses})
    GTEST_FILTER=-$(grep -v '^#' "$here/slow_tests.txt" | paste -sd:)
    export GTEST_FILTER
fi
printf '#!/bin/sh\nexec %s %q "$@"\n' "${emulator[*]}" "$program" >foreign
chmod +x foreign

"$here/same_bytes.sh" "$native" "$work/foreign" "$root/samples/art" "${more_art[@]}"
if [ "$platform" = windows ]; then
    "$here/../consumer/check_zip.sh" "$work/kiln" "$work/foreign"
fi
if [ -f "$root/../shared/check.py" ]; then
    python3 "$root/../shared/check.py" cases --kiln "$work/foreign"
else
    echo "SKIPPED: there is no ../shared/check.py"
fi

"${emulator[@]}" "$built/bin/kiln_cache_tests$suffix" --gtest_brief=1
shards=()
for ((shard = 0; shard < $(nproc); ++shard)); do
    GTEST_TOTAL_SHARDS=$(nproc) GTEST_SHARD_INDEX=$shard "${emulator[@]}" "$built/bin/kiln_tests$suffix" >"tests-$shard.txt" 2>&1 &
    shards+=($!)
done
status=0
for shard in "${shards[@]}"; do
    wait "$shard" || status=1
done
grep -hvE '^\[( RUN +| +OK |-+)\]|^\s*$' tests-*.txt
exit $status
