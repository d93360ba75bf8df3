//! A program brings a loader that does not find the system's drivers.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::{culprits, own_facts};
use crate::doctor::facts::{Aspect, Opening};
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "program-has-own-loader",
    explanation: "The program uses another loader than clinfo, and with clinfo's it would get the \
        devices that it lacks. The loaders of conda and of sites' software stacks read a directory \
        of their own.",
    detectors: &[Detector::Machine(find)],
};

fn find(case: &Case) -> Option<Claim> {
    let (view, facts) = (program::losing_view(case)?, &case.facts);
    culprits(view, Aspect::Loader).next()?;
    let (loader, search) = (view.loader.as_ref()?, facts.loader.search.as_ref()?);
    if view.opening != Opening::Opened {
        return None;
    }
    let ours =
        own_facts(case).loader.search.as_ref().and_then(|ours| ours.directory_in_use.as_ref());
    let summary = match &search.directory_in_use {
        Some(directory) if Some(directory) != ours => {
            let state = if facts.drivers.is_empty() { ", which has no driver" } else { "" };
            format!("This loader reads only {directory}{state}")
        }
        _ => format!("{loader} does not take the drivers that clinfo's loader takes"),
    };
    let mut claim = program::claim(case, summary);
    claim.add_fix(program::remedy(case, view, "Let it read the system's drivers"));
    if facts.variable("CONDA_PREFIX").is_some_and(|prefix| loader.starts_with(prefix)) {
        claim.add_advice("Install conda-forge's ocl-icd-system, which links the system's drivers into the environment");
    } else {
        claim.fixes.extend(program::link_to_our_loader(
            case,
            view,
            loader,
            "Replace its loader with the system's",
        ));
    }
    Some(claim)
}
