//! The cards of a host, and the reports that know their host.

mod excuses;
mod facts;
mod nvml;
mod pairing;
mod saved;

use crate::support::cards::AMD;
use crate::support::{Host, run};
use serde_json::Value as Json;

/// The cards in a report of this host, made with these variables.
#[track_caller]
fn cards_with(host: &Host, variables: &[(&str, &str)]) -> Vec<Json> {
    let mut command = host.command(&["--json", "--with-host"]);
    let report = run(command.envs(variables.iter().copied())).expect_status(0).json();
    report["host"]["cards"].as_array().expect("the cards are known").clone()
}

#[track_caller]
fn cards(host: &Host) -> Vec<Json> {
    cards_with(host, &[])
}

/// One fact of each card.
fn column(cards: &[Json], key: &str) -> Json {
    cards.iter().map(|card| card[key].clone()).collect()
}

/// An Instinct card at the end of a chain of bridges, with `/dev/dri/renderDMINOR`.
fn amd_card(host: &Host, chain: &str, minor: u32) {
    let address = chain.rsplit('/').next().unwrap();
    host.pci_device(chain, 0x038000, AMD, 0x740f).bind(address, "amdgpu").link(address, 16);
    host.pci_files(address, &[(&format!("drm/renderD{minor}/dev"), "")]);
    host.system_file(&format!("/dev/dri/renderD{minor}"), "");
}
