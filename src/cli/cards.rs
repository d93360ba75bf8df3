//! Gets a command a report of this machine that knows its host and its cards.

use super::source;
use super::terminal::warn;
use crate::host;
use crate::host::cards::CardList;
use crate::host::sysroot::Sysroot;
use crate::model::plan::Plan;
use crate::model::report::Report;
use crate::probe::{NvmlCard, Probe};
use anyhow::Result;

/// Whether NVIDIA's management library is asked too. Only it knows a card's `serial` and
/// `partition`, and the `vbios` of a card that no program has open.
#[derive(Clone, Copy, PartialEq)]
pub enum WithNvml {
    No,
    Yes,
}

/// Like [`source::live`], and the report has its `host`.
pub fn live(plan: &Plan, probe: &Probe, root: &Sysroot, nvml: WithNvml) -> Result<Report> {
    let mut cards = CardList::read(root, probe.time_limit());

    let mut whole_plan = plan.clone();
    if cards.may_have_any() {
        // A card is only shown to lack a device if every device was asked which card it is.
        whole_plan.devices.clear();
        whole_plan.add_card_inputs();
    }
    let asks_nvml = nvml == WithNvml::Yes && cards.may_ask_nvml();
    let (report, mut nvml_cards) = std::thread::scope(|scope| {
        if !asks_nvml {
            return (source::live(&whole_plan, probe), Vec::new());
        }
        let beside = std::thread::Builder::new().spawn_scoped(scope, || ask_nvml(probe));
        let report = source::live(&whole_plan, probe);
        match beside {
            Ok(thread) => (report, thread.join().expect("asking a worker does not panic")),
            Err(_) => (report, ask_nvml(probe)),
        }
    });
    let mut report = report?;
    source::require_devices(&report, &plan.devices)?;

    if cards.may_change_with_probe() {
        cards = CardList::read(root, probe.time_limit());
    }
    let needs_nvml = nvml == WithNvml::Yes || cards.may_be_hidden_by_mig(&report);
    if needs_nvml && !asks_nvml && cards.may_ask_nvml() {
        nvml_cards = ask_nvml(probe);
    }
    cards.add_nvml(nvml_cards);
    let mut host = host::identity::read(root);
    host.are_cards_known = cards.is_known();
    host.cards = cards.join(&report, root, probe);
    report.host = Some(host);
    Ok(report)
}

/// A fault of the library costs only the facts that it had still to give.
fn ask_nvml(probe: &Probe) -> Vec<NvmlCard> {
    let (cards, fault) = probe.ask_nvml().unwrap_or_default();
    if let Some(fault) = fault {
        warn(format_args!("NVML {fault}, so cards may lack their serial, VBIOS and partition"));
    }
    cards
}
