# shellcheck shell=bash
# Installs the two dependency stacks. Sourced by kilnw and .ci/run; everything it prints goes to stderr.

# shellcheck source=tools/scripts/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

system_libraries=(
    libassimp-dev libmeshoptimizer-dev libflatbuffers-dev
    libcli11-dev libfmt-dev libspdlog-dev libicu-dev libpng-dev libjpeg-dev libglm-dev libexpected-dev libxxhash-dev zlib1g-dev libzstd-dev
    libfast-float-dev libutf8proc-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev libcurl4-openssl-dev
    libtiff-dev libwebp-dev libdraco-dev libpugixml-dev libopenexr-dev libqhull-dev
    libepoxy-dev libegl-dev libglfw3-dev libimgui-dev
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
)
system_packages=(g++ cmake ninja-build ccache pkg-config flatbuffers-compiler flatbuffers-compiler-dev "${system_libraries[@]}")

# Tests that need one of these are skipped without it. conda-forge's nginx has no WebDAV module.
test_packages=(nginx-light make xvfb xdotool blender python3-numpy python3-pil libbullet-dev
    libvulkan-dev glslang-tools mesa-vulkan-drivers vulkan-validationlayers)

# Mesa, which draws on the CPU where there is no graphics card.
driver_packages=(libegl1 libgl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri)

say() {
    echo "kilnw: $*" >&2
}

# Prints the conda client on PATH, or fails.
conda_client() {
    type -P micromamba || type -P mamba || type -P conda
}

# Makes the environment that file $1 describes unless it exists, and prints its folder.
# The folder is named after the file's content, so checkouts share it and a changed pin gets a new one.
conda_environment() {
    local file=$1 client prefix
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/$(sha256sum <"$file" | cut -c1-12)
    mkdir -p "$(dirname "$prefix")"
    (
        flock 9
        [ ! -e "$prefix/.complete" ] || exit 0
        client=$(conda_client) || { say "micromamba, mamba or conda is needed for $file"; exit 1; }
        say "installing into $prefix: $(sed -n 's/^  - \(.*=.*\)/\1/p' "$file" | xargs)"
        rm -rf "$prefix"
        case $(basename "$client") in
            micromamba) "$client" create --yes --quiet --prefix "$prefix" --file "$file" ;;
            *) CONDA_ALWAYS_YES=true "$client" env create --quiet --prefix "$prefix" --file "$file" ;;
        esac >&2 || exit 1
        touch "$prefix/.complete"
    ) 9>"$prefix.lock" || return 1
    echo "$prefix"
}

# Installs those of the named Debian packages that are missing.
apt_install() {
    local missing=() package as_root=() installed
    if ! type -P apt-get >/dev/null; then
        say "found neither micromamba, mamba, conda nor apt; install micromamba and run this again"
        return 1
    fi
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    say "installing with apt: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints a folder with Debian's astcenc, which conda-forge lacks. It unpacks the package there unless that is done, and
# needs no root. Where apt is missing or has no such package, it prints nothing, and kiln is built without ASTC.
astcenc_prefix() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/astcenc
    type -P apt-get >/dev/null || return 0
    mkdir -p "$prefix"
    (
        flock 9
        # After a failure it is tried again once a day.
        [ ! -d "$prefix/usr" ] && [ -z "$(find "$prefix" -name tried -mtime 0)" ] || exit 0
        say "unpacking libastcenc-dev into $prefix"
        cd "$prefix" && touch tried && mkdir -p work && cd work || exit 0
        local library package
        if start_own_apt &&
            library=$(apt-cache "${own_apt_options[@]}" depends libastcenc-dev | grep -om1 'libastcenc[0-9][0-9a-z]*') &&
            own_apt download libastcenc-dev "$library"; then
            for package in ./*.deb; do
                dpkg-deb --extract "$package" .
            done
            mv usr "$prefix"
        fi >&2
        rm -rf "$prefix/work"
    ) 9>"$prefix.lock"
    [ ! -d "$prefix/usr" ] || echo "$prefix/usr"
}

# Installs Mesa for stack $1, unless the machine has an OpenGL driver or the caller has chosen one.
# The pinned one has an environment of its own: in the main one it would shadow the machine's.
provide_driver() {
    local prefix
    if [ -n "${__EGL_VENDOR_LIBRARY_FILENAMES:-}${__EGL_VENDOR_LIBRARY_DIRS:-}" ] ||
        compgen -G '/usr/share/glvnd/egl_vendor.d/*.json' >/dev/null ||
        compgen -G '/etc/glvnd/egl_vendor.d/*.json' >/dev/null; then
        return
    fi
    if [ "$1" = system ]; then
        apt_install "${driver_packages[@]}"
        return
    fi
    prefix=$(conda_environment "$(dirname "${BASH_SOURCE[0]}")/driver-environment.yml") || return 1
    echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$prefix/lib/libEGL_mesa.so.0\"}}" \
        >"$prefix/mesa.json.$$"
    mv "$prefix/mesa.json.$$" "$prefix/mesa.json"
    export __EGL_VENDOR_LIBRARY_FILENAMES=$prefix/mesa.json
}
