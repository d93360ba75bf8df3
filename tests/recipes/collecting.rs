//! Each way to collect reports must lead `fleet` to the same three odd hosts.

use super::site::{Site, blocks};
use crate::support::{Run, tools};

#[track_caller]
fn finds_the_odd_hosts(run: Run, of_node5: &str) {
    let run = run.expect_status(1);
    run.prints("2 of 5 hosts are like their peers.").prints("0000:34:00.0");
    run.prints("node4  the report is incomplete: ").prints(&format!("node5  {of_node5}"));
}

#[test]
fn ssh() {
    let (site, [recipe]) = (Site::new(), blocks("Collect with ssh"));
    site.write("hosts.txt", "node5\nnode1\nnode2\nnode3\nnode4\n");
    finds_the_odd_hosts(site.run(&recipe, None), "the report is empty");
}

#[test]
fn pdsh() {
    tools::installed("/usr/bin/pdsh", "pdsh");
    let (site, [recipe]) = (Site::new(), blocks("Collect with pdsh"));
    site.write("reports/node5", &site.nodes[0].run(&["--json"]).ok());
    finds_the_odd_hosts(site.run(&recipe, None), "no report");
}

#[test]
fn ansible() {
    tools::installed("/usr/bin/ansible", "ansible-core");
    let (site, [recipe]) = (Site::new(), blocks("Collect with Ansible"));
    site.write("inventory.ini", "[gpu_nodes]\nnode[1:5]\n");
    finds_the_odd_hosts(site.run(&recipe, None), "");
}
