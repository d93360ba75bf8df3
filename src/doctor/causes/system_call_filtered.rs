//! A seccomp filter keeps a driver from a system call.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::{Confinement, DriverStatus, DriverTrial, Failed};
use crate::doctor::remedies::Shell;
use crate::model::report::Fault;

pub const CAUSE: Cause = Cause {
    id: "system-call-filtered",
    explanation: "The seccomp filter of a container, a service or a sandbox refuses a driver's \
        system call, or kills it for one. Old container runtimes refuse `clone3` and `faccessat2`, \
        which newer C libraries use.",
    detectors: &[
        Detector::Absence(InquiryStep::KnownFault, killed),
        Detector::Absence(InquiryStep::Refusal, refused),
    ],
};

/// The status of a program that SIGSYS has ended, on all but MIPS and SPARC.
const BAD_SYSTEM_CALL: u32 = 128 + 31;

fn killed(absence: &Absence) -> Option<Claim> {
    let driver = absence.drivers.first()?;
    let trial = &driver.trial;
    // A problem has the signal only in its message.
    let crash = Fault::Signal("SIGSYS".into()).to_string();
    let evidence = match absence.facts.status(driver) {
        DriverStatus::Faulty(problem) if problem.message.contains(&crash) => {
            problem.message.clone()
        }
        _ => {
            let mut helpers = observed::failed_programs(trial).iter();
            observed::describe_program(trial, helpers.find(|it| it.status == BAD_SYSTEM_CALL)?)
        }
    };
    let mut claim = describe(absence, trial, evidence)?;
    let advice = "See the call's number in the kernel's log, or in the audit log";
    claim.add_fix(Shell::new(absence.facts).kernel_log(advice, "type=1326"));
    Some(claim)
}

fn refused(absence: &Absence) -> Option<Claim> {
    // The kernel has other errors for these calls, but for a node that a device cgroup forbids.
    let is_by_filter = |Failed { call, path, error }: &Failed| {
        ["clone", "find", "stat"].contains(&call.as_str())
            && error.is(&["EPERM"])
            && !path.starts_with("/dev/")
    };
    let (trial, call) = absence.failed_calls().into_iter().rfind(|(_, call)| is_by_filter(call))?;
    describe(absence, trial, observed::describe_call(trial, call))
}

/// `None` if there is no filter.
fn describe(absence: &Absence, trial: &DriverTrial, evidence: String) -> Option<Claim> {
    if !absence.host.has_call_filter {
        return None;
    }
    let (place, shell) = (&absence.facts.place, Shell::new(absence.facts));
    let summary = format!("A seccomp filter keeps {} from a system call", trial.file_name());
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.add_evidence(evidence);
    claim.extend_evidence(observed::printed(trial));
    claim.add_fix(if place.confinement == Confinement::Service {
        shell.in_unit("Allow the call in the service's SystemCallFilter=")
    } else if place.is_container() {
        shell.host_advice(
            "Update the container runtime, runc and libseccomp, or allow the call in the container's seccomp profile",
        )
    } else {
        shell.host_advice("Update the sandbox that sets the filter, or allow the call in it")
    });
    Some(claim)
}
