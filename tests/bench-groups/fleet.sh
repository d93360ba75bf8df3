# shellcheck shell=bash disable=SC2154 # tests/tools/bench sets the variables.

# What --with-host adds to the report of such a host. stage_fleet fills in the marks.
host_facts='.host = {
    name: "@name@", time: (now | floor | todate), kernel: "6.8.0-51-generic", system: "Ubuntu 24.04.1 LTS", machine: "Example 4U",
    cards: [range(4) | {
        pci_address: "0000:\(. + 1)b:00.0", vendor: "NVIDIA", model: "NVIDIA H200", kernel_driver: "nvidia", devices: ["1:\(.)"],
        serial: "16@uuid@", uuid: "GPU-@uuid@-4455-6677-8899-aabbccddeeff", vbios: "96.00.A5.00.03", slot: "\(. + 1)",
        link_width: 16, link_speed: 32000000000, max_link_width: 16, max_link_speed: 32000000000,
        numa_node: 0, cpus: "0-15", partition: "none", node: "/dev/nvidia\(.)"
    }]
}'

# stage_fleet DIRECTORY HOSTS FILTER
# Each host has a Xeon and four H200s, with UUIDs, addresses and pages of memory of their own. jq's FILTER may add more.
stage_fleet() {
    mkdir "$1"
    jq ".devices[1].online |= . + . + . + . | $3" tests/data/reports/h200-and-pocl.json | "$ours" --load - --json |
        sed -E 's/("CL_[A-Z]+_UUID_KHR" : ")00112233/\1@uuid@/g
            s/("CL_DEVICE_PCI_BUS_ID_NV" : )0/\1@bus@/g
            s/(PCI-E, 0000:)00/\1@address@/g
            s/("CL_DEVICE_(GLOBAL_MEM|MAX_MEM_ALLOC)_SIZE" : )([0-9]+)/\1@\3@/g' |
        awk -F@ -v directory="$1" -v hosts="$2" '{
            for (host = 1; host <= hosts; host++) {
                file = sprintf("%s/gpu%05d.json", directory, host)
                for (i = 1; i <= NF; i++) {
                    if (i % 2) printf "%s", $i >file
                    else if ($i == "uuid") printf "%08x", ++uuids >file
                    else if ($i == "name") printf "gpu%05d", host >file
                    else if ($i == "bus") printf "%d", bus = int(rand() * 256) >file
                    else if ($i == "address") printf "%02x", bus >file
                    else printf "%.0f", $i - 4096 * int(rand() * 500) >file
                }
                close(file)
            }
        }'
}

run_group() {
    local reports=$scratch/fleet plan=$scratch/fleet.plan
    stage_fleet "$reports" 10000 .
    RUNS=1 WARMUP=0 compare "fleet of 10,000 hosts with 4 GPUs each, against jq reading them" 0.5 \
        "find $reports -type f -exec jq empty {} +" "'$ours' fleet $reports"
    row "Its memory, against the limit" 128 "$(peak_mib "$ours" fleet "$reports")" MiB 1
    rm -r "$reports"

    stage_fleet "$reports" 10000 "$host_facts"
    printf '%s\n' "gpu[00001-10000] 4 x type=gpu name~h200 'driver>=580'" 'gpu[00001-10000] 1 x type=cpu' >"$plan"
    RUNS=1 WARMUP=0 compare "The same with host facts and a plan" 0.5 \
        "find $reports -type f -exec jq empty {} +" "'$ours' fleet $reports --plan $plan --max-age 1d"
    row "Its memory with those, against the limit" 128 "$(peak_mib "$ours" fleet "$reports" --plan "$plan" --max-age 1d)" MiB 1
    rm -r "$reports" "$plan"
}
