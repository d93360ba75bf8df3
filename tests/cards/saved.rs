//! The `host` of a saved report.

use crate::support::cards::NVIDIA;
use crate::support::staged::{real, write};
use crate::support::{Host, Script};
use serde_json::json;

#[test]
fn it_is_written_again_byte_for_byte() {
    let host = Host::of([Script::cards(NVIDIA, &[1])]).named("node7");
    host.nvidia_card(1, 0).nvidia_card(2, 1).bind("0000:02:00.0", "vfio-pci");
    let file = host.save("saved.json", &["--with-host"]);
    let saved = std::fs::read_to_string(&file).unwrap();
    assert!(saved.contains("\"reserved\""), "{saved}");
    assert_eq!(host.run(&["--json", "--load", &file]).ok(), saved);
}

#[test]
fn one_that_another_program_or_a_later_release_wrote_is_kept() {
    let host = Host::of([]);
    let later_card = json!({ "devices": [], "excuse": "on-loan", "watts": 700 });
    for facts in [
        json!("node7"),
        json!({ "name": 7, "time": "yesterday", "rack": "B", "cards": ["H200"] }),
        json!({ "name": "node7", "cards": [later_card] }),
    ] {
        let mut report = real();
        report["host"] = facts.clone();
        write(&host, "saved.json", report);
        assert_eq!(host.run(&["--json", "--load", "saved.json"]).json()["host"], facts);
    }
}
