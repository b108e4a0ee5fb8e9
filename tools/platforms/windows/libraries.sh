#!/usr/bin/env bash
# Prints a folder with static builds for Windows of every library that kiln needs. Unless that is done, it builds them
# from Debian's source packages, with Debian's patches, so their versions are those of the system stack.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
toolchain=$(realpath "$here/../../../cmake/toolchains/windows-mingw.cmake")
# shellcheck source=tools/scripts/debian.sh
source "$here/../../scripts/debian.sh"

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/windows-$(cat "$here"/{libraries.sh,CMakeLists.txt} "$toolchain" | sha256sum | cut -c1-12)
work=$prefix.work
export KILN_TARGET_PREFIX=$prefix CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1

sources=(assimp curl draco flatbuffers fmtlib glfw3 googletest icu imath imgui libjpeg-turbo libpng1.6 libwebp libzstd
    meshoptimizer onetbb openexr pugixml qhull spdlog tiff utf8proc zlib)
# These come from the next release, since some mirrors lack their sources for this one.
next_release=trixie
next_sources=(astc-encoder rapidcheck)
headers=(libcli11-dev libexpected-dev libfast-float-dev libglm-dev libstb-dev libtomlplusplus-dev libutfcpp-dev
    libxxhash-dev nlohmann-json3-dev)

keep_licence() {
    install -D -m 644 "$2" "$prefix/share/licenses/$1.txt"
}

download() {
    local name
    mkdir -p "$work"/{sources,source-packages,packages}
    cd "$work/source-packages"
    start_own_apt_for_sources "$(debian_release)" "$next_release"
    own_apt source --download-only "${sources[@]/%//$(debian_release)}" "${next_sources[@]/%//$next_release}"
    for name in "${sources[@]}" "${next_sources[@]}"; do
        rm -rf "../sources/$name"
        dpkg-source --no-check --no-copy --extract "$name"_*.dsc "../sources/$name"
        keep_licence "$name" "../sources/$name/debian/copyright"
    done
    # Debian has no patches for this one.
    own_apt source --download-only --tar-only "libepoxy/$(debian_release)"
    mkdir -p ../sources/libepoxy
    tar -xf libepoxy_*.orig.tar.gz -C ../sources/libepoxy --strip-components=1
    keep_licence libepoxy ../sources/libepoxy/COPYING
    cd "$work/packages"
    start_own_apt
    own_apt download "${headers[@]}"
    for name in "${headers[@]}"; do
        dpkg-deb --extract "$name"_*.deb .
        [ ! -f "usr/share/doc/$name/copyright" ] || keep_licence "${name%-dev}" "usr/share/doc/$name/copyright"
    done
    mkdir -p "$prefix/lib"
    cp -r usr/include "$prefix"
    cp -r usr/share/cmake "$prefix/share"
    cp -r usr/lib/cmake "$prefix/lib"
    # The compiler's own libraries are linked in too.
    keep_licence mingw-w64 /usr/share/doc/mingw-w64-common/copyright
    keep_licence gcc /usr/share/doc/gcc-mingw-w64-base/copyright
}

# build FOLDER OPTION...
build() {
    local folder=$1 built=$work/build/${1//\//_}
    shift
    [ ! -e "$built/installed" ] || return 0
    echo "kilnw: building $folder for Windows" >&3
    # cmake/compiler.cmake gives the reasons for the two -f options.
    cmake -G Ninja -S "$folder" -B "$built" -Wno-dev --toolchain "$toolchain" --install-prefix "$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG -ffp-contract=off -fno-ipa-ra -w" \
        -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DCMAKE_INSTALL_LIBDIR:PATH=lib -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@/#/-D}"
    cmake --build "$built" --parallel "$(nproc)"
    cmake --install "$built"
    touch "$built/installed"
}

build_all() {
    cd "$work/sources"
    build "$here" "SOURCES=$work/sources"
    build libzstd/build/cmake ZSTD_BUILD_{SHARED,PROGRAMS,TESTS}=OFF ZSTD_LEGACY_SUPPORT=OFF
    build meshoptimizer
    build flatbuffers FLATBUFFERS_BUILD_{TESTS,FLATC,FLATHASH}=OFF
    build fmtlib FMT_{DOC,TEST}=OFF
    build spdlog SPDLOG_FMT_EXTERNAL=ON SPDLOG_BUILD_EXAMPLE=OFF
    build utf8proc
    build pugixml
    build libpng1.6 PNG_{SHARED,TESTS,EXECUTABLES}=OFF
    build libjpeg-turbo ENABLE_SHARED=OFF WITH_TURBOJPEG=OFF
    build libwebp WEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
    build tiff tiff-{tools,tests,contrib,docs}=OFF cxx=OFF
    build qhull LINK_APPS_SHARED=OFF
    # It describes a shared library that is not built.
    rm -f "$prefix/lib/pkgconfig/qhull_r.pc"
    build onetbb TBB_{TEST,STRICT}=OFF TBBMALLOC_BUILD=OFF TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON TBB_ENABLE_IPO=OFF
    build glfw3 GLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
    build curl HTTP_ONLY=ON CURL_USE_SCHANNEL=ON CURL_USE_{LIBPSL,LIBSSH2}=OFF BUILD_CURL_EXE=OFF CURL_ZLIB=OFF \
        ENABLE_MANUAL=OFF PICKY_COMPILER=OFF
    build googletest
    build rapidcheck
    build imath
    build openexr OPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF
    build draco
    build assimp ASSIMP_{BUILD_TESTS,BUILD_ZLIB,BUILD_ALL_IMPORTERS_BY_DEFAULT,WARNINGS_AS_ERRORS}=OFF ASSIMP_NO_EXPORT=ON \
        ASSIMP_BUILD_{3DS,FBX,OBJ}_IMPORTER=ON "CMAKE_CXX_FLAGS=-isystem $prefix/include -isystem $prefix/include/utf8cpp"
    printf '%s\n' '[binaries]' "c = 'x86_64-w64-mingw32-gcc-posix'" "ar = 'x86_64-w64-mingw32-ar'" \
        '[host_machine]' "system = 'windows'" "cpu_family = 'x86_64'" "cpu = 'x86_64'" "endian = 'little'" >cross.ini
    rm -rf "$work/build/libepoxy"
    meson setup "$work/build/libepoxy" libepoxy --cross-file cross.ini --prefix "$prefix" --libdir lib \
        --default-library static --optimization 1 -Ddebug=false -Dtests=false -Degl=no -Dglx=no -Dx11=false
    meson install -C "$work/build/libepoxy"
}

mkdir -p "$work"
exec 9>"$prefix.lock"
flock 9
if [ ! -e "$prefix/.complete" ]; then
    trap '[ -e "$prefix/.complete" ] || tail -n 40 "$work/log" >&2' EXIT
    (
        [ -e "$work/downloaded" ] || download
        touch "$work/downloaded"
        build_all
    ) 3>&2 >"$work/log" 2>&1
    touch "$prefix/.complete"
fi
rm -rf "$work"
echo "$prefix"
