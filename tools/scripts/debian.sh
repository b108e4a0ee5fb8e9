# shellcheck shell=bash
# Downloads Debian's packages without root, and without changing what the machine's own apt knows.

# The name of this machine's release, such as bookworm.
debian_release() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# Makes `own_apt` keep its state in the current folder, and reads the package lists. Arguments are further options.
start_own_apt() {
    mkdir -p lists/partial archives/partial
    own_apt_options=(-qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)" "$@")
    own_apt update
}

# As `start_own_apt`, for the source packages of the named releases, from the server that the machine uses.
start_own_apt_for_sources() {
    local release
    mkdir -p none
    for release in "$@"; do
        # shellcheck disable=SC2016
        apt-get indextargets --no-release-info --format "deb-src \$(REPO_URI) $release main" "Release: $(debian_release)"
    done | sort -u >sources.list
    start_own_apt -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/none"
}

own_apt() {
    apt-get "${own_apt_options[@]}" "$@" >&2
}
