#!/usr/bin/env bash
# Compiles the runtime, the pipeline and the kiln command for a POSIX system that cannot be linked for here.
#   compile.sh FOLDER PINNED_PREFIX COMPILER...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
built=$1 headers=$2/include
shift 2
mkdir -p "$built"
echo '#define KILN_CODE_DIGEST ""' >"$built/code_digest.h"
options=(-std=c++20 -g0 -Werror -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL '-DKILN_VERSION=""' "-I$built" -I. -Ipipeline -Itools
    -Iruntime/{{core,world}/{details,include,src},c/include} -isystem schemas/generated)
for folder in "" /Imath /OpenEXR; do
    options+=(-idirafter "$headers$folder")
done
# As in a unity build, each folder is one unit. The runtime's files are compiled one by one.
rm -f "$built"/*.cpp
git ls-files --cached --others --exclude-standard 'pipeline/*.cpp' 'tools/cli/*.cpp' 'tools/kiln/*.cpp' 'runtime/*/src/*.cpp' \
    ':!runtime/render' ':!*_windows.cpp' ':!*_avx2.cpp' | while read -r file; do
    [[ $file =~ ^runtime/|/hash_file.cpp$|/fbx/arrays.cpp$ ]] && unit=$file || unit=${file%/*}.cpp
    echo "#include \"$file\"" >>"$built/${unit//\//_}"
done
printf '%s\0' "$built"/*.cpp | xargs -0 -I FILE -P "$(nproc)" "$@" "${options[@]}" -c FILE -o FILE.o
