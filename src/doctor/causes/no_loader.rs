//! There is no OpenCL library for programs to open.

use super::common::windows;
use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::facts::Facts;
use crate::doctor::remedies::{PowerShell, Shell};
use crate::doctor::system::Case;
use crate::knowledge::packages::Package;
use crate::model::report::ProblemKind;

pub const CAUSE: Cause = Cause {
    id: "no-loader",
    explanation: "`libOpenCL.so.1` or `OpenCL.dll` cannot be opened. Install an ICD loader; on \
        Windows it comes with the graphics driver.",
    detectors: &[Detector::Machine(on_unix), Detector::Machine(on_windows)],
};

fn claim(facts: &Facts, file: &str) -> Option<Claim> {
    let problem =
        facts.listing.problems.iter().find(|problem| problem.kind == ProblemKind::NoLoader)?;
    let mut claim = Claim::new(Cost::Failure, format!("No OpenCL loader ({file}) can be opened"));
    claim.add_evidence(&problem.message);
    Some(claim)
}

fn on_unix(case: &Case) -> Option<Claim> {
    let (shell, loader) = (Shell::of(case)?, &case.facts.loader);
    if loader.path.is_some() {
        return None;
    }
    let mut claim = claim(&case.facts, "libOpenCL.so.1")?;
    for path in &loader.hidden {
        // This file is no usable loader, so installing a package that is there would do nothing.
        let advice = format!("Install the package that has {path} again, or remove that file");
        claim.add_fix(shell.in_system(&advice));
        claim.add_evidence(format!("On the search path: {path}"));
    }
    for path in &loader.elsewhere {
        claim.add_evidence(format!("Off the search path: {path}"));
    }
    claim.add_fix(shell.install(Package::Loader));
    if let Some(path) = loader.elsewhere.first() {
        claim.add_fix(shell.add_directory_of(path).only_if_proven());
    }
    Some(claim)
}

fn on_windows(case: &Case) -> Option<Claim> {
    let shell = PowerShell::of(case)?;
    let host = shell.host;
    let mut claim = claim(&case.facts, "OpenCL.dll")?;
    let place_of_own = host.loaders.iter().position(|path| host.is_systems_loader(path));
    if place_of_own.is_none() {
        claim.add_evidence(format!("There is none in {}", host.setup.system_directory));
    }
    claim.extend_evidence(windows::loader_defects(shell));
    match place_of_own {
        // A stray copy that does not load hides the system's, and is a finding of its own.
        Some(1..) => claim.relevance = Relevance::Symptom,
        _ => claim.add_fix(windows::install_loader()),
    }
    Some(claim)
}
