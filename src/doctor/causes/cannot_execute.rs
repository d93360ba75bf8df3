//! A driver for the CPU runs each kernel as machine code, and the system forbids that.

use super::common::failed_call;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::Claim;
use crate::doctor::evidence::absence::Absence;
use crate::doctor::facts::{Confinement, DriverTrial, Failed};
use crate::doctor::remedies::{Shell, directories};

pub const CAUSE: Cause = Cause {
    id: "cannot-execute",
    explanation: "A driver may not run the code that it has compiled. Its cache is on a `noexec` \
        mount, or a policy such as systemd's `MemoryDenyWriteExecute=` or SELinux forbids it.",
    detectors: &[
        Detector::Absence(InquiryStep::Setting, in_file),
        Detector::Absence(InquiryStep::KnownFault, in_memory),
    ],
};

fn last_refusal<'a>(absence: &Absence<'a>) -> Option<(&'a DriverTrial, &'a Failed)> {
    absence.failed_calls().into_iter().rfind(|(_, call)| call.call == "execute")
}

fn in_file(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    if call.path.is_empty() {
        return None;
    }
    let (facts, shell, name) = (absence.facts, Shell::new(absence.facts), trial.file_name());
    // mmap gives EPERM for a noexec mount, and a security module gives EACCES.
    let (summary, advice) = if call.error.is(&["EPERM"]) {
        (
            format!("{name} runs code from a file on a noexec mount"),
            "Mount that file system without noexec",
        )
    } else {
        (
            format!("A security policy keeps {name} from running code from a file"),
            "Allow it in the policy of SELinux or AppArmor, whose audit log has the refusal",
        )
    };
    let mut claim = failed_call::claim(trial, call, summary);
    for variable in directories::variables_that_move(facts, &call.path) {
        let advice = format!("Point {variable} at a directory from which code may run");
        claim.fixes.extend(directories::moves(facts, variable, &advice));
    }
    claim.add_fix(shell.host_advice(advice));
    Some(claim)
}

fn in_memory(absence: &Absence) -> Option<Claim> {
    let (trial, call) = last_refusal(absence)?;
    let shell = Shell::new(absence.facts);
    let summary = format!("{} may not run the code that it compiles in memory", trial.file_name());
    let mut claim = failed_call::claim(trial, call, summary);
    claim.add_fix(if absence.facts.place.confinement == Confinement::Service {
        shell.in_unit("Set MemoryDenyWriteExecute=no for the service")
    } else {
        shell.host_advice(
            "Allow this program executable memory: see systemd's MemoryDenyWriteExecute= and SELinux's deny_execmem",
        )
    });
    Some(claim)
}
