#!/usr/bin/env bash
# Prints a folder with Debian's sources of zstd and meshoptimizer, for the test of FetchContent without a network.
# It downloads them unless that is done, and needs no root. If apt cannot get them, it prints nothing.
set -euo pipefail
folder=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/sources
if [ ! -d "$folder" ]; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$work/lists/partial" "$work/none" "$work/sources" "$(dirname "$folder")"
    cd "$work"
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    own=(-qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User="$(id -un)")
    # shellcheck disable=SC2016
    apt-get "${own[@]}" indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' "Release: $release" |
        sort -u >sources.list
    own+=(-o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none")
    { apt-get "${own[@]}" update && apt-get "${own[@]}" source --download-only libzstd meshoptimizer; } >&2 || exit 0
    for name in zstd meshoptimizer; do
        mkdir "sources/$name"
        tar -xf ./*"$name"_*.orig.tar.?z -C "sources/$name" --strip-components=1
    done
    mv sources "$folder"
fi
echo "$folder"
