//! A program runs in another directory, where a relative path leads elsewhere.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::culprits;
use crate::doctor::facts::Aspect;
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "program-directory",
    explanation: "The program runs in another directory than clinfo, and in clinfo's it would get \
        the devices that it lacks. Usually a variable or an `.icd` file has a relative path.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    culprits(view, Aspect::Directory).next()?;
    let summary =
        format!("{} runs in another directory, where a relative path leads elsewhere", view.name);
    let mut claim = program::claim(case, summary);
    let stay = Fix::advice("Keep it in the directory in which clinfo runs");
    claim.add_fix(program::proved(case, view, Aspect::Directory, stay));
    claim.add_advice("Make the paths in OpenCL's variables and .icd files absolute");
    Some(claim)
}
