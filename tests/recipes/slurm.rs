//! Draining nodes of a real Slurm, and host lists as its tools and pdsh read them.

use super::site::{Site, blocks};
use crate::support::tools;
use std::collections::BTreeSet;

const DRAINED: &str =
    r"scontrol -o show nodes | sed -n 's/^NodeName=\([^ ]*\).*DRAIN.*Reason=\(.*\) \[.*/\1 \2/p'";

#[test]
fn the_odd_hosts_are_drained() {
    let (site, [recipe]) = (Site::new(), blocks("Drain the odd hosts"));
    site.collect("reports");
    let run = site.run(&(recipe + DRAINED), Some("node1")).expect_status(0);
    assert_eq!(run.stdout, "node3 clinfo fleet\nnode4 clinfo fleet\nnode5 clinfo fleet\n");
}

/// The drained nodes, with their reasons.
fn health_check(node: &str, has_good_report: bool) -> String {
    tools::installed("/usr/bin/jq", "jq");
    let (site, [program, settings]) = (Site::new(), blocks("Slurm's health check"));
    site.write("sbin/clinfo-health", &program);
    site.write("slurm.conf", &settings);
    if has_good_report {
        site.write("state/clinfo/good.json", &site.nodes[0].run(&["--json"]).ok());
    }
    site.run(DRAINED, Some(node)).expect_status(0).stdout
}

#[test]
fn the_health_check_drains_a_node_that_differs_and_says_why() {
    let reason = health_check("node3", true);
    assert!(reason.starts_with("node3 clinfo: 3 x ") && reason.ends_with(", not 4\n"), "{reason}");
    let reason = health_check("node4", true);
    assert!(reason.starts_with("node4 clinfo: the report is incomplete"), "{reason}");
}

#[test]
fn the_health_check_spares_a_good_node_and_one_that_it_cannot_judge() {
    assert_eq!(health_check("node2", true), "");
    assert_eq!(health_check("node3", false), "");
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
