//! A limit of this process stops a driver.

use super::common::failed_call;
use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::observed;
use crate::doctor::facts::Failed;
use crate::finding::Fix;
use crate::host::Host;
use crate::host::process::{LIMITS, Limit};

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

fn refused_call(absence: &Absence) -> Option<Claim> {
    let host = absence.host;
    for (trial, call) in absence.failed_calls() {
        let (options, mut names): (Vec<_>, Vec<_>) = limits_of(call, host).into_iter().unzip();
        let mut fixes = raise(host, &options);
        let large_stack = host.stack_limit.filter(|&bytes| bytes > USUAL_STACK);
        if let (Some(bytes), true) = (large_stack, is_out_of_memory(call)) {
            names.push(format!("the stack, by which each thread takes {} MiB", bytes >> 20));
            fixes.insert(0, usual_stack());
        }
        if names.is_empty() {
            continue;
        }
        let summary =
            format!("{} ran into the limit on {}", trial.file_name(), names.join(", or on "));
        let mut claim = failed_call::claim(trial, call, summary);
        claim.fixes = fixes;
        return Some(claim);
    }
    None
}

/// An unlimited stack would be worse, since glibc then gives each thread only 2 MiB on x86.
fn usual_stack() -> Fix {
    Fix::new("Go back to the usual stack", [format!("ulimit -S -s {}", USUAL_STACK >> 10)])
}

fn is_out_of_memory(Failed { call, error, .. }: &Failed) -> bool {
    call == "mmap" && error.is(&["ENOMEM"])
}

/// The limits that make the call fail so if they are too low, each after its letter in `ulimit`.
fn limits_of(failed: &Failed, host: &Host) -> Vec<(&'static str, String)> {
    let mut limits = Vec::new();
    if is_out_of_memory(failed) {
        if let Some(bytes) = host.address_space_limit {
            limits.push(("v", format!("address space, {} MiB", bytes >> 20)));
        }
        if let Some(bytes) = host.data_limit {
            limits.push(("d", format!("data, {} MiB", bytes >> 20)));
        }
    } else if failed.error.is(&["EMFILE"]) {
        limits.push(("n", "open files".into()));
    } else if failed.error.is(&["EFBIG"]) {
        limits.push(("f", "the size of a file".into()));
    } else if failed.call == "clone" && failed.error.is(&["EAGAIN"]) {
        limits.push(("u", "threads, which is the user's or a cgroup's pids.max".into()));
    }
    limits
}

/// A shell can raise a limit only as far as its hard limit, and `ulimit` without `-S` lowers both.
fn raise(host: &Host, options: &[&str]) -> Vec<Fix> {
    let (mut fixes, mut commands) = (Vec::new(), Vec::new());
    for Limit { option, setting, .. } in LIMITS.iter().filter(|it| options.contains(&it.option)) {
        if host.hard_limits_reached.iter().any(|reached| reached == option) {
            fixes.push(Fix::advice(format!(
                "Raise `ulimit -{option}` where it is set, since it is a hard limit here: in a \
                 profile or script, limits.conf, the job's request, a service's {setting}= or a \
                 container's --ulimit"
            )));
        } else {
            commands.push(format!("ulimit -S -{option} \"$(ulimit -H -{option})\""));
        }
    }
    if !commands.is_empty() {
        let advice = "Raise it to its hard limit here, or change the job or service that sets it";
        fixes.insert(0, Fix::new(advice, commands));
    }
    fixes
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
    let is_hard = absence.host.hard_limits_reached.iter().any(|option| option == "s");
    claim.fixes = if is_hard { raise(absence.host, &["s"]) } else { vec![usual_stack()] };
    Some(claim)
}
