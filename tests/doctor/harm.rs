//! The rule that every staged host is held to: the first fix of a finding does no harm.

use super::machine::Machine;
use super::verdict::Verdict;
use serde_json::Value;
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// These programs change nothing but the files that they are given, and the shell's variables.
const CONFINED: [&str; 8] = ["export", "unset", "env", "mkdir", "mv", "printf", "tee", "chmod"];

/// Follows the first fix of each finding, and says what harm came of it. Commands that would reach
/// beyond the staged host, such as `apt install`, are only read.
pub fn of_first_fixes(machine: &Machine, verdict: &Verdict) -> Vec<String> {
    let mut harms = Vec::new();
    for finding in verdict.list("findings") {
        let fix = &finding["fixes"][0];
        let commands = fix["commands"].as_array().into_iter().flatten();
        let commands: Vec<_> = commands.map(|command| command.as_str().unwrap()).collect();
        let found = if commands.is_empty() {
            Vec::new()
        } else if commands.iter().all(|command| is_confined(machine, command)) {
            follow(machine, verdict, fix, &commands.join("\n"))
        } else {
            commands
                .iter()
                .filter(|command| may_destroy(command))
                .map(|command| format!("runs {command}"))
                .collect()
        };
        harms.extend(
            found.into_iter().map(|harm| format!("the first fix of {} {harm}", finding["id"])),
        );
    }
    harms
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').filter(|word| *word != "sudo").collect()
}

fn is_confined(machine: &Machine, command: &str) -> bool {
    command.split(" | ").map(words).all(|words| {
        let writes_files = ["mkdir", "mv", "tee", "chmod"].contains(&words[0]);
        let mut paths = words[1..].iter().filter(|word| word.contains('/'));
        let is_inside = |path: &&str| Path::new(path).starts_with(machine.host.path(""));
        CONFINED.contains(&words[0]) && (!writes_files || paths.all(is_inside))
    })
}

fn may_destroy(command: &str) -> bool {
    command.split(" | ").map(words).any(|words| match words[0] {
        "tee" => words[1] != "-a",
        program => ["rm", "mv", "chmod", "chown"].contains(&program),
    })
}

/// The devices that a program gets after these commands. It gets none if a driver ends it.
fn devices_after(machine: &Machine, commands: &str) -> Vec<String> {
    let run = machine.shell(&format!("{{\n{commands}\n}} >/dev/null 2>&1\nclinfo -l --timeout 5"));
    if run.status == 3 && run.stderr.contains("will fail the same way") {
        return Vec::new();
    }
    assert!(run.status == 0 || run.status == 3, "{commands}: {run:#?}");
    let devices =
        run.stdout.lines().filter_map(|line| line.split_once("Device #")?.1.split_once(": "));
    devices.map(|(_, name)| name.into()).collect()
}

/// The text of each `.icd` file and the like, and the mode of each directory, under this one.
fn survey(directory: &Path, found: &mut BTreeMap<PathBuf, String>) {
    let mode = directory.metadata().unwrap().mode();
    found.insert(directory.into(), format!("mode {mode:o}"));
    for entry in std::fs::read_dir(directory).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            survey(&path, found);
        } else if path.to_string_lossy().to_lowercase().contains(".icd") {
            found.insert(path.clone(), std::fs::read_to_string(path).unwrap_or_default());
        }
    }
}

fn follow(machine: &Machine, verdict: &Verdict, fix: &Value, commands: &str) -> Vec<String> {
    let (mut old_files, mut new_files) = (BTreeMap::new(), BTreeMap::new());
    survey(&machine.host.path(""), &mut old_files);
    let before = devices_after(machine, ":");
    let after = devices_after(machine, commands);
    survey(&machine.host.path(""), &mut new_files);

    let lost = before.iter().filter(|device| !after.contains(device));
    let mut harms: Vec<_> = lost.map(|device| format!("costs {device}")).collect();
    for (path, old) in &old_files {
        let is_broken = |driver: &Value| {
            driver["source"] == path.to_str().unwrap() && driver["fate"] == "dropped"
        };
        let is_changed = new_files.get(path).is_some_and(|new| new != old);
        if is_changed && !verdict.list("drivers").iter().any(is_broken) {
            harms.push(format!("changes {}", path.display()));
        }
    }
    let promises_device = fix["tried"] == true && fix["outcome"].to_string().contains("it brings");
    if promises_device && !commands.starts_with("env ") && after.is_empty() {
        harms.push("does not bring what its trial did".into());
    }
    harms
}
