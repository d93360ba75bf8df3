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
    # Installing would fail whenever some crate of a feature that we leave off is broken in sid.
    # shellcheck disable=SC2046 # The list is meant to split.
    private_apt "$state" amd64 depends --recurse --important \
        $(crates_from_debian | sed 's/.*/librust-&-dev/' | tr _ -) >"$state/needed"
    cd "$state/archives" || exit
    # shellcheck disable=SC2046
    private_apt "$state" amd64 download $(grep ^librust- "$state/needed")
    for deb in *.deb; do
        dpkg-deb -x "$deb" "$ports/sid/root"
    done
)

# Compiles the packed crate against the crates of Debian sid, as a maintainer there would.
build_on_sid_crates() (
    crates=$ports/sid/root/usr/share/cargo/registry
    for crate in "$crates"/*; do basename "$crate"; done |
        sed -E 's/(-[0-9]+\.[0-9]+\.[0-9]+).*/\1/' >"$ports/sid/packaged"

    # Cargo also wants what Debian lacks, and the crates for tests and other systems.
    cargo vendor --quiet --locked --versioned-dirs "$ports/sid/locked" >/dev/null
    # Debian widens what postcard accepts of cobs, and toml of winnow, and cargo would prefer our newer copies.
    wanted=$(crates_from_debian && echo cobs && echo winnow)
    for crate in "$ports"/sid/locked/*; do
        name=$(basename "$crate" | sed -E 's/-[0-9]+\.[0-9]+\.[0-9]+.*//')
        series=$(basename "$crate" | sed -E 's/-(0\.[0-9]+|[1-9][0-9]*)\..*/-\1/')
        ls -d "$crates/$series".* >/dev/null 2>&1 || echo "$wanted" | grep -qx "$name" || mv "$crate" "$crates"
    done

    cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$ports/sid" 2>"$ports/sid/warnings" ||
        { cat "$ports/sid/warnings" >&2 && exit 1; }
    tar -xzf "$ports"/sid/package/clinfo-rs-*.crate -C "$ports/sid"
    cd "$ports"/sid/clinfo-rs-* || exit
    # `cargo install --locked` needs the crate's own lock file to be right. Debian does without it.
    cargo fetch --quiet --locked
    rm Cargo.lock
    mkdir .cargo
    printf 'source.crates-io.replace-with = "sid"\nsource.sid.directory = "%s"\n' "$crates" >.cargo/config.toml
    nice -n 19 cargo check --quiet --offline --target-dir "$ports/sid/target"

    # Debian leaves a version's +suffix out of the directory's name.
    others=$(cargo tree --quiet --offline --edges normal,build --prefix none |
        awk 'NR > 1 { sub(/\+.*/, "", $2); print $1 "-" substr($2, 2) }' |
        grep -vxFf "$ports/sid/packaged" | sed -E 's/-[0-9]+\..*//' | LC_ALL=C sort -u | xargs)
    echo "Compiled against Debian sid's crates, but for: $others"
    [ "$others" = "$NOT_IN_DEBIAN" ] || { echo "Expected: $NOT_IN_DEBIAN" >&2 && exit 1; }
)

# Installs the last commit, unoptimised to save time.
install_with_cargo() {
    rm -rf "$ports/installed" "$ports/installing"
    # The tests have compiled the same dependencies, so only our own crate is compiled again.
    build_tests
    mkdir -p "$ports/installing/debug"
    flock target/debug/.cargo-lock cp -a target/debug/deps target/debug/build target/debug/.fingerprint "$ports/installing/debug"
    # With these, cargo would install the tests' binary and compile nothing of the commit.
    rm -r "$ports"/installing/debug/.fingerprint/clinfo-rs-*
    nice -n 19 cargo install --quiet --locked --debug --target-dir "$ports/installing" --root "$ports/installed" \
        --git "file://$PWD" --rev "$(git rev-parse HEAD)" clinfo-rs
    [ "$(ls "$ports/installed/bin")" = clinfo ]
    OCL_ICD_VENDORS=pocl.icd "$ports/installed/bin/clinfo" -l | grep 'Device #0'
}

# The package is built with Debian's Rust.
debian_rust_version() {
    dpkg-query -W -f '${Version}' "rustc$web"
}

arm64_std() {
    echo "$ports/std-arm64-$(debian_rust_version)"
}

fetch_arm64_std() {
    unpack_debs "$(arm64_std)" arm64 download "libstd-rust$web-dev=$(debian_rust_version)"
}

# Builds the arm64 package in the tree that `make test-deb` left, and unpacks it in $ports/deb/root.
# Debian's standard library for arm64 is unpacked and not installed, so dpkg is told not to look
# for it, and where the cross compiler's C library is.
cross_build_deb() (
    cd target/test-deb/clinfo-rs || exit
    DEB_BUILD_OPTIONS='noopt noautodbgsym nocheck' DPKG_DEB_COMPRESSOR_LEVEL=1 RUSTFLAGS="--sysroot=$(arm64_std)/usr" \
        LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib \
        nice -n 19 dpkg-buildpackage --no-sign --host-arch arm64 --build=any --no-check-builddeps >"$ports/deb.log" 2>&1 ||
        { cat "$ports/deb.log" >&2 && exit 1; }
    rm -rf "$ports/deb/root"
    dpkg-deb -x ../clinfo-rs_*_arm64.deb "$ports/deb/root"
    test -s "$ports/deb/root/usr/share/bash-completion/completions/clinfo"
    dpkg-deb --field ../clinfo-rs_*_arm64.deb Package Architecture Depends
)

# Cargo would compile our whole crate first. The driver needs only libc, which the package's build left.
build_arm64_scripted_driver() {
    for libc in "$DEB_CARGO_TARGET_DIR"/aarch64-unknown-linux-gnu/release/deps/liblibc-*.rlib; do
        /usr/bin/rustc --edition 2024 --crate-type cdylib --target aarch64-unknown-linux-gnu --sysroot "$(arm64_std)/usr" \
            -Cpanic=abort -Clinker=aarch64-linux-gnu-gcc --extern libc="$libc" \
            -o "$ports/deb/libscripted_driver.so" tests/scripted_driver/lib.rs
    done
}
