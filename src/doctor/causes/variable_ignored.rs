//! A variable is set in vain.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::facts::Change;
use crate::doctor::remedies::{self, PowerShell};
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "variable-ignored",
    explanation: "A variable is set, and has no effect: `OPENCL_DYLIB_PATH` names no library that \
        can be opened, so that another loader is used, or `OPENCL_LAYERS` is set for an elevated \
        process on Windows.",
    detectors: &[Detector::Machine(no_such_loader), Detector::Machine(layers_when_elevated)],
};

const LOADER_PATH: &str = "OPENCL_DYLIB_PATH";

fn no_such_loader(case: &Case) -> Option<Claim> {
    let (loader, value) = (&case.facts.loader, case.facts.variable(LOADER_PATH)?);
    if loader.chosen_errors.is_empty() {
        return None;
    }
    let summary = format!("{LOADER_PATH} names no library that can be opened");
    let mut claim = Claim::new(Cost::Uncertain, summary);
    claim.add_evidence(format!("{LOADER_PATH}={value}"));
    claim.extend_evidence(loader.chosen_errors.iter().cloned());
    if let Some(path) = &loader.path {
        claim.relevance = Relevance::Aside;
        claim.add_evidence(format!(
            "{path} is used instead, and all else here is about that loader"
        ));
    }
    claim.add_advice("Make it name the loader's file");
    // Unsetting it changes nothing that a trial could show.
    let unset = remedies::of(case).change("Unset it", Change::unset(LOADER_PATH));
    claim.add_fix(Fix { change: None, ..unset });
    Some(claim)
}

fn layers_when_elevated(case: &Case) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    if !shell.host.setup.is_elevated || shell.facts.variable("OPENCL_LAYERS").is_none() {
        return None;
    }
    let summary = "The loader ignores OPENCL_LAYERS in an elevated process";
    let mut claim = Claim::aside(Cost::Nothing, summary);
    claim.add_advice("Run the program in a window that is not elevated");
    Some(claim)
}
