//! Runs a driver with its logging on, and keeps what it prints and what it fails to load, open or
//! start.

use super::experiments::impatient;
use super::launch::launching;
use super::listing::{query_plan, resolved};
use super::system_calls::SystemCalls;
use super::trials::TrialRunner;
use super::{data_files, environment};
use crate::doctor::evidence::observed::{mentions, names_file};
use crate::doctor::facts::{DeviceFacts, Facts, Watch};
use crate::host::sysroot::Sysroot;
use crate::knowledge::libraries::{file_name, stem};
use crate::knowledge::messages::{COMPLAINTS, OF_LOGGING};
use crate::knowledge::variables::{LOGGING, has_drivers_prefix};
use crate::model::Result;
use crate::model::text::Excerpt;
use crate::probe::watch::{self, Call};
use crate::probe::{Observer, in_parallel};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

/// The most lines and libraries that are kept of one driver, and the longest line.
const KEPT: usize = 100;
const LONGEST_LINE: usize = 500;
const COMMON_LIBRARIES: &str =
    "libc libm libdl libpthread libgcc_s libstdc++ libc++ libc++abi libOpenCL linux-vdso";

/// A library that something asked the dynamic linker for, after the program had started.
#[derive(Debug, PartialEq)]
struct Request {
    name: String,
    /// The last file that the linker tried for it.
    tried: Option<String>,
    is_met: bool,
}

#[derive(Default)]
struct Seen {
    /// The start of a line into which one of ours fell.
    unfinished: String,
    output: Excerpt,
    loader_output: Vec<String>,
    requests: Vec<Request>,
    loaded: Vec<String>,
    /// The linker is looking for a dependency of the last request.
    is_in_dependency: bool,
    calls: SystemCalls,
}

struct Recorder {
    root: Sysroot,
    seen: Mutex<Seen>,
}

impl Observer for Recorder {
    fn driver_output(&self, line: &str) {
        if let Ok(mut seen) = self.seen.lock() {
            seen.take(&self.root, line);
        }
    }
}

/// glibc starts each line of `LD_DEBUG` with a process id in ten columns, a colon and a tab.
fn linker_line(line: &str) -> Option<(&str, &str)> {
    for (at, _) in line.match_indices(":\t") {
        let split = at.checked_sub(10).and_then(|start| line[..at].split_at_checked(start));
        let Some((printed, id)) = split else { continue };
        if id.starts_with(' ') && id.trim_start().parse::<u32>().is_ok() {
            return Some((printed, &line[at + 2..]));
        }
    }
    None
}

/// Whether the line says nothing, and is there only because we switched the logging on.
fn is_only_logging(line: &str) -> bool {
    mentions(line, &OF_LOGGING) && !mentions(line, &COMPLAINTS)
}

impl Seen {
    fn take(&mut self, root: &Sysroot, line: &str) {
        let printed = if let Some((printed, call)) = Call::split(line) {
            self.calls.take(root, &call);
            printed
        } else if let Some((printed, message)) = linker_line(line) {
            self.take_linker_message(message.trim());
            printed
        } else {
            return self.end_line(line);
        };
        if self.unfinished.len() < LONGEST_LINE {
            self.unfinished += printed;
        }
    }

    fn end_line(&mut self, rest: &str) {
        let line = std::mem::take(&mut self.unfinished) + rest;
        let line: String = line.trim().chars().take(LONGEST_LINE).collect();
        let is_failure = |said: &str| {
            (said.contains("fail") || said.contains("missing")) && !said.contains("path")
        };
        match line.strip_prefix("KHR ICD trace at ").and_then(|it| it.split_once(": ")) {
            Some((_, said)) if is_failure(said) && self.loader_output.len() < KEPT => {
                self.loader_output.push(said.into());
            }
            None if !line.is_empty() && !is_only_logging(&line) => self.output.push(&line),
            _ => {}
        }
    }

    fn take_linker_message(&mut self, message: &str) {
        let file =
            |start| message.strip_prefix(start).and_then(|rest: &str| rest.split(" [").next());
        if let Some(name) = file("file=") {
            let is_request = message.contains("dynamically loaded by");
            self.is_in_dependency =
                !is_request && (self.is_in_dependency || message.contains("needed by"));
            if is_request && self.requests.len() < KEPT {
                let tried = if name.contains('/') { Some(name.into()) } else { None };
                self.requests.push(Request { name: name.into(), tried, is_met: false });
            }
        } else if let Some(path) = file("trying file=") {
            if let (Some(request), false) = (self.requests.last_mut(), self.is_in_dependency) {
                request.tried = Some(path.into());
            }
        } else if let Some(path) = file("calling init: ").or(file("opening file=")) {
            let met = self.requests.iter_mut().filter(|it| it.tried.as_deref() == Some(path));
            met.for_each(|request| request.is_met = true);
            if self.loaded.len() < KEPT && !self.loaded.iter().any(|it| it == path) {
                self.loaded.push(path.into());
            }
        }
    }
}

/// Watches the drivers at these places.
pub fn watch_drivers(
    facts: &mut Facts,
    places: &[usize],
    root: &Sysroot,
    trials: &TrialRunner,
) -> Result<()> {
    let watches = in_parallel(places, |&at| watch(facts, at, root, trials))?;
    for (&at, watch) in places.iter().zip(watches) {
        facts.drivers[at].trial.watch = Some(watch);
    }
    for name in environment::unknown_variables() {
        if has_drivers_prefix(&name) {
            environment::record_suspect(facts, name);
        }
    }
    environment::hide_echoed_values(facts);
    Ok(())
}

fn watch(facts: &Facts, at: usize, root: &Sysroot, trials: &TrialRunner) -> Result<Watch> {
    let trial = &facts.drivers[at].trial;
    let recorder = Arc::new(Recorder { root: Sysroot(root.0.clone()), seen: Mutex::default() });
    let mut probe = impatient(facts, trials.probe).observer(recorder.clone());
    if facts.devices_of(&facts.drivers[at]).any(DeviceFacts::has_failed) {
        probe = launching(&probe);
    }
    for (name, value) in
        LOGGING.iter().copied().chain([(watch::VARIABLE, "1"), ("LD_DEBUG", "files,libs")])
    {
        probe = probe.variable(name, Some(value.into()));
    }
    let probe = probe.variable("LD_DEBUG_OUTPUT", None);
    let start = SystemTime::now();
    let report = probe.run_confined(std::slice::from_ref(&trial.library), &query_plan())?;
    let mut seen = recorder.seen.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
    seen.end_line("");
    let mut output = seen.output.lines();
    // A driver that crashes is started more than once.
    let mut earlier = std::collections::HashSet::new();
    output.retain(|line| earlier.insert(line.clone()));

    // The linker does not say why a load failed, so each is made again in a worker of its own.
    let driver = trial.file.as_ref().unwrap_or(&trial.library);
    let mut unmet = unmet(&seen.requests, &trial.library);
    // What the driver has just built is nothing to install.
    unmet.retain(|library| !data_files::is_new(library, start));
    let errors = in_parallel(&unmet, |library| Ok(trials.probe.inspect(library)?.lazy_error))?;
    let failed = unmet
        .iter()
        .zip(errors)
        .filter_map(|(library, error)| Some(trials.failed_load(library, error?, driver)));
    let mut words: Vec<_> = output.iter().collect();
    words.extend(facts.devices_of(&facts.drivers[at]).flat_map(|device| &device.build_log));
    let calls = seen.calls.into_watch(root, &words, start);
    let preloads = root.text("/etc/ld.so.preload");
    let mut preloaded = seen.loaded.clone();
    preloaded.retain(|path| !path.is_empty() && names_file(&preloads, file_name(path)));
    Ok(Watch {
        output,
        preloaded,
        loader_output: seen.loader_output,
        failed_loads: failed.collect(),
        loaded: seen.loaded.iter().filter_map(|path| resolved(path)).collect(),
        crashed_in: report.problems.first().and_then(|it| innermost(&it.stack, driver)),
        ..calls
    })
}

/// The system's own libraries are on every stack, and only pass a fault on.
fn innermost(stack: &[String], driver: &str) -> Option<String> {
    let is_common = |path: &&String| COMMON_LIBRARIES.split(' ').any(|name| stem(path) == name);
    let is_library = |path: &&String| path.contains(".so") && !stem(path).starts_with("ld");
    let mut own = stack.iter().filter(is_library).filter(|path| !is_common(path));
    own.next().filter(|path| stem(path) != stem(driver)).cloned()
}

/// Drivers try several names for one library, and one that loads is enough.
fn unmet(requests: &[Request], driver: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for Request { name, tried, .. } in requests {
        let is_same = |other: &str| stem(other) == stem(name);
        let is_met = requests.iter().any(|other| other.is_met && is_same(&other.name));
        if !is_met && !is_same(driver) && !is_same("libOpenCL") && !all.iter().any(|it| is_same(it))
        {
            all.push(tried.as_ref().filter(|it| Path::new(it).is_file()).unwrap_or(name).clone());
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(lines: &[&str]) -> Seen {
        let mut seen = Seen::default();
        lines.iter().for_each(|line| seen.take(&Sysroot("/".into()), line));
        seen
    }

    #[test]
    fn a_library_counts_as_missing_only_if_no_name_of_it_loads() {
        let seen = seen(&[
            "       123:\tfile=liba.so.3 [0];  dynamically loaded by /d.so [0]",
            "       123:\tfile=liba.so.2 [0];  dynamically loaded by /d.so [0]",
            "       123:\t  trying file=/lib/liba.so.2",
            "       123:\tfile=libz.so.1 [0];  needed by /lib/liba.so.2 [0]",
            "       123:\t  trying file=/lib/libz.so.1",
            "       123:\tcalling init: /lib/liba.so.2",
            "       123:\tfile=libb.so [0];  dynamically loaded by /d.so [0]",
        ]);
        assert_eq!(unmet(&seen.requests, "/d.so"), ["libb.so"]);
    }

    #[test]
    fn a_drivers_line_is_whole_though_the_linker_wrote_into_it() {
        let seen = seen(&["Loading...       123:\tfind library=x", " failed", "1:\ttwo"]);
        assert_eq!(seen.output.lines(), ["Loading... failed", "1:\ttwo"]);
    }
}
