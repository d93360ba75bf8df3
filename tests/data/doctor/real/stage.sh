# shellcheck shell=bash
# What the set-ups in this directory are staged with. It is sourced in new user and mount
# namespaces, in an empty directory, and whatever it mounts is gone when they end.

set -e

# Changes to /usr and /etc/OpenCL stay in memory. Nothing is broken before both are covered.
mount -t tmpfs layers "$PWD"
cd "$PWD"
mkdir upper work home
mount -t overlay usr -o "lowerdir=/usr,upperdir=$PWD/upper,workdir=$PWD/work" /usr
cp -r /etc/OpenCL/vendors vendors
mount -t tmpfs opencl /etc/OpenCL
mkdir /etc/OpenCL/vendors
export HOME=$PWD/home
mkdir "$HOME/.cache"
LIB=$(dirname "$(echo /usr/lib/*/libpocl.so.2)")
export LIB
REGISTRATIONS=$PWD/vendors

# What doctor's fixes make there is gone with the set-up.
mount -t tmpfs temporary /var/tmp
mkdir tmp
export TMPDIR=$PWD/tmp

# The machine's own GPUs would change the verdicts.
for directory in /sys/bus/pci/devices /sys/class/drm /proc/driver/nvidia /dev/dri; do
    if [ -d "$directory" ]; then mount -t tmpfs nothing "$directory"; fi
done

# register NAME...: leaves the machine with these of Debian's drivers.
register() {
    [[ " $* " == *" pocl "* ]] || rm "$LIB"/libpocl.so*
    [[ " $* " == *" rusticl "* ]] || rm "$LIB"/libRusticlOpenCL.so*
    for name in "$@"; do cp "$REGISTRATIONS/$name.icd" /etc/OpenCL/vendors; done
}

# mount_empty OPTIONS DIRECTORY: puts a new file system there.
mount_empty() {
    mkdir -p "$2"
    mount -t tmpfs -o "$1" empty "$2"
}

# make_filter CALL ACTION: makes ./filter, which runs a program under such a seccomp filter.
make_filter() {
    gcc -o filter -DCALL="SYS_$1" -DACTION="SECCOMP_RET_$2" "$(dirname "$STAGE")/filter.c"
}

# Without these capabilities, file modes bind root as they do everyone.
as_user() {
    setpriv --bounding-set -dac_override,-dac_read_search --inh-caps -dac_override,-dac_read_search "$@"
}

# Says how a kernel that no cache has ends: "runs", "no device", the call that fails, or "dies".
kernel() {
    local said status=0
    said=$(as_user "$KERNEL" "$RANDOM" 2>/dev/null) || status=$?
    if ((status > 1)) || [ -z "$said" ]; then echo dies; else tail -n 1 <<<"$said"; fi
}
