//! The file of `--save` and `--load`.

use crate::doctor::facts::{Privacy, Source};
use crate::doctor::system::Case;
use crate::knowledge::variables::is_plain_name;
use crate::model::{Error, ErrorKind, Result};
use serde::Deserialize;
use serde_json::{Value, json};

const KEY: &str = "clinfo_doctor_facts";
/// Goes up only when a key changes its meaning. Every later release reads every earlier format.
const FORMAT: u64 = 1;
/// The values under these keys are our own words, even if a user or a host has the same name.
const VOCABULARY: [&str; 8] =
    ["os", "kind", "vendor", "confinement", "distribution", "kernel_driver", "call", "errno"];

pub fn save(case: &Case) -> String {
    let mut saved = json!({ KEY: FORMAT, "version": env!("CARGO_PKG_VERSION"), "case": case });
    redact(&case.facts.privacy, &mut saved["case"]);
    format!("{saved:#}\n")
}

fn redact(privacy: &Privacy, value: &mut Value) {
    match value {
        Value::String(text) => *text = privacy.redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(privacy, item)),
        Value::Object(members) => {
            let others = members.iter_mut().filter(|(key, _)| !VOCABULARY.contains(&key.as_str()));
            others.for_each(|(_, member)| redact(privacy, member));
        }
        _ => {}
    }
}

/// What is copied from a bug report has a fence or a prompt around it.
fn first_object(text: &str) -> serde_json::Result<Value> {
    let start = text.find("\n{").filter(|_| !text.trim_start().starts_with(['{', '[']));
    Value::deserialize(&mut serde_json::Deserializer::from_str(&text[start.unwrap_or(0)..]))
}

pub fn load(bytes: &[u8]) -> Result<Case> {
    let not_facts = |why: &str| {
        Error::new(ErrorKind::NotAReport, format!("not a file from `clinfo doctor --save`: {why}"))
    };
    // An editor or PowerShell may have added a byte-order mark, or made it UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut saved: Value = first_object(&text).map_err(|error| match error.is_eof() {
        _ if text.trim().is_empty() => not_facts("it is empty"),
        true => Error::new(ErrorKind::Damaged, format!("it is cut short: {error}")),
        false => not_facts(&format!("it is not JSON: {error}")),
    })?;
    match saved[KEY].as_u64() {
        None if saved["findings"].is_array() => {
            return Err(not_facts("it is the output of --json"));
        }
        None if saved.get(KEY).is_some() => {
            let why = format!("damaged: {KEY} is {}, which is no format's number", saved[KEY]);
            return Err(Error::new(ErrorKind::Damaged, why));
        }
        None => return Err(not_facts(&format!("it lacks the key {KEY}"))),
        Some(format) if format > FORMAT => {
            return Err(Error::new(
                ErrorKind::NewerFormat,
                format!("its format, {format}, needs a later release of clinfo"),
            ));
        }
        Some(_) => {}
    }
    let case = serde_json::from_value(saved["case"].take());
    let mut case: Case = case.map_err(|it| {
        Error::new(ErrorKind::Damaged, format!("damaged, or from a later release: {it}"))
    })?;
    // These names go into commands as they are.
    let sources = case.facts.drivers.iter().filter_map(|driver| match &driver.source {
        Source::Variable(name) => Some(name),
        _ => None,
    });
    if let Some(name) = case.facts.variables.keys().chain(sources).find(|it| !is_plain_name(it)) {
        return Err(Error::new(ErrorKind::Damaged, format!("damaged: {name:?} is no variable")));
    }
    case.facts.privacy = Privacy::of_saved_facts();
    // Release 0.1 saved the value of every variable whose name started like a driver's.
    let saved_variables = case.facts.variables.clone();
    case.facts.hide_values(&saved_variables);
    case.facts.forget_blameless_variables();
    case.facts.forget_unused_conda_prefix();
    Ok(case)
}
