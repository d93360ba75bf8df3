# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

# copies FORM: prints a directory with 10,000 copies of the H200's report in that form.
copies() {
    mkdir "$scratch/$1"
    # shellcheck disable=SC2016 # The inner shell expands these.
    seq -f "$scratch/$1/node%g.$1" 10000 | xargs -n 500 sh -c 'tee "$@" <"$0" >/dev/null' "tests/data/reports/h200-and-pocl.$1"
    echo "$scratch/$1"
}

# shape NAME SIZE: prints a file with a text that no clinfo prints.
shape() {
    local file=$scratch/$1-$2.txt
    {
        printf 'Number of platforms  1\n  Platform Name  P\nNumber of devices  1\n  Device Name  D\n'
        case $1 in
            devices) seq -f '  Device Name  D%g' $(($2 / 20)) ;;
            continuations) printf '  Device Extensions with Version' && seq -f '  cl_a_%g  0x400000 (1.0.0)' "$2" ;;
            words) printf '  Device Extensions' && seq -f '  cl_a_%g' "$2" | tr -d '\n' ;;
            noise) seq -f 'Some label %g  value' "$2" ;;
        esac
        echo
    } >"$file"
    echo "$file"
}

run_group() {
    local json form text name
    json=$(copies json)
    for form in human raw; do
        text=$(copies "$form.txt")
        RUNS=3 WARMUP=1 compare "inventory of 10,000 $form reports, against as many in JSON" 2 \
            "'$ours' inventory --format csv $json" "'$ours' inventory --format csv $text"
        rm -r "$text"
    done
    rm -r "$json"
    for name in devices continuations words noise; do
        RUNS=2 WARMUP=1 compare "A text with ten times the $name" 12 \
            "'$ours' -l $(shape "$name" 100000)" "'$ours' -l $(shape "$name" 1000000)"
    done
}
