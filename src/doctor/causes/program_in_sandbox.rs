//! A program's sandbox keeps a driver or a device from it.

use super::common::program;
use super::{Cause, Detector, program_architecture};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::withheld_from;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-in-sandbox",
    explanation: "The program has mounts of its own, as in a Flatpak, a container or a hardened \
        service, and a driver, its `.icd` file or a device node is not among them.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    if view.hidden_files.is_empty() || withheld_from(view, &case.facts).is_empty() {
        return None;
    }
    let files = view.hidden_files.join(", ");
    let mut claim =
        program::claim(case, format!("{} runs in a sandbox that lacks {files}", view.name));
    claim.yields_to = &[program_architecture::CAUSE.id];
    // A sandbox with libraries of its own may have drivers of its own too.
    claim.guess = case.own.is_none() && view.drivers.is_none();
    if view.drivers.as_ref().is_some_and(Vec::is_empty) {
        claim.add_evidence("It loaded no driver");
    }
    claim.add_advice(if case.own.is_some() {
        "Give the sandbox these files, as by a bind mount"
    } else {
        "Install a driver in the sandbox, and give it the GPU's device nodes"
    });
    claim.add_advice("Run clinfo doctor inside the sandbox, which words the fix for its kind");
    Some(claim)
}
