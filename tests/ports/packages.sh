# shellcheck shell=sh disable=SC2154 # common.sh sets the variables.
# The ways in which others build us.

# The crates of a Linux build that Debian does not package. docs/installing.md names them too.
NOT_IN_DEBIAN='cl3 dlopen2 dlopen2_derive opencl-sys opencl3'

# Our dependencies, and those of the crates that Debian lacks.
crates_from_debian() {
    for crate in clinfo-rs $NOT_IN_DEBIAN; do
        cargo tree --quiet --locked --package "$crate" --edges normal,build --depth 1 --prefix none
    done | cut -d' ' -f1 | sort -u | grep -vxF "$(echo "clinfo-rs $NOT_IN_DEBIAN" | tr ' ' '\n')"
}

# Unpacks Debian sid's package of each of those, and of the crates that they need.
fetch_sid_crates() (
    rm -rf "$ports/sid"
    state=$ports/sid/apt
    mkdir -p "$state/archives"
    debian_sources 'Label: Debian' | awk '{ $4 = "sid" } NR == 1' >"$state/sources.list"
    private_apt "$state" amd64 update
    # shellcheck disable=SC2046 # The list is meant to split.
    private_apt "$state" amd64 --print-uris --no-install-recommends install \
        $(crates_from_debian | sed 's/.*/librust-&-dev/' | tr _ -) >"$state/needed"
    cd "$state/archives" || exit
    # shellcheck disable=SC2046
    private_apt "$state" amd64 download $(awk '$2 ~ /^librust-/ { sub(/_.*/, "", $2); print $2 }' "$state/needed")
    for deb in *.deb; do
        dpkg-deb -x "$deb" "$ports/sid/root"
    done
)

# Compiles against the crates of Debian sid, as a maintainer there would.
build_on_sid_crates() (
    crates=$ports/sid/root/usr/share/cargo/registry
    for crate in "$crates"/*; do basename "$crate"; done |
        sed -E 's/(-[0-9]+\.[0-9]+\.[0-9]+).*/\1/' >"$ports/sid/packaged"

    # Cargo also wants what Debian lacks, and the crates for tests and other systems.
    cargo vendor --quiet --locked --versioned-dirs "$ports/sid/locked" >/dev/null
    # Debian widens what postcard accepts of cobs, and cargo would prefer our newer copy.
    wanted=$(crates_from_debian && echo cobs)
    for crate in "$ports"/sid/locked/*; do
        name=$(basename "$crate" | sed -E 's/-[0-9]+\.[0-9]+\.[0-9]+.*//')
        series=$(basename "$crate" | sed -E 's/-(0\.[0-9]+|[1-9][0-9]*)\..*/-\1/')
        ls -d "$crates/$series".* >/dev/null 2>&1 || echo "$wanted" | grep -qx "$name" || mv "$crate" "$crates"
    done

    mkdir "$ports/sid/clinfo-rs"
    cp -r Cargo.toml README.md docs examples src tests "$ports/sid/clinfo-rs"
    cd "$ports/sid/clinfo-rs" || exit
    mkdir .cargo
    printf 'source.crates-io.replace-with = "sid"\nsource.sid.directory = "%s"\n' "$crates" >.cargo/config.toml
    cargo check --quiet --offline --target-dir "$ports/sid/target"

    # Debian leaves a version's +suffix out of the directory's name.
    others=$(cargo tree --quiet --offline --edges normal,build --prefix none |
        awk 'NR > 1 { sub(/\+.*/, "", $2); print $1 "-" substr($2, 2) }' |
        grep -vxFf "$ports/sid/packaged" | sed -E 's/-[0-9]+\..*//' | LC_ALL=C sort -u | xargs)
    echo "Compiled against Debian sid's crates, but for: $others"
    [ "$others" = "$NOT_IN_DEBIAN" ] || { echo "Expected: $NOT_IN_DEBIAN" >&2 && exit 1; }
)

# install_from ARGUMENT...: `cargo install`, unoptimised to save time.
install_from() {
    # Cargo would take the last source's build for this one's.
    rm -rf "$ports/installed" "$ports"/installing/debug/.fingerprint/clinfo-rs-*
    cargo install --quiet --locked --debug --target-dir "$ports/installing" --root "$ports/installed" "$@"
    [ "$(ls "$ports/installed/bin")" = clinfo ]
    OCL_ICD_VENDORS=pocl.icd "$ports/installed/bin/clinfo" -l | grep 'Device #0'
}

install_with_cargo() (
    # Outside the project, so that nothing of it but the package is in reach.
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch" 2>"$scratch/warnings" ||
        { cat "$scratch/warnings" >&2 && exit 1; }
    tar -xzf "$scratch"/package/clinfo-rs-*.crate -C "$scratch"
    install_from --path "$scratch"/clinfo-rs-*
    install_from --git "file://$PWD" --rev "$(git rev-parse HEAD)" clinfo-rs
)

# The package is built with Debian's Rust.
debian_rust_version() {
    dpkg-query -W -f '${Version}' "rustc$web"
}

fetch_arm64_std() {
    unpack_debs "$ports/std-arm64-$(debian_rust_version)" arm64 download "libstd-rust$web-dev=$(debian_rust_version)"
}

# Leaves the arm64 package unpacked in $ports/deb/root. Debian's standard library for arm64 is
# unpacked and not installed, so dpkg is told not to look for it, and where the cross compiler's
# C library is.
cross_build_deb() {
    rm -rf "$ports/deb"
    DEB_BUILD_OPTIONS=noopt RUSTFLAGS="--sysroot=$ports/std-arm64-$(debian_rust_version)/usr" \
        DEB_DIRECTORY="$ports/deb" LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib \
        debian/make-deb --host-arch arm64 --build=any --no-check-builddeps >"$ports/deb.log" 2>&1 ||
        { cat "$ports/deb.log" >&2 && return 1; }
    dpkg-deb -x "$ports"/deb/clinfo-rs_*_arm64.deb "$ports/deb/root"
    test -s "$ports/deb/root/usr/share/bash-completion/completions/clinfo"
    qemu-aarch64 -L /usr/aarch64-linux-gnu "$ports/deb/root/usr/bin/clinfo" -l \
        --load tests/data/reports/h200-and-pocl.json | grep 'NVIDIA H200'
    dpkg-deb --field "$ports"/deb/clinfo-rs_*_arm64.deb Package Architecture Depends
}
