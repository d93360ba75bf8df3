# shellcheck shell=sh
# What the scripts here share. They run in the project's root, and keep everything in target/ports.

ports=$PWD/target/ports
# shellcheck disable=SC2034 # The other scripts read it.
WINDOWS=x86_64-pc-windows-gnu

need() {
    tests/tools/apt-install "$@"
}

# Debian 12 has a new enough Rust only under the -web names.
web=
! grep -q '^VERSION_CODENAME=bookworm' /etc/os-release || web=-web

# from_conda DIRECTORY ARGUMENT...: conda-forge's packages, unless they are there.
from_conda() (
    root=$1
    shift
    [ ! -e "$root/whole" ] || exit 0
    rm -rf "$root"
    micromamba create --quiet --yes --no-rc --channel conda-forge --prefix "$root" "$@" >&2
    touch "$root/whole"
)

# The standard library is compiled for each target, so its source is all that Rust must add.
need_rust_source() {
    need gcc libc6-dev
    rust_source=$(rustc --print sysroot)/lib/rustlib/src/rust/library
    [ ! -d "$rust_source" ] || return 0
    if command -v micromamba >/dev/null; then
        package=rust-src=$(rustc --version | cut -d' ' -f2)
        from_conda "$ports/$package" --no-deps "$package"
        rust_source=$ports/$package/lib/rustlib/src/rust/library
    elif command -v rustup >/dev/null; then
        rustup component add rust-src
    else
        need "rust$web-src"
    fi
}

# with_own_std COMMAND ARGUMENT...: cargo, compiling the standard library for each --target, in
# $ports/build. The library is built without the code that names the frames of a backtrace, which
# would take a fifth of its time. Of the dependencies, only the functions that we call become code.
with_own_std() (
    verb=$1
    shift
    need_rust_source
    CARGO_TARGET_DIR="$ports/build" CARGO_INCREMENTAL="${CARGO_INCREMENTAL:-0}" \
        RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$rust_source" \
        CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc \
        CARGO_TARGET_S390X_UNKNOWN_LINUX_GNU_LINKER=s390x-linux-gnu-gcc \
        nice -n 19 cargo "$verb" --quiet --locked -Zbuild-std=std,panic_unwind,panic_abort -Zbuild-std-features=panic-unwind \
        -Zprofile-hint-mostly-unused --config 'profile.dev.package."*".hint-mostly-unused=true' \
        --config 'profile.dev.package."*".debug-assertions=false' "$@"
)

# This machine's sources of Debian itself, as lines of a sources.list.
# shellcheck disable=SC2120 # packages.sh passes a filter.
debian_sources() {
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Identifier: Packages' 'Origin: Debian' "$@" |
        sed 's|^|deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] |' | sort -u | grep . ||
        { echo 'apt knows no Debian archive: run apt-get update.' >&2 && return 1; }
}

# private_apt STATE ARCHITECTURE ARGUMENT...: apt with STATE/sources.list and nothing installed.
# The system's own lists, architectures and packages stay as they are.
private_apt() (
    state=$1 architecture=$2
    shift 2
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    program=apt-get
    [ "$1" != depends ] || program=apt-cache
    $program -qq -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=5 "$@"
)

# unpack_debs DIRECTORY ARCHITECTURE ARGUMENT...: the packages that apt-get fetches with those
# arguments, unless the directory is there. It appears only when whole.
unpack_debs() (
    root=$1 architecture=$2
    shift 2
    [ ! -d "$root" ] || exit 0
    rm -rf "$root.partial"
    mkdir -p "$root.partial/archives"
    debian_sources >"$root.partial/sources.list"
    private_apt "$root.partial" "$architecture" update
    cd "$root.partial/archives" || exit
    private_apt "$root.partial" "$architecture" --yes --download-only --no-install-recommends "$@"
    for deb in *.deb; do
        dpkg-deb -x "$deb" "$root.partial/root"
    done
    mv "$root.partial/root" "$root"
    rm -rf "$root.partial"
)
