//! What `/proc` says of other processes: a worker's descendants, and who would collect an orphan.

use rustix::process::Pid;
use std::sync::LazyLock;

/// The kernel's first namespace of process ids, whose number is fixed.
const HOST_NAMESPACE: &str = "pid:[4026531836]";
/// These inits wait in sigtimedwait, during which their signal masks do not show SIGCHLD.
const KNOWN_INITS: [&str; 5] = ["docker-init", "tini", "tini-static", "dumb-init", "init"];

/// The fields that we need of `/proc/ID/stat`.
struct ProcessStat {
    id: Pid,
    parent: Option<Pid>,
    is_zombie: bool,
}

impl ProcessStat {
    fn read(id_text: &str) -> Option<ProcessStat> {
        let id = Pid::from_raw(id_text.parse().ok()?)?;
        let stat = std::fs::read(format!("/proc/{id_text}/stat")).ok()?;
        // The name comes in parentheses before these fields, and may hold any byte.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let mut fields = std::str::from_utf8(after_name).ok()?.split_whitespace();
        let is_zombie = fields.next()? == "Z";
        let parent = Pid::from_raw(fields.next()?.parse().ok()?);
        Some(ProcessStat { id, parent, is_zombie })
    }
}

/// The children of a process, their children and so on, whatever their process groups.
pub fn descendants(ancestor: Pid) -> Vec<Pid> {
    // The /proc of another namespace has other ids.
    let our_id_there = std::fs::read_link("/proc/self").ok();
    if our_id_there != Some(std::process::id().to_string().into()) {
        return Vec::new();
    }
    let Ok(entries) = std::fs::read_dir("/proc") else { return Vec::new() };
    let mut others = Vec::new();
    for entry in entries.flatten() {
        others.extend(entry.file_name().to_str().and_then(ProcessStat::read));
    }

    let mut found = Vec::new();
    let mut parents = vec![ancestor];
    while let Some(parent) = parents.pop() {
        while let Some(index) = others.iter().position(|other| other.parent == Some(parent)) {
            let child = others.swap_remove(index).id;
            found.push(child);
            parents.push(child);
        }
    }
    found
}

/// Whether a worker that outlives us is collected, and so leaves no zombie.
///
/// No system call says so. A machine's own init does collect orphans. We take it that a container's
/// first process does if it is more than a placeholder, and its newest children are no zombies.
pub fn collects_orphans() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        if !is_in_container() {
            return true;
        }
        may_be_init(&read_of_first_process("status")) && !first_process_has_zombie()
    });
    *ANSWER
}

fn is_in_container() -> bool {
    let namespace = std::fs::read_link("/proc/self/ns/pid");
    namespace.is_ok_and(|namespace| namespace.as_os_str() != HOST_NAMESPACE)
}

fn read_of_first_process(file: &str) -> String {
    std::fs::read_to_string(format!("/proc/1/{file}")).unwrap_or_default()
}

fn first_process_has_zombie() -> bool {
    let children = read_of_first_process("task/1/children");
    let newest = children.split_whitespace().rev().take(4);
    newest.filter_map(ProcessStat::read).any(|child| child.is_zombie)
}

/// Whether `/proc/ID/status` shows any sign that the process waits for children.
fn may_be_init(status: &str) -> bool {
    for line in status.lines() {
        let Some((field, value)) = line.split_once(":\t") else { continue };
        let is_sign = match field {
            "Name" => KNOWN_INITS.contains(&value),
            // One thread of several may wait for children without a signal.
            "Threads" => value != "1",
            "SigBlk" | "SigIgn" | "SigCgt" => has_sigchld(value),
            _ => false,
        };
        if is_sign {
            return true;
        }
    }
    false
}

/// The mask is in hexadecimal, and its lowest bit is signal 1.
fn has_sigchld(mask: &str) -> bool {
    let bit = 1 << (libc::SIGCHLD - 1);
    u128::from_str_radix(mask, 16).is_ok_and(|mask| mask & bit != 0)
}

#[cfg(test)]
mod tests {
    use super::may_be_init;

    #[test]
    fn an_init_is_told_from_a_placeholder() {
        let status = |name, caught: u64| {
            format!("Name:\t{name}\nThreads:\t1\nSigBlk:\t{:016x}\nSigCgt:\t{caught:016x}\n", 0)
        };
        assert!(!may_be_init(&status("sleep", 1 << (libc::SIGINT - 1))));
        assert!(may_be_init(&status("bash", 1 << (libc::SIGCHLD - 1))));
        assert!(may_be_init(&status("docker-init", 0)));
        assert!(!may_be_init(""));
    }
}
