//! Keeps those of a watched driver's system calls that may tell why it fails.

use super::data_files;
use crate::doctor::evidence::observed::names_file;
use crate::doctor::facts::{Failed, FailedProgram, OsError, Watch};
use crate::host::checksums;
use crate::host::names::lossless;
use crate::host::nodes::os_error;
use crate::host::sysroot::Sysroot;
use crate::knowledge::libraries::file_name;
use crate::probe::watch::Call;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::SystemTime;

/// The most failures that are kept of one driver.
const KEPT: usize = 100;
/// The most names of files that are remembered while it runs.
const REMEMBERED: usize = 10_000;
/// What every program uses of `/dev`.
const ORDINARY_NODES: &str = "/dev/null /dev/zero /dev/tty /dev/pts /dev/random /dev/urandom \
    /dev/char /dev/log /dev/std /dev/fd /dev/dxg /dev/nvidia-caps /dev/nvidia-uvm-tools /dev/shm";

/// What the calls of one driver have shown so far.
#[derive(Default)]
pub struct SystemCalls {
    failed: Vec<Failed>,
    failed_programs: Vec<FailedProgram>,
    opened_nodes: Vec<String>,
    is_traced: bool,
    /// By its name, the first place in which a file was not. The next place may have it.
    absent_files: BTreeMap<String, Failed>,
    /// The places that it was not allowed to look into. An absent file may be in one of them.
    closed_places: Vec<Failed>,
    /// The path of each file that was opened, by its name.
    found_files: BTreeMap<String, String>,
    /// The failed attempts to find or start a program.
    program_attempts: Vec<Failed>,
    /// The names of the programs that were found.
    found_programs: HashSet<String>,
    /// The path of each program that was started, by its name.
    started_programs: BTreeMap<String, String>,
}

impl SystemCalls {
    pub fn take(&mut self, root: &Sysroot, call: &Call) {
        self.is_traced = true;
        match call.name {
            "exit" => self.take_exit(call),
            "find" | "start" => self.take_program(call),
            _ => self.take_file(root, call),
        }
    }

    fn take_exit(&mut self, call: &Call) {
        let program = FailedProgram { path: call.path.into(), status: call.errno.unsigned_abs() };
        let all = &mut self.failed_programs;
        if program.status != 0 && all.len() < KEPT && !all.contains(&program) {
            all.push(program);
        }
    }

    fn take_program(&mut self, call: &Call) {
        if call.errno == 0 {
            let name = file_name(call.path);
            self.found_programs.insert(name.into());
            if call.name == "start" {
                self.started_programs.insert(name.into(), call.path.into());
            }
            return;
        }
        let attempt = failure(call.name, call.path, call.errno);
        if matters(&attempt, false) {
            self.add(attempt);
        } else if self.program_attempts.len() < KEPT && !self.program_attempts.contains(&attempt) {
            self.program_attempts.push(attempt);
        }
    }

    fn take_file(&mut self, root: &Sysroot, call: &Call) {
        let inside = root.inside(call.path);
        let is_node = inside.starts_with("/dev/");
        let path = if is_node { &inside } else { call.path };
        let is_ordinary = ORDINARY_NODES.split(' ').any(|ordinary| path.starts_with(ordinary));
        // A cache may lie in /dev/shm, which is often small and mounted noexec.
        if is_ordinary && call.name != "execute" && call.name != "write" {
            return;
        }
        if call.errno == 0 {
            return self.take_success(path, is_node);
        }
        let mut failed = failure(call.name, path, call.errno);
        if failed.call == "execute" && failed.error.is(&["ENOMEM"]) {
            failed = failure("mmap", "", call.errno);
        }
        if matters(&failed, is_node) {
            self.add(failed);
        } else if is_absence(&failed) && self.absent_files.len() < REMEMBERED {
            self.absent_files.entry(file_name(path).into()).or_insert(failed);
        } else if failed.error.is(&["EACCES"]) && self.closed_places.len() < KEPT {
            self.closed_places.push(failed);
        }
    }

    fn take_success(&mut self, path: &str, is_node: bool) {
        let is_overcome = |earlier: &Failed| {
            earlier.path == path && ["open", "create", "stat"].contains(&earlier.call.as_str())
        };
        self.failed.retain(|earlier| !is_overcome(earlier));
        if self.found_files.len() < REMEMBERED {
            self.found_files.insert(file_name(path).into(), path.into());
        }
        if is_node && path != "/dev/dri" && !self.opened_nodes.iter().any(|node| node == path) {
            self.opened_nodes.push(path.into());
        }
    }

    fn add(&mut self, new: Failed) {
        // A driver may try all 64 render nodes, and one such line tells as much.
        let family = |path: &str| path.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let is_repeat = |old: &Failed| {
            let is_same_file = old.path == new.path
                || new.error.is(&["ENOENT"]) && family(&old.path) == family(&new.path);
            old.call == new.call && old.error == new.error && is_same_file
        };
        if self.failed.len() < KEPT && !self.failed.iter().any(is_repeat) {
            self.failed.push(new);
        }
    }

    /// The part of a watch that comes from system calls. `words` are the driver's output and logs,
    /// and `start` is when it began to run.
    pub fn into_watch(mut self, root: &Sysroot, words: &[&String], start: SystemTime) -> Watch {
        // Every program looks for many files that need not exist. Libraries are followed elsewhere.
        let mut missed = Vec::new();
        for (name, absent) in &self.absent_files {
            if is_missed_data(name, words) && !self.found_files.contains_key(name) {
                // A compiler passes over a closed directory of headers, and says that there is no file.
                let mut places = self.closed_places.iter();
                let closed =
                    places.find(|place| name.ends_with(".h") && place.path.ends_with("/include"));
                missed.push(closed.map_or_else(|| absent.clone(), closed_directory));
            }
        }
        for place in &self.closed_places {
            if words.iter().any(|line| line.contains(&format!("{}/", place.path))) {
                missed.push(closed_directory(place));
            }
        }
        for failed in missed {
            self.add(failed);
        }
        for program in self.programs_not_started(words) {
            self.add(program);
        }
        let used: Vec<_> =
            self.found_files.into_values().chain(self.started_programs.into_values()).collect();
        let mut watch = Watch {
            altered_files: checksums::altered(root, &used),
            failed_calls: self.failed,
            failed_programs: self.failed_programs,
            opened_nodes: self.opened_nodes,
            is_traced: self.is_traced,
            ..Watch::default()
        };
        for path in used {
            data_files::inspect(path, start, &mut watch);
        }
        watch
    }

    /// One failure for each program that was wanted and never ran. A program that is nowhere has
    /// its bare name for a path.
    fn programs_not_started(&self, words: &[&String]) -> Vec<Failed> {
        let mut by_name: BTreeMap<&str, Vec<&Failed>> = BTreeMap::new();
        for attempt in &self.program_attempts {
            by_name.entry(file_name(&attempt.path)).or_default().push(attempt);
        }
        let mut all = Vec::new();
        for (&name, attempts) in &by_name {
            // Compilers look for tools that they never run, and for each under several names.
            let is_missed = !self.found_programs.contains(name)
                && words.iter().any(|line| names_file(line, name));
            let was_wanted = is_missed || attempts.iter().any(|attempt| attempt.call == "start");
            if !was_wanted || self.started_programs.contains_key(name) {
                continue;
            }
            // The kernel says that a program is not there if its interpreter is not.
            let is_there = |attempt: &&&Failed| {
                attempt.call == "start"
                    && attempt.error.is(&["ENOENT"])
                    && Path::new(&attempt.path).is_file()
            };
            if let Some(&attempt) = attempts.iter().find(is_there) {
                all.push(Failed { call: "interpret".into(), ..attempt.clone() });
                continue;
            }
            let refusal = attempts.iter().find(|attempt| !attempt.error.is(&["ENOENT", "ENOTDIR"]));
            let (path, error): (&str, &OsError) = match (refusal, &attempts[..]) {
                (Some(attempt), _) | (None, [attempt]) => (&attempt.path, &attempt.error),
                (None, _) => (name, &attempts[0].error),
            };
            all.push(Failed { call: "start".into(), path: path.into(), error: error.clone() });
        }
        all
    }
}

/// Whether it is a data file that the driver's words name. A place such as `input.cl:3` is in a
/// file that the compiler has, if only in memory.
fn is_missed_data(name: &str, words: &[&String]) -> bool {
    let start_of_place = format!("{name}:");
    let has_place = |line: &&String| {
        line.split(&start_of_place).skip(1).any(|rest| rest.starts_with(char::is_numeric))
    };
    let is_data = Path::new(name).extension().is_some() && !name.contains(".so");
    is_data && words.iter().any(|line| names_file(line, name)) && !words.iter().any(has_place)
}

/// The failure to enter the directory that kept the driver from a place.
fn closed_directory(place: &Failed) -> Failed {
    let directory = Path::new(&place.path).ancestors().find(|path| path.exists());
    let path = directory.map_or_else(|| place.path.clone(), lossless);
    Failed { call: "enter".into(), path, error: place.error.clone() }
}

fn failure(call: &str, path: &str, errno: i32) -> Failed {
    Failed { call: call.into(), path: path.into(), error: os_error(errno) }
}

fn is_absence(Failed { call, error, .. }: &Failed) -> bool {
    (call == "open" || call == "stat") && error.is(&["ENOENT"])
}

/// Whether it is a failure that programs do not meet in the ordinary course of things.
fn matters(Failed { call, error, .. }: &Failed, is_node: bool) -> bool {
    match call.as_str() {
        "write" => error.is(&["ENOSPC", "EDQUOT", "EFBIG"]),
        "create" if is_node => !error.is(&["EEXIST"]),
        _ if is_node => true,
        "create" => !error.is(&["EEXIST", "ENOENT"]),
        "open" => error.is(&["EACCES", "EMFILE"]),
        "mmap" => error.is(&["ENOMEM"]),
        "execute" => error.is(&["EPERM", "EACCES"]),
        "clone" => error.is(&["EAGAIN", "EPERM"]),
        "stat" | "find" => error.is(&["EPERM"]),
        _ => false,
    }
}
