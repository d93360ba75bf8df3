//! A program lacks a device that clinfo gets, and no other cause says why.

use super::common::program;
use super::{
    Cause, Detector, program_architecture, program_brings_library, program_directory,
    program_has_own_loader, program_in_sandbox, program_limit, program_misses_loader,
    program_opens_no_loader, program_user, program_variable,
};
use crate::doctor::claim::{Claim, Relevance};
use crate::doctor::contrast::{has_loaded, withheld_from};
use crate::doctor::facts::Viewer;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-gets-less",
    explanation: "The program lacks a device that clinfo gets, and no trial shows which difference \
        between them is the reason. The finding has what was seen.",
    detectors: &[Detector::Machine(find)],
};

const EXPLANATIONS: [&str; 10] = [
    program_architecture::CAUSE.id,
    program_brings_library::CAUSE.id,
    program_directory::CAUSE.id,
    program_has_own_loader::CAUSE.id,
    program_in_sandbox::CAUSE.id,
    program_limit::CAUSE.id,
    program_misses_loader::CAUSE.id,
    program_opens_no_loader::CAUSE.id,
    program_user::CAUSE.id,
    program_variable::CAUSE.id,
];

fn find(case: &Case) -> Option<Claim> {
    let (view, facts) = (program::losing_view(case)?, &case.facts);
    let summary = format!("{} gets less than clinfo, and the reason is not shown", view.name);
    let mut claim = program::claim(case, summary);
    claim.relevance = Relevance::Symptom;
    claim.yields_to = &EXPLANATIONS;
    for driver in
        withheld_from(view, facts).into_iter().filter_map(|device| facts.driver_of(device))
    {
        if !has_loaded(view, driver) {
            claim.add_evidence(format!(
                "It did not load {}, as our workers do",
                driver.trial.file_name()
            ));
            // Without tracing, a program that never asks for platforms looks the same.
            claim.guess = view.has_asked.is_none();
        }
    }
    for node in &view.closed_nodes {
        claim.add_evidence(format!("It failed to open {node}"));
    }
    claim.add_advice(match view.viewer {
        Viewer::Process => "Start it again, since a process looks for drivers only once",
        _ => "Run it with LD_DEBUG=libs, with which the dynamic linker says why a driver does not load",
    });
    Some(claim)
}
