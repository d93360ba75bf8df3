//! Draining nodes of a real Slurm, its `gres.conf`, and host lists as its tools and pdsh read them.

use super::site::{Site, blocks, buses};
use crate::support::cards::NVIDIA;
use crate::support::{Script, tools};
use std::collections::BTreeSet;

/// Prints each drained node with its reason.
const DRAINED: &str = "sinfo --Node --noheader --states drain --format '%N %E'\n";

#[test]
fn odd_nodes_are_drained_one_by_one_and_a_reason_is_kept() {
    let (site, [recipe]) = (Site::new(), blocks("Drain the odd hosts"));
    site.collect("reports");
    site.write("reports/login1.json", "");
    let by_hand = "scontrol update NodeName=node4 State=DRAIN Reason='new fan'\n";
    let run = site.run(&format!("{by_hand}{recipe}{DRAINED}"), Some("node1")).expect_status(0);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(
        lines[0].starts_with("node3 clinfo: ") && lines[0].contains("0000:34:00.0"),
        "{lines:?}"
    );
    assert_eq!(lines[1..], ["node4 new fan", "node5 clinfo: the report is empty"]);
}

#[test]
fn nothing_is_drained_if_many_would_go_or_the_collection_failed() {
    let (site, [recipe]) = (Site::new(), blocks("Drain the odd hosts"));
    site.collect("reports");
    let cases = [
        ": > reports/node6.json",
        // Only two nodes would go in each of these.
        "rm reports/node[3-6].json; sed -i -E 's/\"[0-9]{4}(-..-..T)/\"2001\\1/' reports/*",
        ": > reports/node1.json; : > reports/node2.json",
        "rm -r reports",
    ];
    let script = cases.map(|change| format!("{change}\n{recipe}echo $?\n")).concat() + DRAINED;
    let run = site.run(&script, Some("node1")).expect_status(0);
    assert_eq!(run.stdout, "2\n2\n2\n2\n");
    run.complains("more than 3 nodes would go");
    assert_eq!(run.stderr.matches("the collection failed").count(), 3);
}

/// Starts Slurm on that node with the health check, runs `then`, and returns the drained nodes.
fn health_check(site: &Site, node: &str, then: &str) -> String {
    let [program, settings] = blocks("Slurm's health check");
    site.write("sbin/clinfo-health", &program);
    site.write("slurm.conf", &settings);
    site.run(&format!("{then}\n{DRAINED}"), Some(node)).expect_status(0).stdout
}

#[test]
fn the_health_check_names_a_lost_card_and_keeps_an_administrators_reason() {
    let site = Site::new();
    site.write_plan();
    let then = format!(
        "{DRAINED}scontrol update NodeName=node3 State=DRAIN Reason='new fan'
        SLURMD_NODENAME=node3 /usr/local/sbin/clinfo-health"
    );
    let drained = health_check(&site, "node3", &then);
    assert!(drained.starts_with("node3 clinfo: Card 0000:34:00.0 in slot 4 "), "{drained}");
    assert!(drained.ends_with("\nnode3 new fan\n"), "{drained}");
}

#[test]
fn the_health_check_drains_a_node_whose_driver_crashes() {
    let site = Site::new();
    site.write_plan();
    let drained = health_check(&site, "node4", "");
    assert!(drained.starts_with("node4 clinfo: Card 0000:41:00.0 "), "{drained}");
}

#[test]
fn the_health_check_spares_a_node_with_a_newer_driver_and_one_without_a_plan() {
    let site = Site::new();
    site.write_plan();
    let upgraded = Script::cards(NVIDIA, &buses(2)).text("device", 0x102D, "999.1");
    site.nodes[1].library("driver0", upgraded);
    assert_eq!(health_check(&site, "node2", "clinfo check -q driver=999.1 || exit 9"), "");
    assert_eq!(health_check(&Site::new(), "node3", ""), "");
}

#[test]
fn slurmd_takes_the_working_cards_from_gres_conf() {
    let (site, [recipe]) = (Site::new(), blocks("gres.conf"));
    site.collect("reports");
    // slurmd waits for each device file, so it gets a /dev with the nodes of three cards.
    let read_back = r#"
        sed -i 's/^NodeName=node.*/GresTypes=gpu\n& Gres=gpu:nvidia_h100_pcie:3/' slurm.conf
        mkdir dev
        unshare --map-root-user --mount sh -c '
            for name in null nvidia0 nvidia1 nvidia2; do : > dev/$name; mount --bind /dev/null dev/$name; done
            mount --rbind dev /dev && unshare --map-user=1000 --map-group=1000 slurmd -G -N node3 2>&1'
    "#;
    let run = site.run(&(recipe + read_back), Some("node1")).expect_status(0);
    assert_eq!(site.read("gres.conf").lines().count(), 4 + 4 + 3);
    assert_eq!(
        run.stdout.matches("Name=gpu Type=nvidia_h100_pcie Count=1").count(),
        3,
        "{}",
        run.stdout
    );
    assert!(!run.stdout.contains("error"), "{}", run.stdout);
}

#[test]
fn scontrol_and_pdsh_read_our_host_lists_as_we_do() {
    tools::installed("/usr/bin/pdsh", "pdsh");
    let site = Site::new();
    site.write("good.json", &site.nodes[0].run(&["--json"]).ok());
    // Every listed host lacks a report, so the list goes through `--hosts` and `--odd-hosts`.
    let recipe = r#"
        list='n[8-11,098-101,0,00],r[1-2]x[01-03,7],login,a1.example.org,a2.example.org,10.0.0.[1-3]'
        ours=$(clinfo fleet good.json --hosts "$list" --odd-hosts)
        scontrol show hostnames "$list" | xargs
        scontrol show hostnames "$ours" | xargs
        pdsh -R exec -N -w "$ours" echo %h | xargs
    "#;
    let output = site.run(recipe, Some("node1")).ok();
    let sets: Vec<BTreeSet<_>> = output.lines().map(|line| line.split(' ').collect()).collect();
    assert!(sets[0].len() == 24 && sets[1] == sets[0] && sets[2] == sets[0], "{output}");
}
