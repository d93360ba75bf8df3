//! Puts what a host has today in the words of a plan.

use super::lineup::{Lineup, State};
use super::survey::FleetHost;
use crate::analysis::hostlist;
use crate::analysis::requirement::parse;
use crate::model::report::naming::stable_name;
use crate::model::text::is_control;
use std::collections::BTreeSet;

/// The lines that would settle the doubt about these hosts, which have the same GPUs. They say
/// what the hosts have, and make them a circle of their own.
pub fn settling(hosts: &[&FleetHost]) -> Option<String> {
    let names: Vec<_> = hosts.iter().map(|host| host.name.as_str()).collect();
    if !names.iter().all(|name| hostlist::is_host_name(name)) {
        return None;
    }
    let list = hostlist::brief(names);
    let lines = of_gpus(&hosts[0].lineup).into_iter().map(|devices| format!("{list}  {devices}"));
    Some(Vec::from_iter(lines).join("\n"))
}

/// A line for each model of GPU, without the hosts: `4 x type=gpu 'model=NVIDIA H200'`.
pub fn of_gpus(lineup: &Lineup) -> Vec<String> {
    if !lineup.has_gpu() {
        return vec!["0 x type=gpu".into()];
    }
    let platforms: Vec<_> = lineup.gpus().map(|gpu| &gpu.model.platform).collect();
    let has_several_platforms = platforms.iter().any(|platform| *platform != platforms[0]);
    let mut all = BTreeSet::new();
    for gpu in lineup.gpus() {
        all.insert(requirements(gpu, has_several_platforms));
    }
    all.iter().filter_map(|words| line(lineup, words)).collect()
}

/// The line for its CPU devices, if it has any. It names no model, since CPUs are compared apart.
pub fn of_cpus(lineup: &Lineup) -> Option<String> {
    lineup.processor()?;
    line(lineup, &["type=cpu".into()])
}

fn requirements(gpu: &State, needs_platform: bool) -> Vec<String> {
    let at = gpu.profile.device();
    let mut words = Vec::new();
    if at.is_gpu() {
        words.push("type=gpu".into());
    }
    if let Some(model) = at.device.model() {
        words.push(text_requirement("model", model, stable_name(model)));
    }
    // One card may be under two platforms, and the count is of devices.
    if needs_platform {
        if let Some(platform) = &gpu.model.platform {
            words.push(text_requirement("platform", platform, platform));
        }
    }
    words
}

/// `lasting` is the part of the value that a new driver or kernel does not change.
fn text_requirement(name: &str, value: &str, lasting: &str) -> String {
    let lasting = lasting.split(is_control).max_by_key(|part| part.len()).unwrap_or_default();
    let operator = if lasting == value { '=' } else { '~' };
    format!("{name}{operator}{lasting}")
}

/// The count comes from testing the requirements, so the host is sure to meet the line.
fn line(lineup: &Lineup, words: &[String]) -> Option<String> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let requirements = parse::arguments(&words).ok()?;
    let meets = |state: &State| requirements.iter().all(|it| it.is_met(state.profile.device()));
    let count = lineup.states.iter().filter(|state| meets(state)).count();
    if words.is_empty() || count == 0 {
        return None;
    }
    let mut line = format!("{count} x");
    for word in words {
        // shlex would also quote every `=`, which a plan does not need.
        let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "=~-_.".contains(c));
        line.push(' ');
        line += &if is_plain { word.into() } else { shlex::try_quote(word).ok()? };
    }
    Some(line)
}
