//! Applies the rules to each platform and device of a report, and collects the findings.

use super::allowance::Allowance;
use super::breach::Breach;
use super::fact::Fact;
use super::promises::is_promised;
use super::rule::{Clause, Demand, Rule, RuleSeverity};
use super::rules;
use super::subject::LintSubject;
use crate::format::inline::literal;
use crate::model::catalog::{Entry, Gap, Property, When};
use crate::model::report::{Device, DeviceId, Problem, Report};
use crate::model::value::{Answer, Failure};
use serde::Serialize;

/// What lint found in one report.
pub struct Review {
    /// The platforms and devices that were looked at, each platform before its devices.
    pub subjects: Vec<Reviewed>,
    pub coverage: Coverage,
    /// The report's own record of a missing loader, and of drivers that failed.
    pub problems: Vec<Problem>,
    /// The machine may have platforms or devices that the report does not show.
    pub may_lack_subjects: bool,
}

/// How much of the machine the rules could be applied to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    Whole,
    /// The report was made with `--prop`, is a text that is cut short, or a driver failed.
    Part,
    /// There is no platform, or the report has little more than names.
    Nothing,
}

/// What lint found in one platform or device.
pub struct Reviewed {
    pub platform: usize,
    /// `None` for the platform itself.
    pub device: Option<usize>,
    pub name: String,
    /// The name for people, which has a device's model too.
    pub title: String,
    pub model: Option<String>,
    /// The rules that applied, and that had their inputs.
    pub rules: Vec<&'static Rule>,
    pub findings: Vec<LintFinding>,
    /// What the driver owes an answer to, and the report leaves out or cuts off.
    pub missing: Vec<&'static Property>,
}

/// One answer that breaks one clause.
pub struct LintFinding {
    pub rule: &'static Rule,
    pub clause: &'static Clause,
    pub severity: RuleSeverity,
    pub property: &'static Property,
    pub answer: Answer,
    /// What follows the property's name: `is 8192`, `lacks cl_khr_fp64`.
    found: String,
    /// `--allow` or an allow file accepts it.
    pub allowed: bool,
}

/// An answer that breaks a clause, before it is given a severity.
struct Violation<'a> {
    property: &'static Property,
    answer: &'a Answer,
    found: String,
}

/// Looks at the selected devices, or at all if none is, and at their platforms.
pub fn review(report: &Report, selection: &[DeviceId], allow: &[Allowance]) -> Review {
    // A report saved with `-d` is about its devices, and has only their platforms' names.
    let is_saved_in_part = !report.saved_devices.is_empty();
    let wants_every_platform = selection.is_empty() && !is_saved_in_part;
    let provenance = &report.provenance;
    let selected: Vec<_> = report.selected(selection).collect();
    let mut remaining = &selected[..];
    let mut subjects = Vec::new();
    for (index, platform) in report.listed_platforms().iter().enumerate() {
        let own_count = remaining.iter().take_while(|device| device.id.platform == index).count();
        let (devices, later) = remaining.split_at(own_count);
        remaining = later;
        if devices.is_empty() && !wants_every_platform {
            continue;
        }
        let subject =
            LintSubject { properties: &platform.properties, platform, device: None, provenance };
        let mut reviewed = review_subject(subject, index, None, allow);
        if is_saved_in_part {
            reviewed.missing.clear();
        }
        subjects.push(reviewed);
        for device in devices {
            let subject = LintSubject {
                properties: device.properties(),
                platform,
                device: Some(device.device),
                provenance,
            };
            subjects.push(review_subject(subject, index, Some(device.id.device), allow));
        }
    }

    let lacks_answers = subjects.iter().any(|reviewed| !reviewed.missing.is_empty());
    let may_lack_subjects =
        !report.problems.is_empty() || (selection.is_empty() && report.may_lack_devices());
    let coverage = if subjects.iter().all(|reviewed| reviewed.rules.is_empty()) {
        Coverage::Nothing
    } else if lacks_answers || may_lack_subjects {
        Coverage::Part
    } else {
        Coverage::Whole
    };
    Review { subjects, coverage, problems: report.problems.clone(), may_lack_subjects }
}

/// Applies every clause of every rule to one platform or device.
fn review_subject(
    subject: LintSubject,
    platform: usize,
    device: Option<usize>,
    allow: &[Allowance],
) -> Reviewed {
    let mut applied = Vec::new();
    let mut findings = Vec::new();
    let mut has_judged_a_value = false;
    for rule in rules::all() {
        let mut rule_applies = false;
        for clause in &rule.clauses {
            let violations = match &clause.demand {
                Demand::Fact(fact) => check_fact(fact, clause, subject),
                Demand::Avoid(breach) => check_queries(*breach, subject),
            };
            let Some(violations) = violations else { continue };
            rule_applies = true;
            has_judged_a_value |= matches!(clause.demand, Demand::Fact(_));
            for Violation { property, answer, found } in violations {
                findings.push(LintFinding {
                    rule,
                    clause,
                    severity: clause.severity_for(subject),
                    property,
                    answer: answer.clone(),
                    found,
                    allowed: allow.iter().any(|allowance| allowance.accepts(rule, property)),
                });
            }
        }
        if rule_applies {
            applied.push(rule);
        }
    }
    // A report of names alone passes the rules about failed queries, but nothing was checked.
    if !has_judged_a_value && findings.is_empty() {
        applied.clear();
    }
    let missing = missing_answers(subject);
    let name = subject.device.map_or(subject.platform.name(), Device::name).to_string();
    let title = subject.device.map_or(name.clone(), Device::title);
    let model = subject.device.and_then(Device::model).map(String::from);
    Reviewed { platform, device, name, title, model, rules: applied, findings, missing }
}

/// Checks the fact that a clause demands. The result is `None` if the clause does not apply, or if
/// the report does not tell.
fn check_fact<'a>(
    fact: &Fact,
    clause: &Clause,
    subject: LintSubject<'a>,
) -> Option<Vec<Violation<'a>>> {
    let property = fact.property;
    let answer = &subject.properties.entry(property)?.answer;
    if !clause.applies(subject) {
        return None;
    }
    if fact.holds(subject)? {
        return Some(Vec::new());
    }
    let found = match fact.found_instead(subject) {
        Some(found) => found,
        None => format!("is {}", literal(property, answer.as_ref().ok()?)),
    };
    Some(vec![Violation { property, answer, found }])
}

/// Finds the queries that failed in this way. The result is `None` if it is about image formats,
/// and they were not asked for.
fn check_queries(breach: Breach, subject: LintSubject<'_>) -> Option<Vec<Violation<'_>>> {
    let mut violations = Vec::new();
    let mut has_image_formats = false;
    for (property, answer) in subject.properties.iter() {
        has_image_formats |= property.is_image_formats();
        let answer = subject.outdated_answer(property).unwrap_or(answer);
        let Err(failure) = answer else { continue };
        if Breach::of(property, failure, subject) == Some(breach) {
            violations.push(Violation { property, answer, found: format!("is {failure}") });
        }
    }
    if breach == Breach::ImageFormats && !has_image_formats {
        return None;
    }
    Some(violations)
}

/// The promised answers that the report leaves out, cuts off or has lost. A report that was asked for
/// everything may still lack the queries that are newer than its writer, and those do not count.
fn missing_answers(subject: LintSubject) -> Vec<&'static Property> {
    let LintSubject { properties, provenance, .. } = subject;
    let mut missing = Vec::new();
    for property in properties.owner().properties() {
        let is_left_out = match properties.entry(property) {
            Some(Entry { answer: Err(Failure::Lost(_)), .. }) => true,
            Some(entry) => entry.gap == Some(Gap::Rest) && provenance.is_cut_short,
            None => {
                let is_in_every_report = matches!(property.when, When::Always);
                is_in_every_report
                    || provenance.is_cut_short
                    || !provenance.asked.includes(property)
            }
        };
        if is_left_out && !property.is_image_formats() && is_promised(property, properties) {
            missing.push(property);
        }
    }
    missing
}

impl Review {
    pub fn findings(&self) -> impl Iterator<Item = &LintFinding> {
        self.subjects.iter().flat_map(|reviewed| &reviewed.findings)
    }

    /// With `strict`, a report that could not be checked in full does not pass.
    pub fn passes(&self, strict: bool) -> bool {
        if strict && self.coverage != Coverage::Whole {
            return false;
        }
        !self.findings().any(|finding| finding.fails(strict))
    }
}

impl Reviewed {
    /// `the report lacks CL_DEVICE_PROFILE and 3 more`, if it lacks any.
    pub fn describe_missing(&self) -> Option<String> {
        let (first, others) = self.missing.split_first()?;
        let more =
            if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
        Some(format!("the report lacks {}{more}", first.name))
    }

    /// `P:D`, or `P:*` for a platform.
    pub fn place(&self) -> String {
        match self.device {
            Some(device) => format!("{}:{device}", self.platform),
            None => format!("{}:*", self.platform),
        }
    }
}

impl LintFinding {
    /// Whether it makes the run fail. A warning does so only with `strict`.
    pub fn fails(&self, strict: bool) -> bool {
        !self.allowed && (strict || self.severity == RuleSeverity::Error)
    }

    /// `CL_DEVICE_MAX_SAMPLERS is 8; it must be at least 16 (FULL_PROFILE)`.
    pub fn message(&self) -> String {
        let LintFinding { clause, property, found, .. } = self;
        let limits = clause.applies_to.versions_and_profile();
        format!("{} {found}; it {}{limits}", property.name, clause.requirement())
    }
}
