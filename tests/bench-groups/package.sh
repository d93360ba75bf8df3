# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

# The files of the installed package are the tree, and this machine is the root.
run_group() {
    local tree=$scratch/mesa milliseconds
    mkdir "$tree"
    dpkg -L mesa-opencl-icd | tar -cf - --no-recursion --ignore-failed-read -T - 2>/dev/null | tar -xf - -C "$tree"
    hyperfine --shell=none --style=none --warmup "${WARMUP:-2}" --runs "${RUNS:-10}" \
        --export-csv "$scratch/times" -n ours "'$ours' package '$tree'" >&2
    milliseconds=$(awk -F, '$1 == "ours" { print $4 * 1000 }' "$scratch/times")
    row "package on Mesa's tree, against one second" 1000 "$milliseconds" ms 1.00
}
