//! Weighs the findings in a program's view against those in clinfo's own.

use crate::doctor::contrast::{devices, gets_the_same, is_about_program, own_facts};
use crate::doctor::facts::{Aspect, Confinement, ProgramView, Viewer};
use crate::doctor::system::Case;
use crate::finding::{Finding, Severity};

/// The findings to show, from those in the view and those that clinfo has for itself.
pub fn combine(
    case: &Case,
    view: &ProgramView,
    mut found: Vec<Finding>,
    own: Vec<Finding>,
) -> Vec<Finding> {
    let is_ours_too = |finding: &Finding| {
        own.iter().any(|other| other.id == finding.id && other.summary == finding.summary)
    };
    if case.own.is_some() && view.culprits.iter().any(|culprit| culprit.aspect != Aspect::User) {
        fold_consequences(&mut found, &is_ours_too);
    }
    let has_device = devices(case).is_some_and(|devices| !devices.is_empty());
    if view.viewer != Viewer::Environment {
        if has_device && gets_the_same(case) {
            lower(&mut found, Severity::Warning);
        }
        address_fixes(case, view, &mut found);
        return found;
    }
    // Without a case of the environment's, the findings are clinfo's own already.
    if case.own.is_none() {
        return found;
    }
    found.retain(|finding| {
        is_about_program(finding.id) || finding.severity != Severity::Note && !is_ours_too(finding)
    });
    for finding in found.iter_mut().filter(|finding| !finding.summary.starts_with(&view.name)) {
        finding.summary.insert_str(0, "In the environment: ");
    }
    let mut own = own;
    if has_device && !own_facts(case).has_usable_device() {
        lower(&mut found, Severity::Warning);
        lower(&mut own, Severity::Note);
        for finding in &mut own {
            finding.summary.insert_str(0, "Outside the environment: ");
        }
    }
    for finding in own {
        let place = found.partition_point(|earlier| earlier.severity <= finding.severity);
        found.insert(place, finding);
    }
    found
}

fn lower(findings: &mut [Finding], at_most: Severity) {
    for finding in findings {
        finding.severity = finding.severity.max(at_most);
    }
}

/// A trial has named the difference that matters. What is amiss only in the view follows from that,
/// and so becomes its evidence. Fixes that were seen to help are kept as alternatives.
fn fold_consequences(found: &mut Vec<Finding>, is_ours_too: &dyn Fn(&Finding) -> bool) {
    let is_cause =
        |finding: &Finding| is_about_program(finding.id) && finding.severity != Severity::Note;
    let Some(place) = found.iter().position(is_cause) else { return };
    let mut cause = found.remove(place);
    for finding in std::mem::take(found) {
        if is_about_program(finding.id) || is_ours_too(&finding) {
            found.push(finding);
            continue;
        }
        if finding.severity != Severity::Note && finding.id != "no-device" {
            cause.evidence.push(format!("{}: {}", finding.id, finding.summary));
            for line in finding.evidence.iter().map(|line| format!("  {line}")) {
                if !cause.evidence.contains(&line) {
                    cause.evidence.push(line);
                }
            }
        }
        for fix in finding.fixes.into_iter().filter(|fix| fix.tried) {
            if cause.fixes.iter().all(|known| known.commands != fix.commands) {
                cause.fixes.insert(cause.fixes.partition_point(|known| known.tried), fix);
            }
        }
    }
    let place = found.partition_point(|earlier| earlier.severity < cause.severity);
    found.insert(place, cause);
}

/// The ordinary causes word their fixes for the user at this shell, and the program may have
/// another user and other variables.
fn address_fixes(case: &Case, view: &ProgramView, found: &mut [Finding]) {
    let is_service = case.facts.place.confinement == Confinement::Service;
    let has_own_variables = view.launcher.is_some()
        || view.viewer == Viewer::Process
        || view.culprits.iter().any(|culprit| culprit.aspect == Aspect::Variable);
    for fix in found.iter_mut().flat_map(|finding| &mut finding.fixes) {
        if let Some(user) = view.other_user {
            for command in &mut fix.commands {
                *command = command.replace("\"$(id -un)\"", &format!("\"$(id -un {user})\""));
            }
        }
        let is_variable =
            |command: &String| command.starts_with("export ") || command.starts_with("unset ");
        if fix.commands.iter().any(is_variable) && has_own_variables && !is_service {
            fix.lasting = Some(format!(
                "It must hold when {} opens OpenCL, so put it after whatever sets or drops the variable",
                view.name
            ));
        }
    }
}
