//! What a program opens as its OpenCL is no ICD loader.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::culprits;
use crate::doctor::facts::{Aspect, Opening};
use crate::doctor::system::Case;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "program-opens-no-loader",
    explanation: "The library that the program opens as its OpenCL is no ICD loader, but a stub \
        for linking, a driver, or a damaged file. So it never hears of the system's drivers.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    let library = view.loader.as_ref()?;
    let reads_no_drivers =
        culprits(view, Aspect::Loader).next().is_some() && case.facts.loader.search.is_none();
    if view.opening != Opening::NoLoader && !reads_no_drivers {
        return None;
    }
    let mut claim =
        program::claim(case, format!("{} opens {library}, which is no ICD loader", view.name));
    claim.add_evidence(match view.opening {
        Opening::NoLoader => "It has no clGetPlatformIDs",
        _ => "It reads no .icd files, as a stub for linking does not",
    });
    if Runtime::of_library(library).is_some() {
        claim.add_evidence("It is a driver, which programs reach through a loader");
        claim.add_advice("Have the program open libOpenCL.so.1 instead");
    } else {
        let advice = "Put the system's loader in its place";
        claim.fixes.extend(program::link_to_our_loader(case, view, library, advice));
        claim.add_advice("Take its directory off the program's library path");
    }
    Some(claim)
}
