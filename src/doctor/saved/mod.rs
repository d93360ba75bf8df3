//! The file of `--save` and `--load`. Nothing private is left in it.

mod codec;
mod host;
mod schema;
mod view;
mod windows;

use crate::doctor::contrast::culprits;
use crate::doctor::facts::{Aspect, DriverSource, Facts, Privacy, SkippedFile};
use crate::doctor::gather;
use crate::doctor::system::Case;
use crate::format::encoding;
use crate::host::account::{Account, host_names};
use crate::host::sysroot::Sysroot;
use crate::knowledge::variables::is_plain_name;
use crate::model::{Error, ErrorKind, Result};
use codec::Saved;
use serde::Deserialize;
use serde_json::{Value, json};

const KEY: &str = "clinfo_doctor_facts";
/// Goes up only when a key changes its meaning. Every later release reads every earlier format.
const FORMAT: u64 = 1;
/// The values under these keys are our own words, even if a user or a host has the same name.
const VOCABULARY: [&str; 9] = [
    "os",
    "kind",
    "vendor",
    "confinement",
    "distribution",
    "kernel_driver",
    "call",
    "errno",
    "opening",
];

/// The text of the file.
pub fn save(case: &Case) -> String {
    let mut facts = case.write();
    redact(&case.facts.privacy, &mut facts);
    let saved = json!({ KEY: FORMAT, "version": env!("CARGO_PKG_VERSION"), "case": facts });
    format!("{saved:#}\n")
}

fn redact(privacy: &Privacy, value: &mut Value) {
    match value {
        Value::String(text) => *text = privacy.redact(text),
        Value::Array(items) => {
            for item in items {
                redact(privacy, item);
            }
        }
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                if !VOCABULARY.contains(&key.as_str()) {
                    redact(privacy, &mut member);
                }
                // Device nodes are keyed by their paths.
                let key = if key.starts_with('/') { privacy.redact(&key) } else { key };
                members.insert(key, member);
            }
        }
        _ => {}
    }
}

/// Reads a file of any release.
pub fn load(bytes: &[u8]) -> Result<Case> {
    let mut saved = parse(bytes)?;
    check_format(&saved)?;
    // Release 0.1 left in some names and echoed values. Only the user who saved the file has what
    // it takes to find those, and that may well be who loads it now.
    let may_have_secrets = saved["version"].as_str().is_some_and(|it| it.starts_with("0.1."));
    if may_have_secrets {
        let root = Sysroot("/".into());
        redact(&gather::privacy(Account::read(&root).name, host_names(&root)), &mut saved["case"]);
    }
    read(&saved, may_have_secrets)
}

/// Reads what `save` has just written in another process of ours, and hides nothing more in it.
pub fn load_from_second_run(bytes: &[u8]) -> Result<Case> {
    read(&parse(bytes)?, false)
}

fn read(saved: &Value, may_have_secrets: bool) -> Result<Case> {
    let mut case = Case::absent();
    if let Err(damage) = case.read(&saved["case"]) {
        let why = format!(
            "damaged, or from a later release: case{} should be {}",
            damage.path, damage.expected
        );
        return Err(Error::new(ErrorKind::Damaged, why));
    }
    settle(&mut case, may_have_secrets)?;
    Ok(case)
}

/// Checks a case that has been read, and takes out what today's release would not have saved.
fn settle(case: &mut Case, may_have_secrets: bool) -> Result<()> {
    let facts = &mut case.facts;
    check_variable_names(facts)?;
    facts.privacy = Privacy::of_saved_facts();
    for driver in &mut facts.drivers {
        // Release 0.1 has no kind for this, only the system's message, which ends in the errno.
        if let Some(SkippedFile::Unreadable(error)) = &driver.skipped {
            if error.ends_with("(os error 13)") {
                driver.skipped = Some(SkippedFile::Forbidden(error.clone()));
            }
        }
    }
    // Release 0.1 saved the value of every variable whose name started like a driver's.
    facts.hide_values(&facts.variables.clone());
    if may_have_secrets {
        gather::hide_echoed_values(facts);
    }
    facts.forget_blameless_variables();
    facts.forget_unused_conda_prefix();
    case.own.as_deref_mut().map_or(Ok(()), |own| settle(own, may_have_secrets))
}

fn not_facts(why: &str) -> Error {
    Error::new(ErrorKind::NotAReport, format!("not a file from `clinfo doctor --save`: {why}"))
}

fn parse(bytes: &[u8]) -> Result<Value> {
    // An editor or PowerShell may have added a byte-order mark, or made it UTF-16.
    let text = encoding::decode(bytes);
    if text.trim().is_empty() {
        return Err(not_facts("it is empty"));
    }
    // What is copied from a bug report has a fence or a prompt around it.
    let is_bare = text.trim_start().starts_with(['{', '[']);
    let start = if is_bare { 0 } else { text.find("\n{").unwrap_or(0) };
    match Value::deserialize(&mut serde_json::Deserializer::from_str(&text[start..])) {
        Ok(saved) => Ok(saved),
        Err(error) if error.is_eof() => {
            Err(Error::new(ErrorKind::Damaged, format!("it is cut short: {error}")))
        }
        Err(error) => Err(not_facts(&format!("it is not JSON: {error}"))),
    }
}

fn check_format(saved: &Value) -> Result<()> {
    match saved[KEY].as_u64() {
        None if saved["findings"].is_array() => Err(not_facts("it is the output of --json")),
        None if saved.get(KEY).is_some() => {
            let why = format!("damaged: {KEY} is {}, which is no format's number", saved[KEY]);
            Err(Error::new(ErrorKind::Damaged, why))
        }
        None => Err(not_facts(&format!("it lacks the key {KEY}"))),
        Some(format) if format > FORMAT => {
            let why = format!("its format, {format}, needs a later release of clinfo");
            Err(Error::new(ErrorKind::NewerFormat, why))
        }
        Some(_) => Ok(()),
    }
}

/// The names of variables go into commands without quotes.
fn check_variable_names(facts: &Facts) -> Result<()> {
    let mut names: Vec<&String> = facts.variables.keys().collect();
    for driver in &facts.drivers {
        if let DriverSource::Variable(name) = &driver.source {
            names.push(name);
        }
    }
    if let Some(view) = &facts.view {
        names.extend(culprits(view, Aspect::Variable).map(|variable| &variable.name));
    }
    match names.into_iter().find(|name| !is_plain_name(name)) {
        Some(name) => {
            Err(Error::new(ErrorKind::Damaged, format!("damaged: {name:?} is no variable")))
        }
        None => Ok(()),
    }
}
