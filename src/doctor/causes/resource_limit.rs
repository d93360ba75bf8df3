//! A limit of this process stops a driver.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "resource-limit",
    explanation: "A driver fails after it ran into a limit on address space, open files, the \
        size of a file, or threads. See `ulimit -a`.",
    detectors: &[Detector::Absence(InquiryStep::KnownFault, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    for (trial, call) in absence.failed_calls() {
        let is_out_of_memory = call.call == "mmap" && call.error.is(&["ENOMEM"]);
        let (what, command) = match absence.host.address_space_limit {
            Some(bytes) if is_out_of_memory => {
                (format!("address space, {} MiB", bytes >> 20), "ulimit -v unlimited")
            }
            _ if call.error.is(&["EMFILE"]) => ("open files".into(), "ulimit -n hard"),
            _ if call.error.is(&["EFBIG"]) => ("the size of a file".into(), "ulimit -f hard"),
            _ if call.call == "clone" => {
                ("threads, which is the user's or a cgroup's pids.max".into(), "ulimit -u hard")
            }
            _ => continue,
        };
        let summary = format!("{} ran into the limit on {what}", trial.file_name());
        let mut claim = Claim::new(Cost::Obstacle, summary);
        claim.add_evidence(observed::describe_call(trial, call));
        claim.extend_evidence(observed::printed(trial));
        let advice = "Raise the limit here, or in the job or service that sets it";
        claim.add_fix(Fix::new(advice, [command.into()]));
        return Some(claim);
    }
    None
}
