//! Says why a device does not meet a requirement, which is mostly by saying what it has instead.

use super::attribute::{Attribute, is_on_request};
use super::condition::{Condition, Meaning};
use super::expected::Expected;
use super::subject::CheckSubject;
use super::{Alternative, Requirement, extension, feature};
use crate::format::inline;
use crate::model::catalog::{Gap, Owner, Predicate, Property, normalise, opencl_c};
use crate::model::text::suggest;
use crate::model::value::{Value, ValueKind};

/// A list with more members is not printed, since it would bury the answer.
const LONG_LIST: usize = 8;
/// No driver lists more names, and searching more for a misspelling would be slow.
const LONGEST_SEARCHED: usize = 300;

/// The reasons why each alternative of a requirement is not met.
pub fn of(requirement: &Requirement, subject: &mut CheckSubject) -> String {
    let mut reasons = Vec::new();
    for alternative in &requirement.alternatives {
        reasons.push(match alternative {
            Alternative::Device(condition) => of_condition(condition, subject),
            Alternative::Host(_) if subject.host.is_none() => "the host has no name".into(),
            Alternative::Host(_) => "the host does not match".into(),
        });
    }
    reasons.dedup();
    reasons.join("; ")
}

fn of_condition(condition: &Condition, subject: &mut CheckSubject) -> String {
    if let Some(cause) = condition.why_not_shown(subject) {
        return cause.into();
    }
    if let Some(reason) = beyond_the_value(condition, subject) {
        return reason;
    }
    let Some(entry) = condition.attribute.entry(subject.at) else {
        return why_missing(condition.attribute, subject);
    };
    match &entry.answer {
        Err(failure) => format!("the query failed: {failure}"),
        Ok(value) => found_instead(condition, value, entry.gap, subject),
    }
}

/// The reason where other properties than the named one gave the answer.
fn beyond_the_value(condition: &Condition, subject: &mut CheckSubject) -> Option<String> {
    let (device, properties) = (subject.at.device, subject.at.properties());
    match &condition.meaning {
        Meaning::NameOrModel if device.board().is_some() => Some(format!("is {}", device.title())),
        Meaning::Maker(_) if condition.attribute.property().owner == Owner::Device => {
            let id = properties.vendor_id.value()?;
            Some(match properties.vendor.value() {
                Some(vendor) => format!("is {}, with the id {id:#x}", vendor.trim()),
                None => format!("has the id {id:#x}"),
            })
        }
        Meaning::Feature(needs) if opencl_c::is_before_3_0(properties) => {
            if feature::has_feature(needs, properties) == Some(true) {
                return Some("the device has the capability".into());
            }
            Some(match needs.iter().find(|need| need.test(properties) != Some(true)) {
                Some(need) => format!("before OpenCL 3.0, it needs {need}"),
                None => "the device has no compiler".into(),
            })
        }
        _ if condition.attribute == Attribute::OpenclC => {
            let Ok(Value::NamedVersions(list)) = opencl_c::versions(properties)?.answer else {
                return None;
            };
            let versions: Vec<_> = list.iter().map(|named| named.version.short()).collect();
            if versions.is_empty() {
                return Some("the device compiles no OpenCL C".into());
            }
            Some(format!("compiles only {}", versions.join(", ")))
        }
        _ => None,
    }
}

/// The reason when the report has no answer at all.
fn why_missing(attribute: Attribute, subject: &CheckSubject) -> String {
    let property = attribute.property();
    let is_promised = property.when.holds(attribute.properties(subject.at));
    if is_promised && property.is_image_formats() {
        "not reported; a saved report has it only with --image-formats".into()
    } else if is_promised || !matches!(attribute, Attribute::Property(_)) {
        "not reported".into()
    } else if is_on_request(property) {
        "not reported; a saved report has it only with -a".into()
    } else {
        format!("not reported; it needs {}", property.when)
    }
}

/// The reason when there is a value: the value itself, or for a list, what it has of the name that
/// was asked for.
fn found_instead(
    condition: &Condition,
    value: &Value,
    gap: Option<Gap>,
    subject: &mut CheckSubject,
) -> String {
    let property = condition.attribute.property();
    let has_free_names = matches!(property.kind, ValueKind::Words | ValueKind::NamedVersions);
    let length = subject.cache.length(condition.attribute, value);
    let is_long = length > LONG_LIST;
    match &condition.expected {
        Expected::Revision(name, ..) => {
            match subject.cache.names(condition.attribute, value).get(&normalise(name)) {
                Some(Some(version)) => format!("is {version}"),
                _ => "not listed".into(),
            }
        }
        Expected::Listed(_) if has_free_names && condition.is_negated => "listed".into(),
        Expected::Listed(name)
            if has_free_names && (is_long || extension::list_of(name).is_some()) =>
        {
            if length > LONGEST_SEARCHED {
                return "not listed".into();
            }
            format!("not listed{}", suggest_member(name, property, value))
        }
        Expected::Listed(_) | Expected::Fragment(_) | Expected::Predicate(Predicate::Member(_))
            if is_long =>
        {
            if condition.is_negated { "listed" } else { "not listed" }.into()
        }
        _ => {
            let text = inline::marked(inline::exact(property, value), gap);
            if text.is_empty() { "is empty".into() } else { format!("is {text}") }
        }
    }
}

/// `; did you mean cl_khr_fp64?`, if the list has a name that is nearly this one.
fn suggest_member(name: &str, property: &Property, list: &Value) -> String {
    let members = property.members(list).unwrap_or_default();
    let names: Vec<_> = members.into_iter().map(|member| member.name).collect();
    suggest(extension::misspelt(name, &names))
}
