//! A GPU is there for programs that are started from this shell, and not for others.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::observed::device_names;
use crate::doctor::evidence::variables;
use crate::doctor::facts::Change;
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;

pub const CAUSE: Cause = Cause {
    id: "device-needs-variable",
    explanation: "A GPU works only while a variable such as `RUSTICL_ENABLE` is set, and was seen \
        to vanish without it. Services, cron jobs and `sudo` do not inherit what a profile sets, \
        and a desktop's launcher may not.",
    detectors: &[Detector::Several(find)],
};

fn find(case: &Case) -> Vec<Claim> {
    let Some(shell) = Shell::of(case) else { return Vec::new() };
    variables::enablers(&case.facts)
        .into_iter()
        .filter_map(|name| of_variable(shell, name))
        .collect()
}

fn of_variable(shell: Shell, name: &str) -> Option<Claim> {
    let (effect, value) = (shell.facts.effect(&Change::unset(name))?, shell.facts.variable(name)?);
    let lost: Vec<_> =
        effect.lost.iter().map(|(_, device)| *device).filter(|device| device.is_gpu).collect();
    if lost.is_empty() {
        return None;
    }
    let summary = format!("A GPU depends on {name}, which services and sudo do not inherit");
    let mut claim = Claim::aside(Cost::Nothing, summary);
    claim.add_evidence(format!("Without it, there is no {}", device_names(lost.into_iter())));
    claim.add_fix(shell.host_advice(&format!(
        "Give each service that needs the GPU the line Environment={name}={value}, with `systemctl edit`"
    )));
    Some(claim)
}
