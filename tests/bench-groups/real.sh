# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

run_group() {
    local -x OCL_ICD_VENDORS RUSTICL_ENABLE=llvmpipe LP_CL=1
    OCL_ICD_VENDORS=$(real_drivers pocl rusticl mesa)
    versus_original "-l, PoCL + rusticl + Clover" 1.05 -l
    versus_original "--prop CL_DEVICE_NAME, the same" 0.60 "--prop CL_DEVICE_NAME"
    versus_original "Full report, the same" 1.00 ""
    compare "doctor, against the original's full report, the same" 3.00 "'$original'" "'$ours' doctor"
    OCL_ICD_VENDORS=$(real_drivers pocl)
    # Doctor's kernel is never in a cache, and the original's is, unless there is none.
    compare "doctor, against the original's full report, PoCL" "" "'$original'" "'$ours' doctor"
    POCL_KERNEL_CACHE=0 compare "doctor, against the original's full report, PoCL without its cache" 3.00 "'$original'" "'$ours' doctor"
    POCL_KERNEL_CACHE=0 versus_original "--prop CL_DEVICE_NAME, PoCL without its cache" 0.07 "--prop CL_DEVICE_NAME"
}
