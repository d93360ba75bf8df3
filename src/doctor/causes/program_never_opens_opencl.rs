//! A program does not get as far as asking OpenCL for its platforms.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::facts::{Opening, Viewer};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-never-opens-opencl",
    explanation: "The program did not open OpenCL, or never asked it for a platform. It may be \
        built without OpenCL, need an option for it, or have stopped earlier.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = case.facts.view.as_ref()?;
    let has_loader = view.opening == Opening::Opened && case.facts.loader.search.is_some();
    // A thread between breakpoints may ask unseen, but the driver that it loads is seen.
    let has_only_loader = has_loader && view.drivers.is_none();
    let what = match view.viewer {
        Viewer::Program if view.opening == Opening::Never => "never opened OpenCL",
        Viewer::Program if has_only_loader && view.has_asked == Some(false) => {
            "opened the loader, but was not seen to ask it for a platform"
        }
        Viewer::Process if view.opening == Opening::Never => "has no OpenCL loaded now",
        Viewer::Process if has_only_loader => {
            "has loaded no driver, so it may not have asked for a platform yet"
        }
        _ => return None,
    };
    let mut claim = Claim::new(Cost::Nothing, format!("{} {what}", view.name));
    claim.add_advice(match view.viewer {
        Viewer::Process => "To see it look for OpenCL, start it with clinfo doctor -- PROGRAM",
        _ => "See whether it is built with OpenCL, needs an option for it, or stopped earlier",
    });
    claim.is_about_program = true;
    Some(claim)
}
