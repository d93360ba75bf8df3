//! There is more than one loader on the library path.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "several-loaders",
    explanation: "The loader in use hides another, as CUDA's and conda's do. They may find \
        different drivers.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (shell, loader) = (Shell::of(case)?, &case.facts.loader);
    let path = loader.path.as_ref()?;
    if loader.search.is_none() || loader.hidden.is_empty() {
        return None;
    }
    let summary = "Several loaders are installed, and they may find different drivers";
    let mut claim = Claim::aside(Cost::Nothing, summary);
    claim.add_evidence(format!("In use: {path}"));
    for hidden in &loader.hidden {
        claim.add_evidence(format!("Hidden: {hidden}"));
    }
    claim.fixes.extend(try_the_other(shell));
    Some(claim)
}

/// Runs doctor again under the first loader that is hidden.
pub fn try_the_other(shell: Shell) -> Option<Fix> {
    let other = shell.quote(shell.facts.loader.hidden.first()?);
    Some(Fix::new("Try the other loader", [format!("LD_PRELOAD={other} clinfo doctor")]))
}
