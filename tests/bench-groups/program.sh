# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

# The script times itself, since doctor's diagnosis comes after it and is no part of the watching.
run_group() {
    local -x OCL_ICD_VENDORS PYTHONPATH=$PWD/target/programs/pypi
    [ -d "$PYTHONPATH" ] || tests/tools/fetch-downloads
    OCL_ICD_VENDORS=$(real_drivers pocl)
    local script='
import sys, time
start = time.perf_counter()
import pyopencl
assert [device for platform in pyopencl.get_platforms() for device in platform.get_devices()]
print((time.perf_counter() - start) * 1000, file=open(sys.argv[1], "a"))'
    /usr/bin/python3 -c "$script" /dev/null
    for _ in $(seq "${RUNS:-15}"); do
        /usr/bin/python3 -c "$script" "$scratch/alone"
        "$ours" doctor -- /usr/bin/python3 -c "$script" "$scratch/watched" >/dev/null 2>&1
        sleep "${PAUSE:-0.1}"
    done
    median() { sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'; }
    row "Python imports pyopencl and lists devices, alone and watched by doctor" \
        "$(median "$scratch/alone")" "$(median "$scratch/watched")" ms 1.5
}
