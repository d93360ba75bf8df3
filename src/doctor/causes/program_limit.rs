//! A program runs under a resource limit that stops a driver.

use super::common::program;
use super::{Cause, Detector};
use crate::doctor::claim::Claim;
use crate::doctor::contrast::culprits;
use crate::doctor::facts::{Aspect, Confinement, ProgramDifference, ProgramView};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::host::process::LIMITS;

pub const CAUSE: Cause = Cause {
    id: "program-limit",
    explanation: "The program runs under a resource limit, as from `ulimit` in its launcher, and \
        under clinfo's it would get the devices that it lacks.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let Some(view) = program::losing_view(case) else { return Vec::new() };
    culprits(view, Aspect::Limit).filter_map(|limit| describe(case, view, limit)).collect()
}

fn describe(case: &Case, view: &ProgramView, difference: &ProgramDifference) -> Option<Claim> {
    let limit = LIMITS.iter().find(|limit| limit.option == difference.name)?;
    let its: u64 = difference.its.as_ref()?.parse().ok()?;
    let ours: u64 = difference.ours.as_ref()?.parse().ok()?;
    let command = |value: u64| match value {
        u64::MAX => format!("ulimit -{} unlimited", limit.option),
        value => format!("ulimit -{} {}", limit.option, value / limit.unit),
    };
    let summary = format!(
        "{} has a limit on its {} that stops a driver: {}",
        view.name,
        limit.name,
        command(its)
    );
    let mut claim = program::claim(case, summary);
    let fix = if case.facts.place.confinement == Confinement::Service {
        let value = if ours == u64::MAX { "infinity".into() } else { ours.to_string() };
        Shell::new(&case.facts).in_unit(&format!("Give the service {}={value}", limit.setting))
    } else {
        Fix::new(
            "Give it clinfo's limit, in place of the command that sets its own",
            [command(ours)],
        )
    };
    claim.add_fix(program::proved(case, view, Aspect::Limit, fix));
    Some(claim)
}
