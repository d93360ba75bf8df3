# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

# stage_stream REPORT HOSTS
# Gives each host a file in $scratch/hosts, and its lines in $scratch/stream. There, 32 hosts at a
# time take turns line by line, which is the most that pdsh mixes them.
stage_stream() {
    mkdir "$scratch/hosts"
    awk -v directory="$scratch/hosts" -v hosts="$2" '{ lines[NR] = $0 } END {
        for (host = 1; host <= hosts; host++) {
            file = sprintf("%s/gpu%05d", directory, host)
            for (line = 1; line <= NR; line++) print lines[line] >file
            close(file)
        }
        for (first = 1; first <= hosts; first += 32)
            for (line = 1; line <= NR; line++)
                for (host = first; host < first + 32 && host <= hosts; host++)
                    printf "gpu%05d: %s\n", host, lines[line]
    }' "$1" >"$scratch/stream"
}

run_group() {
    local format command
    for format in json human; do
        "$ours" tests/data/reports/h200-and-pocl.json "--$format" >"$scratch/report"
        stage_stream "$scratch/report" 10000
        # The reports are copies, so their cards have one UUID.
        for command in inventory 'fleet --ignore uuid'; do
            RUNS=1 WARMUP=0 compare "${command%% *} of 10,000 hosts in one stream (--$format), against their directory" 2 \
                "'$ours' $command $scratch/hosts" "'$ours' $command $scratch/stream"
        done
        row "fleet's memory for that stream, against the limit" 128 "$(peak_mib "$ours" fleet --ignore uuid "$scratch/stream")" MiB 1
        rm -r "$scratch/hosts" "$scratch/stream"
    done
}
