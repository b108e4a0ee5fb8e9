#!/usr/bin/env bash
# Prints a folder with the Arm64 packages of the system stack. Unless that is done, it unpacks them there, without root.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/scripts/stacks.sh
source "$here/../../scripts/stacks.sh"

packages=("${system_libraries[@]}" libastcenc-dev libstdc++6)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/arm64-$({ cat "$here/libraries.sh" && echo "${packages[@]}"; } | sha256sum | cut -c1-12)
mkdir -p "$prefix"
exec 9>"$prefix.lock"
flock 9
if [ ! -e "$prefix/.complete" ]; then
    say "unpacking the packages for Arm64 into $prefix"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    touch status
    start_own_apt -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::status=$work/status"
    own_apt install --yes --download-only --no-install-recommends "${packages[@]}"
    for package in archives/*.deb; do
        dpkg-deb --extract "$package" "$prefix"
    done
    # A link to an absolute path would lead out of the folder.
    find "$prefix" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
        ln --symbolic --force --relative --no-dereference "$prefix$(readlink "$link")" "$link"
    done
    # So would the absolute paths in some packages' files for CMake.
    find "$prefix/usr/lib/aarch64-linux-gnu/cmake" -name '*.cmake' -exec sed -i -E "s#([\";:])/usr([/\"])#\1$prefix/usr\2#g" {} +
    touch "$prefix/.complete"
fi
echo "$prefix"
