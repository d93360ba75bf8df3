//! The loader is there only under its versioned name.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::knowledge::packages::Package;

pub const CAUSE: Cause = Cause {
    id: "no-loader-link",
    explanation: "There is `libOpenCL.so.1` but no `libOpenCL.so`, which linkers and some programs \
        look for. The loader's development package has it.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (shell, loader) = (Shell::of(case)?, &case.facts.loader);
    if loader.path.is_none() || loader.search.is_none() || !loader.lacks_unversioned_name {
        return None;
    }
    let summary = "Programs that open or link with libOpenCL.so will find no OpenCL";
    let mut claim = Claim::aside(Cost::Nothing, summary);
    claim.add_evidence("The library search path has only libOpenCL.so.1");
    claim.add_fix(shell.install(Package::LoaderLink));
    Some(claim)
}
