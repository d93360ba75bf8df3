# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

run_group() {
    if ! "$ours" check --quiet type=gpu vendor~nvidia; then
        echo "| No NVIDIA GPU here: its cases were not run | | | | |"
        return
    fi
    local -x PAUSE=0.5
    versus_original "Full report, NVIDIA GPU + PoCL" 0.85 ""
    versus_original "--prop CL_DEVICE_NAME, the same" 0.50 "--prop CL_DEVICE_NAME"
    compare "--json --with-host, the same, against --json" 1.20 "'$ours' --json" "'$ours' --json --with-host"
    compare "doctor, against the original's full report, the same" 3.00 "'$original'" "'$ours' doctor"
}
