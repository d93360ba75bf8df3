//! A limit of this process stops a driver.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::Failed;
use crate::finding::Fix;
use crate::host::Host;

pub const CAUSE: Cause = Cause {
    id: "resource-limit",
    explanation: "A driver fails after it ran into a limit on memory, stacks, open files, the \
        size of a file, or threads. See `ulimit -a`.",
    detectors: &[
        Detector::Absence(InquiryStep::KnownFault, refused_call),
        Detector::Absence(InquiryStep::Sign, small_stack),
    ],
};

/// Linux's default for `ulimit -s`, which glibc also takes for the size of each thread's stack.
const USUAL_STACK: u64 = 8 << 20;
const ADVICE: &str = "Change the limit here, or in the job or service that sets it";

fn refused_call(absence: &Absence) -> Option<Claim> {
    for (trial, call) in absence.failed_calls() {
        let (names, commands): (Vec<_>, Vec<_>) = limits_of(call, absence.host).into_iter().unzip();
        if names.is_empty() {
            continue;
        }
        let summary =
            format!("{} ran into the limit on {}", trial.file_name(), names.join(", or on "));
        let mut claim = Claim::new(Cost::Obstacle, summary);
        claim.add_evidence(observed::describe_call(trial, call));
        claim.extend_evidence(observed::printed(trial));
        claim.add_fix(Fix::new(ADVICE, commands));
        return Some(claim);
    }
    None
}

/// The limits that can make the call fail so, each with the command that mends it.
fn limits_of(Failed { call, error, .. }: &Failed, host: &Host) -> Vec<(String, String)> {
    let mut limits = Vec::new();
    let mut add =
        |name: &str, setting: &str| limits.push((name.into(), format!("ulimit {setting}")));
    if call == "mmap" && error.is(&["ENOMEM"]) {
        if let Some(bytes) = host.address_space_limit {
            add(&format!("address space, {} MiB", bytes >> 20), "-v unlimited");
        }
        if let Some(bytes) = host.data_limit {
            add(&format!("data, {} MiB", bytes >> 20), "-d unlimited");
        }
        if let Some(bytes) = host.stack_limit.filter(|&bytes| bytes > USUAL_STACK) {
            add(&format!("the stack, by which each thread takes {} MiB", bytes >> 20), "-s 8192");
        }
    } else if error.is(&["EMFILE"]) {
        add("open files", "-n hard");
    } else if error.is(&["EFBIG"]) {
        add("the size of a file", "-f hard");
    } else if call == "clone" {
        add("threads, which is the user's or a cgroup's pids.max", "-u hard");
    }
    limits
}

/// A stack that overflows fails no call, and leaves the driver no time to complain.
fn small_stack(absence: &Absence) -> Option<Claim> {
    let bytes = absence.host.stack_limit.filter(|&bytes| bytes < USUAL_STACK)?;
    let driver = absence.crashing_driver()?;
    if observed::has_failure(&driver.trial) {
        return None;
    }
    let name = driver.trial.file_name();
    let summary = format!("{name} crashes under a limit on the stack of {} KiB", bytes >> 10);
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = true;
    claim.add_evidence("The usual limit is 8192 KiB, and compilers need deep stacks");
    claim.add_fix(Fix::new(ADVICE, ["ulimit -s 8192".into()]));
    Some(claim)
}
