# shellcheck shell=sh disable=SC2154 # common.sh sets the variables.
# A Wine prefix of our own, with the Khronos loader and Intel's CPU driver at hand.

# Intel publishes both for Windows on PyPI.
fetch_intel() {
    [ ! -d "$ports/intel" ] || return 0
    python3 -m pip --version >/dev/null 2>&1 || need python3-pip
    rm -rf "$ports/intel.partial"
    python3 -m pip download --quiet --no-deps --platform win_amd64 --only-binary :all: \
        --dest "$ports/intel.partial/wheels" intel-opencl-rt==2026.2.1 tbb==2023.2.0
    for wheel in "$ports"/intel.partial/wheels/*.whl; do
        unzip -qj "$wheel" '*/Library/bin/*' -d "$ports/intel.partial"
    done
    rm -r "$ports/intel.partial/wheels"
    mv "$ports/intel.partial" "$ports/intel"
}

# Debian has no PowerShell. The one for Linux has the same language and the same completion.
fetch_powershell() {
    if pwsh=$(command -v pwsh); then
        ln -sf "$pwsh" "$ports/pwsh"
    elif command -v micromamba >/dev/null; then
        from_conda "$ports/powershell" powershell
        ln -sf powershell/bin/pwsh "$ports/pwsh"
    else
        echo 'PowerShell is missing: install pwsh, or micromamba to fetch it from conda-forge.' >&2 && return 1
    fi
}

# Starts Wine's server and services, which then stay until stop_wine. Started by a test, they
# would hold its pipes open.
start_wine() {
    # No debugger, no offer to download Mono or Gecko, no menu entries, and not Wine's own opencl.dll.
    export WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d;opencl=n'
    export WINEPREFIX="$ports/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
    unset DISPLAY WAYLAND_DISPLAY
    system32=$WINEPREFIX/drive_c/windows/system32
    stop_wine
    [ -e "$system32/bcryptprimitives.dll" ] || rm -rf "$WINEPREFIX"
    mkdir -p "$WINEPREFIX"
    { wineserver --persistent && wine wineboot; } >"$ports/wine.log" 2>&1 </dev/null ||
        { cat "$ports/wine.log" >&2 && return 1; }
    # Rust's standard library needs this function, which Wine 8 lacks.
    [ -e "$system32/bcryptprimitives.dll" ] ||
        x86_64-w64-mingw32-gcc -shared -o "$system32/bcryptprimitives.dll" tests/ports/windows/prng.c
}

stop_wine() {
    [ ! -d "$ports/wine" ] || ! WINEPREFIX="$ports/wine" wineserver --kill || WINEPREFIX="$ports/wine" wineserver --wait
}
