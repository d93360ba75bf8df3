//! A program is of another architecture than the loader or the drivers.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::lost_devices;
use crate::doctor::facts::{Opening, RegisteredDriver};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "program-architecture",
    explanation: "The program is built for another architecture than the drivers, as a 32-bit game \
        or Wine is. It needs a loader and a driver of its own architecture.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (view, facts) = (program::losing_view(case)?, &case.facts);
    let (its, ours) = view.architectures.as_ref()?;
    let has_loader = view.opening == Opening::Opened;
    let lacked = if has_loader { "the drivers" } else { "the loader and the drivers" };
    let mut claim =
        program::claim(case, format!("{} is built for {its}, and {lacked} for {ours}", view.name));
    let mut drivers: Vec<&RegisteredDriver> =
        lost_devices(case).into_iter().filter_map(|device| facts.driver_of(device)).collect();
    drivers.dedup_by(|later, earlier| std::ptr::eq(*later, *earlier));
    let names: Vec<_> = drivers.iter().map(|driver| driver.trial.file_name()).collect();
    let mut needed = names.join(" and ");
    claim.add_evidence(format!("It loads no {its} build of {needed}"));
    if !has_loader {
        claim.add_evidence(format!("It finds no {its} libOpenCL.so.1"));
        needed = format!("the loader and of {needed}");
    }
    let shell = Shell::new(facts);
    let mut install = shell.in_system(&format!("Install the {its} build of {needed}"));
    if its == "i386" {
        install.advice += ". The package's name ends in :i386 or .i686, or starts with lib32-";
    }
    claim.add_fix(install);
    claim.add_fix(Fix::advice(format!("Use the {ours} build of the program")));
    Some(claim)
}
