//! Many hosts, in a directory or in a stream.

mod directories;
mod streams;
mod tools;

use crate::support::{Host, Run, data_text};

fn json() -> String {
    data_text("reports/h200-and-pocl.json")
}

fn human() -> String {
    data_text("reports/h200-and-pocl.human.txt")
}

/// The hosts that `clinfo -l` printed, with a `!` before each that has no report.
fn listed(run: &Run) -> String {
    let mut hosts = Vec::new();
    for block in run.stdout.split("==> ").skip(1) {
        let (name, list) = block.split_once(" <==\n").unwrap();
        hosts.push(format!("{}{name}", if list.is_empty() { "!" } else { "" }));
    }
    hosts.join(" ")
}

fn hosts_in(host: &Host, path: &str) -> String {
    listed(&host.run(&["-l", path]))
}
