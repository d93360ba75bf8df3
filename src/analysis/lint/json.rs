//! Writes findings and rules as JSON. Keys come out in the order in which they are set.

use super::review::{Coverage, LintFinding, Review, Reviewed};
use super::rule::Clause;
use super::rules;
use super::tally::{FindingCounts, LintTally};
use crate::format;
use crate::model::value::Version;
use serde_json::{Value as Json, json};

/// The version of the JSON's format. It goes up when a key is removed or changes its meaning.
const FORMAT: u32 = 1;

/// The document for one report.
pub fn report(review: &Review) -> Json {
    let mut object = json!({ "format": FORMAT });
    add_review(&mut object, review);
    object
}

/// One of many reports, or the reason why it could not be read.
pub fn host(name: &str, review: &Result<Review, String>) -> Json {
    let mut object = json!({ "host": name });
    match review {
        Ok(review) => add_review(&mut object, review),
        Err(message) => object["error"] = json!(message),
    }
    object
}

/// The document for many reports, each of which comes from [`host`].
pub fn hosts(tally: &LintTally, failed: &[String], hosts: Vec<Json>) -> Json {
    let mut object = json!({ "format": FORMAT });
    add_counts(&mut object, tally.counts);
    object["failed"] = failed.into();
    object["hosts"] = hosts.into();
    object
}

fn add_counts(object: &mut Json, counts: FindingCounts) {
    object["errors"] = counts.errors.into();
    object["warnings"] = counts.warnings.into();
    object["allowed"] = counts.allowed.into();
}

fn add_review(object: &mut Json, review: &Review) {
    let mut findings = Vec::new();
    for reviewed in &review.subjects {
        findings.extend(reviewed.findings.iter().map(|found| finding(reviewed, found)));
    }
    add_counts(object, FindingCounts::of(review));
    if review.coverage != Coverage::Whole {
        object["coverage"] = json!(review.coverage);
    }
    object["checked"] = review.subjects.iter().map(checked).collect();
    object["findings"] = findings.into();
    object["problems"] = json!(review.problems);
}

/// A platform or device that was looked at.
fn checked(Reviewed { platform, device, name, model, missing, .. }: &Reviewed) -> Json {
    let mut object = json!({ "platform": platform, "device": device, "name": name });
    if let Some(model) = model {
        object["model"] = json!(model);
    }
    if !missing.is_empty() {
        object["missing"] = missing.iter().map(|property| property.name).collect();
    }
    object
}

fn finding(reviewed: &Reviewed, finding: &LintFinding) -> Json {
    json!({
        "platform": reviewed.platform,
        "device": reviewed.device,
        "rule": finding.rule.id,
        "severity": finding.severity,
        "allowed": finding.allowed,
        "property": finding.property.name,
        "value": format::json::answer(finding.property, &finding.answer),
        "requirement": finding.clause.requirement(),
        "message": finding.message(),
        "specification": finding.clause.place,
    })
}

/// The document of `--rules`.
pub fn rules() -> Json {
    let mut listed = Vec::new();
    for rule in rules::all() {
        let clauses: Json = rule.clauses.iter().map(clause).collect();
        listed.push(json!({ "id": rule.id, "severity": rule.severity(), "clauses": clauses }));
    }
    json!({ "format": FORMAT, "rules": listed })
}

fn clause(clause: &Clause) -> Json {
    json!({
        "about": clause.topic(),
        "requirement": clause.requirement(),
        "since": clause.applies_to.since.map(Version::short),
        "before": clause.applies_to.before.map(Version::short),
        "profile": clause.applies_to.profile,
        "custom_devices": clause.applies_to.custom_devices,
        "needs_compiler": clause.applies_to.needs_compiler,
        "specification": clause.place,
        "severity": clause.severity,
        "error_unless": clause.suite_condition(),
    })
}
