//! `--plan`: whether one host has what its own lines of a fleet's plan say.

use crate::analysis::host_plan::{HostPlan, PlanBreach};
use crate::model::report::{ProblemKind, Report};
use serde::Serialize;

/// The JSON's `plan`.
#[derive(Serialize)]
pub struct PlanVerdict {
    pub met: bool,
    /// The name under which the plan was searched.
    pub host: String,
    /// The numbers of the lines that cover the host.
    lines: Vec<usize>,
    unmet: Vec<PlanBreach>,
    /// A driver failed, so the devices that were counted may not be all.
    #[serde(skip)]
    may_have_more: bool,
}

/// The name under which the plan has a host. A file may be called anything, such as `before.json`,
/// so if no line covers that, it is the name that the report has for its host.
pub fn name_in_plan<'a>(plan: &HostPlan, name: &'a str, report: &'a Report) -> &'a str {
    match report.host.as_ref().and_then(|host| host.name.as_ref()) {
        Some(own_name) if plan.lines_of(name).is_empty() => own_name,
        _ => name,
    }
}

impl PlanVerdict {
    pub fn of(plan: &HostPlan, host: &str, report: &Report) -> PlanVerdict {
        let lines: Vec<_> = plan.lines_of(host).iter().map(|line| line.number).collect();
        let unmet = plan.hold(host, report).unwrap_or_default();
        // Without a loader there is no device at all, which is right for a host that plans none.
        let may_have_more = report.problems.iter().any(|it| it.kind != ProblemKind::NoLoader);
        let met = !lines.is_empty() && unmet.is_empty() && !may_have_more;
        PlanVerdict { met, host: host.into(), lines, unmet, may_have_more }
    }

    /// What follows the host's name and a colon.
    pub fn remarks(&self) -> Vec<String> {
        if self.lines.is_empty() {
            return vec!["no line of the plan covers this host".into()];
        }
        if !self.unmet.is_empty() {
            return self.unmet.iter().map(|breach| breach.message.clone()).collect();
        }
        let numbers: Vec<_> = self.lines.iter().map(usize::to_string).collect();
        let noun = if numbers.len() == 1 { "line" } else { "lines" };
        let mut remark = format!("as on {noun} {} of the plan", numbers.join(", "));
        if self.may_have_more {
            remark += ", but a driver failed, so there may be other devices";
        }
        vec![remark]
    }
}
