//! What the causes share that compare a program with clinfo.

use crate::doctor::claim::{Claim, Cost};
use crate::doctor::contrast::{culprits, devices, lost_devices, own_facts};
use crate::doctor::evidence::observed::device_names;
use crate::doctor::evidence::variables::prepend;
use crate::doctor::facts::{Aspect, Change, Facts, HIDDEN_VALUE, ProgramView};
use crate::doctor::remedies::{Remedies, Shell, parent};
use crate::doctor::system::Case;
use crate::finding::Fix;

/// The view, if the program gets less than clinfo does.
pub fn losing_view(case: &Case) -> Option<&ProgramView> {
    if lost_devices(case).is_empty() { None } else { case.facts.view.as_ref() }
}

/// A claim that explains the program's loss. It is an error if that leaves the program no device.
pub fn claim(case: &Case, summary: String) -> Claim {
    let gets_none = devices(case).is_some_and(|devices| devices.is_empty());
    let mut claim = Claim::new(if gets_none { Cost::Failure } else { Cost::Nuisance }, summary);
    claim.is_about_program = true;
    if !gets_none {
        claim.add_evidence(format!("It lacks {}", device_names(lost_devices(case).into_iter())));
    }
    claim
}

/// The setting with which another loader reads the drivers that ours does.
fn our_drivers(own: &Facts) -> Option<String> {
    match own.loader.search.as_ref().and_then(|search| search.directory_in_use.as_ref()) {
        // NVIDIA's and ROCm's loaders need the final slash.
        Some(directory) => Some(format!("{}/", directory.trim_end_matches('/'))),
        None => own.variable("OCL_ICD_VENDORS").map(Into::into),
    }
}

/// The variables that make up for all the culprits, since undoing only one would not help.
pub fn remedy(case: &Case, view: &ProgramView, advice: &str) -> Fix {
    let mut change = Change::default();
    for variable in culprits(view, Aspect::Variable) {
        if variable.ours.as_deref() != Some(HIDDEN_VALUE) {
            change = change.and(&variable.name, variable.ours.as_deref());
        }
    }
    if culprits(view, Aspect::Loader).next().is_some() {
        change = change.and("OCL_ICD_VENDORS", our_drivers(own_facts(case)).as_deref());
    }
    let libraries: Vec<_> =
        culprits(view, Aspect::Library).filter_map(|library| library.ours.as_deref()).collect();
    if !libraries.is_empty() {
        change.variables.extend(prepend(&case.facts, "LD_PRELOAD", &libraries.join(":")).variables);
    }
    let mut fix = Shell::new(&case.facts).change(advice, change);
    if view.culprits.iter().any(|culprit| culprit.aspect != view.culprits[0].aspect) {
        fix.advice += ", and undo its other differences that matter";
    }
    fix
}

/// Marks the fix as tried, if undoing the differences of this aspect was by itself seen to help.
pub fn proved(case: &Case, view: &ProgramView, aspect: Aspect, mut fix: Fix) -> Fix {
    if !view.culprits.is_empty() && view.culprits.iter().all(|culprit| culprit.aspect == aspect) {
        fix.tried = true;
        fix.outcome = Some(format!("it brings {}", device_names(lost_devices(case).into_iter())));
    }
    fix
}

/// Puts a link to clinfo's loader at the path. A file that is there is kept under another name.
pub fn link_to_our_loader(
    case: &Case,
    view: &ProgramView,
    path: &str,
    advice: &str,
) -> Option<Fix> {
    let shell = Shell::new(&case.facts);
    let ours = shell.quote(own_facts(case).loader.path.as_ref()?);
    let fix = shell.on_file(advice, path, |sudo| {
        let link = format!("{sudo}ln -s --backup=numbered {ours} {}", shell.quote(path));
        if view.loader.is_some() {
            return vec![link];
        }
        vec![format!("{sudo}mkdir -p {}", shell.quote(parent(path))), link]
    });
    Some(proved(case, view, Aspect::Loader, fix))
}
