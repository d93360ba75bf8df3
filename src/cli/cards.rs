//! Gets a command a report of this machine that knows its host and its cards.

use super::source;
use crate::host;
use crate::host::sysroot::{Sysroot, variable};
use crate::model::plan::Plan;
use crate::model::report::Report;
use crate::probe::Probe;
use anyhow::{Result, ensure};

/// Names a directory that stands for `/` where the host's facts are read.
const ROOT_VARIABLE: &str = "CLINFO_SYSROOT";

/// Whether NVIDIA's management library is asked too. Only it knows a card's `serial` and
/// `partition`.
#[derive(Clone, Copy, PartialEq)]
pub enum WithNvml {
    No,
    Yes,
}

/// Like [`source::live`], and the report has its `host`.
pub fn live(plan: &Plan, probe: &Probe, _nvml: WithNvml) -> Result<Report> {
    let root = root()?;

    // A card is only shown to lack a device if all devices were asked which card they are.
    let mut whole_plan = plan.clone();
    whole_plan.devices.clear();
    for input in Report::card_inputs() {
        whole_plan.add(input);
    }
    let mut report = source::live(&whole_plan, probe)?;
    source::require_devices(&report, &plan.devices)?;
    report.host = Some(host::identity::read(&root));
    Ok(report)
}

/// The name of this host, as a report of it would have it.
pub fn host_name() -> Result<Option<String>> {
    Ok(host::identity::read(&root()?).name)
}

fn root() -> Result<Sysroot> {
    let root = Sysroot(variable(ROOT_VARIABLE).unwrap_or("/".into()).into());
    ensure!(root.0.is_dir(), "{ROOT_VARIABLE}: {} is not a directory", root.0.display());
    Ok(root)
}
