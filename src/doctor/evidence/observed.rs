//! What a driver said and did under watch, and the same as lines of evidence.

use crate::doctor::facts::{DeviceFacts, DriverTrial, Failed, FailedLoad, FailedProgram, Gpu};
use crate::knowledge::libraries;
use crate::knowledge::messages::{COMPLAINTS, HARMLESS};
use crate::model::text::count;

/// The most lines of each kind that a finding quotes.
const QUOTED: usize = 6;
/// How the paths of GPUs' nodes start. Runtimes look for these whichever device they go on to use.
const GPU_NODES: [&str; 6] =
    ["/dev/dri", "/dev/kfd", "/dev/nvidia", "/dev/mali", "/dev/kgsl", "/dev/galcore"];

/// Such as `2 x H200, PoCL CPU`.
pub fn device_names<'a>(devices: impl Iterator<Item = &'a DeviceFacts>) -> String {
    let mut counted: Vec<(&str, usize)> = Vec::new();
    for device in devices {
        match counted.iter_mut().find(|(name, _)| *name == device.title()) {
            Some((_, number)) => *number += 1,
            None => counted.push((device.title(), 1)),
        }
    }
    let name = |&(name, number)| {
        if number == 1 { String::from(name) } else { format!("{number} x {name}") }
    };
    counted.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// Such as `Device 0:1 (H200)`.
pub fn device_label(device: &DeviceFacts) -> String {
    format!("Device {} ({})", device.id, device.title())
}

/// All that the driver printed.
pub fn output(trial: &DriverTrial) -> &[String] {
    trial.watch.as_ref().map_or(&[], |watch| &watch.output)
}

/// Whether the line has one of the words, which are in lower case.
pub fn mentions(line: &str, words: &[&str]) -> bool {
    let line = line.to_lowercase();
    words.iter().any(|word| line.contains(word))
}

/// Whether the line has this name of a file, by itself or at the end of a path.
pub fn names_file(line: &str, name: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "/:,;()<>`\"'".contains(c));
    words.any(|word| word.strip_suffix('.').unwrap_or(word) == name)
}

/// The lines in which the driver seems to say that something is wrong.
pub fn complaints(trial: &DriverTrial) -> impl Iterator<Item = &String> {
    let is_harmless = move |line: &str| {
        mentions(line, &HARMLESS)
            || optional_loads(trial).any(|load| line.contains(libraries::stem(&load.library)))
    };
    output(trial).iter().filter(move |line| mentions(line, &COMPLAINTS) && !is_harmless(line))
}

/// Whether the driver complains of this file.
pub fn complains_of(trial: &DriverTrial, path: &str) -> bool {
    complaints(trial).any(|line| line.contains(libraries::stem(path)))
}

/// Whether it complained, or missed a library.
pub fn has_failure(trial: &DriverTrial) -> bool {
    complaints(trial).next().is_some() || failed_loads(trial).next().is_some()
}

/// The libraries that it failed to load, but for those that drivers miss on healthy machines too.
pub fn failed_loads(trial: &DriverTrial) -> impl Iterator<Item = &FailedLoad> {
    let all = trial.watch.iter().flat_map(|watch| &watch.failed_loads);
    all.filter(|load| !libraries::is_optional(&load.library))
}

fn optional_loads(trial: &DriverTrial) -> impl Iterator<Item = &FailedLoad> {
    let all = trial.watch.iter().flat_map(|watch| &watch.failed_loads);
    all.filter(|load| libraries::is_optional(&load.library))
}

pub fn failed_calls(trial: &DriverTrial) -> impl DoubleEndedIterator<Item = &Failed> {
    trial.watch.iter().flat_map(|watch| &watch.failed_calls)
}

pub fn failed_programs(trial: &DriverTrial) -> &[FailedProgram] {
    trial.watch.as_ref().map_or(&[], |watch| &watch.failed_programs)
}

/// The library in which it crashed, if that is not its own.
pub fn crashed_in(trial: &DriverTrial) -> Option<&String> {
    trial.watch.as_ref()?.crashed_in.as_ref()
}

/// All that it printed if that is little, and otherwise its complaints or its last lines.
pub fn quotable_output(trial: &DriverTrial) -> Vec<&String> {
    let all = output(trial);
    let complaints: Vec<_> = complaints(trial).take(QUOTED).collect();
    if all.len() > QUOTED && !complaints.is_empty() {
        return complaints;
    }
    all[all.len().saturating_sub(QUOTED)..].iter().collect()
}

pub fn quote(trial: &DriverTrial, line: &str) -> String {
    format!("{} printed: {line}", trial.file_name())
}

/// The lines of a build log, as evidence.
pub fn quote_build_log(log: &[&String]) -> Vec<String> {
    log.iter().map(|line| format!("Build log: {line}")).collect()
}

/// The driver's own words, as evidence.
pub fn printed(trial: &DriverTrial) -> Vec<String> {
    quotable_output(trial).into_iter().map(|line| quote(trial, line)).collect()
}

/// Whether a driver's line has the GPU's PCI address or device id, its `gfx` name, or its node.
pub fn names_gpu(line: &str, gpu: &Gpu) -> bool {
    let line = line.to_lowercase();
    let mut names = Vec::new();
    if let Some(pci) = &gpu.pci {
        let without_domain = pci.address.split_once(':').map_or("", |(_, rest)| rest);
        if !without_domain.is_empty() && line.contains(without_domain) {
            return true;
        }
        let id = pci.device_id;
        names.extend([format!("{id:04x}"), format!("{id:#x}"), format!("{id:#06x}")]);
    }
    if let Some(target @ 1..) = gpu.kfd_target {
        names.push(format!("gfx{}{}{:x}", target / 10000, target / 100 % 100, target % 100));
    }
    names.extend(gpu.node.iter().map(|node| libraries::stem(node).to_lowercase()));
    line.split(|c: char| !c.is_alphanumeric()).any(|word| names.iter().any(|name| name == word))
}

pub fn is_gpu_node(path: &str) -> bool {
    GPU_NODES.iter().any(|start| path.starts_with(start))
}

pub fn is_cpu_runtime(trial: &DriverTrial) -> bool {
    trial.runtime().is_some_and(|runtime| !runtime.needs_gpu())
}

pub fn describe_load(trial: &DriverTrial, load: &FailedLoad) -> String {
    let error = load.error.strip_prefix(&format!("{}: ", load.library)).unwrap_or(&load.error);
    format!("{} could not load {}: {error}", trial.file_name(), load.library)
}

pub fn describe_call(trial: &DriverTrial, Failed { call, path, error }: &Failed) -> String {
    let what = match call.as_str() {
        "ioctl" => format!("had a request to {path} refused"),
        "mmap" => "could not map memory".into(),
        "execute" if path.is_empty() => "could not make memory executable".into(),
        "execute" => format!("could not map {path} as code"),
        "clone" => "could not start a thread or a process".into(),
        "interpret" => format!("could not start the interpreter of {path}"),
        "stat" => format!("could not find {path}"),
        verb => format!("could not {verb} {path}"),
    };
    format!("{} {what}: {error}", trial.file_name())
}

pub fn describe_program(
    trial: &DriverTrial,
    FailedProgram { path, status }: &FailedProgram,
) -> String {
    format!("{} started {path}, which ended with status {status}", trial.file_name())
}

/// Such as `clBuildProgram ended with <error -11>`. Facts that do not show a launch lack the call.
pub fn describe_attempt(device: &DeviceFacts, error: &str) -> String {
    format!("{} ended with {error}", device.failed_call.as_deref().unwrap_or("The attempt"))
}

/// The files that it used and that differ from dpkg's checksums, as evidence.
pub fn altered_files(trial: &DriverTrial) -> Vec<String> {
    let all = trial.watch.iter().flat_map(|watch| &watch.altered_files);
    all.map(|(path, package)| format!("{path} differs from the file that {package} installed"))
        .collect()
}

/// All that was seen of a driver, as evidence.
pub fn seen(trial: &DriverTrial) -> Vec<String> {
    [printed(trial), failures(trial)].concat()
}

/// Where it crashed, and what it failed to load or open, as evidence.
pub fn failures(trial: &DriverTrial) -> Vec<String> {
    // A driver that says what is wrong would name a node that it misses.
    let has_complaint = complaints(trial).next().is_some();
    failures_without(trial, &|call| {
        is_cpu_runtime(trial) && is_gpu_node(&call.path)
            || has_complaint && call.path.starts_with("/dev/") && call.error.is(&["ENOENT"])
    })
}

/// As `seen`, for a device that the driver lists. It found that device, so the nodes that it looked
/// for in vain did not matter.
pub fn seen_with_device(trial: &DriverTrial, device: &DeviceFacts) -> Vec<String> {
    let failures = failures_without(trial, &|call| {
        let is_absent_node = call.path.starts_with("/dev/") && call.error.is(&["ENOENT"]);
        is_absent_node || !device.is_gpu && is_gpu_node(&call.path)
    });
    [printed(trial), failures].concat()
}

/// `is_no_evidence` chooses the failed calls to leave out, unless the driver complains of them.
fn failures_without(trial: &DriverTrial, is_no_evidence: &dyn Fn(&Failed) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(library) = crashed_in(trial) {
        lines.push(format!("{} ended inside {library}", trial.file_name()));
    }
    lines.extend(failed_loads(trial).take(QUOTED).map(|load| describe_load(trial, load)));
    lines.extend(altered_files(trial).into_iter().take(QUOTED));
    let preloaded = trial.watch.iter().flat_map(|watch| &watch.preloaded);
    lines.extend(preloaded.map(|path| format!("/etc/ld.so.preload puts {path} in every program")));
    let programs = failed_programs(trial).iter().take(QUOTED);
    lines.extend(programs.map(|program| describe_program(trial, program)));
    let calls =
        failed_calls(trial).filter(|call| !is_no_evidence(call) || complains_of(trial, &call.path));
    // The last failures are those after which it gave up.
    let last: Vec<_> = calls.rev().take(QUOTED).collect();
    lines.extend(last.into_iter().rev().map(|call| describe_call(trial, call)));
    lines
}

/// As `seen`, with what the driver offers, what went well, and what could not be seen.
pub fn full_account(trial: &DriverTrial) -> Vec<String> {
    let name = trial.file_name();
    let offer = match trial.alone.platforms.len() {
        0 => "no platform".into(),
        _ => count(trial.device_count(), "device"),
    };
    let mut lines = vec![format!("{name} loads, and offers {offer}")];
    lines.extend(seen(trial));
    let Some(watch) = &trial.watch else { return lines };
    let optional: Vec<_> = optional_loads(trial).map(|load| load.library.as_str()).collect();
    if !optional.is_empty() {
        let optional = optional.join(", ");
        lines.push(format!(
            "{name} could not load {optional}, which drivers can usually do without"
        ));
    }
    if !watch.opened_nodes.is_empty() {
        lines.push(format!("{name} opened {}", watch.opened_nodes.join(", ")));
    }
    if watch.output.is_empty() {
        lines.push(format!("{name} printed nothing, even with logging switched on"));
    }
    if !watch.is_traced {
        lines.push("This system does not let us see its system calls".into());
    }
    lines
}
