//! A program has its own copy of a library, with which a driver does not work.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::culprits;
use crate::doctor::facts::Aspect;
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-brings-library",
    explanation: "The program has its own copy of a library that a driver needs too, most often an \
        older `libstdc++`. A process has only one, and with the system's the driver works.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    let copies: Vec<_> =
        culprits(view, Aspect::Library).filter_map(|library| library.its.as_deref()).collect();
    if copies.is_empty() {
        return None;
    }
    let summary =
        format!("{} brings {}, with which a driver does not work", view.name, copies.join(" and "));
    let mut claim = program::claim(case, summary);
    claim.add_fix(program::remedy(case, view, "Load the system's copy first"));
    if let [copy] = copies[..] {
        let aside = format!("{copy}.disabled");
        claim.add_fix(Shell::new(&case.facts).move_file("Set its copy aside", copy, &aside));
    }
    Some(claim)
}
