//! Windows looks beside the program before it looks in System32, and on the path after.

use super::common::windows;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::remedies::PowerShell;
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "stray-loader",
    explanation: "The `OpenCL.dll` in use is not the system's, but one beside the program or on \
        the path. An old copy misses current drivers.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let (facts, host) = (shell.facts, shell.host);
    let path = facts.loader.path.as_ref().or(host.loaders.first())?;
    if host.is_systems_loader(path) || facts.variable("OPENCL_DYLIB_PATH").is_some() {
        return None;
    }
    let own = host.loaders.iter().find(|path| host.is_systems_loader(path));
    let summary = match own {
        Some(_) => format!("{path} hides the system's loader"),
        None => format!("Windows has no OpenCL.dll of its own, and finds {path}"),
    };
    let mut claim = Claim::new(Cost::Uncertain, summary);
    if facts.has_usable_device() {
        claim.relevance = Relevance::Aside;
    }
    claim.extend_evidence(windows::loader_defects(shell));
    let Some(own) = own else {
        claim.add_evidence("Programs that do not look there find no OpenCL");
        claim.add_fix(windows::install_loader());
        return Some(claim);
    };
    claim.add_evidence(format!("Programs in that folder use it, and others use {own}"));
    claim.add_evidence("An old copy does not find the drivers that display adapters name");
    let rename = format!("Rename-Item -LiteralPath {} -NewName OpenCL.dll.old", shell.quote(path));
    claim.add_fix(Fix::new("Set the copy aside", [rename]));
    Some(claim)
}
