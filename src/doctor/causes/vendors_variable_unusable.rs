//! The loader can do nothing with `OCL_ICD_VENDORS`.

use super::{Cause, Detector};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::facts::{Change, Facts, Named};
use crate::doctor::remedies::{PowerShell, Remedies, Shell};
use crate::doctor::system::Case;
use crate::finding::Fix;

pub const CAUSE: Cause = Cause {
    id: "vendors-variable-unusable",
    explanation: "`OCL_ICD_VENDORS` is empty, is a list, names nothing, or has a form that this \
        loader does not take. Only ocl-icd takes a file there, and NVIDIA's loader needs a final \
        slash.",
    detectors: &[Detector::Machine(on_unix), Detector::Machine(on_windows)],
};

const VENDORS: &str = "OCL_ICD_VENDORS";

/// What is wrong with the variable's value.
pub enum VendorsFlaw<'a> {
    NoFinalSlash,
    /// With the library that the file is, or that it names.
    File(&'a str),
    /// With its first part that exists.
    List(Option<&'a str>),
    NamesNothing,
    Empty,
}

pub fn flaw(facts: &Facts) -> Option<VendorsFlaw<'_>> {
    let (search, value) = (facts.loader.search.as_ref()?, facts.variable(VENDORS)?);
    // To choose drivers under any loader, people name them in OCL_ICD_FILENAMES, and give this
    // variable the same value or none.
    let is_choice = facts.variable("OCL_ICD_FILENAMES").is_some_and(|filenames| {
        !filenames.is_empty()
            && (filenames == value || value.is_empty() && facts.missing_gpus().is_empty())
    });
    if is_choice && search.reads_filenames {
        return None;
    }
    match search.vendors.as_ref()? {
        Named::Directory if search.directory_in_use.is_none() => Some(VendorsFlaw::NoFinalSlash),
        Named::File(library) if !search.is_ocl_icd => Some(VendorsFlaw::File(library)),
        Named::List(first) => Some(VendorsFlaw::List(first.as_deref())),
        Named::Nothing => Some(VendorsFlaw::NamesNothing),
        Named::Empty => Some(VendorsFlaw::Empty),
        Named::Directory | Named::File(_) => None,
    }
}

fn on_unix(case: &Case) -> Option<Claim> {
    let (shell, value) = (Shell::of(case)?, case.facts.variable(VENDORS)?);
    let (what, fixes) = match flaw(&case.facts)? {
        VendorsFlaw::NoFinalSlash => {
            let add = shell.change("Add it", Change::set(VENDORS, &format!("{value}/")));
            ("lacks the final slash that this loader needs", vec![add])
        }
        VendorsFlaw::File(library) => {
            let advice = "Name the library in both variables, which works with every loader".into();
            let both = Fix { advice, ..shell.use_alone(library)? };
            ("names a file, but this loader takes only a directory there", vec![both])
        }
        VendorsFlaw::List(first) => {
            ("holds a list, but loaders take one path", fixes_for_list(shell, value, first))
        }
        VendorsFlaw::NamesNothing => ("names something that does not exist", vec![unset(shell)]),
        VendorsFlaw::Empty => {
            ("is set but empty, which leaves this loader no directory", vec![unset(shell)])
        }
    };
    let mut claim = Claim::new(Cost::Uncertain, format!("{VENDORS} {what}"));
    claim.add_evidence(format!("{VENDORS}={value}"));
    claim.add_evidence("While it is set, the loader does not read its usual directory either");
    claim.fixes = fixes;
    Some(claim)
}

fn unset(shell: Shell) -> Fix {
    shell.change("Unset it", Change::unset(VENDORS))
}

/// Keeps the first part that exists. The other ways are shown only if they were seen to help.
fn fixes_for_list(shell: Shell, list: &str, first: Option<&str>) -> Vec<Fix> {
    let keep = |part: &str| {
        let is_file = part.ends_with(".icd") || part.contains(".so");
        let value = if is_file { part.into() } else { format!("{}/", part.trim_end_matches('/')) };
        shell.change("Keep one", Change::set(VENDORS, &value))
    };
    let mut fixes = vec![first.map_or_else(|| unset(shell), keep)];
    for part in list.split(':').filter(|part| !part.is_empty() && Some(*part) != first) {
        fixes.push(keep(part).only_if_proven());
    }
    if first.is_some() {
        fixes.push(unset(shell).only_if_proven());
    }
    fixes
}

fn on_windows(case: &Case) -> Option<Claim> {
    PowerShell::of(case)?.facts.variable(VENDORS)?;
    let mut claim = Claim::aside(Cost::Nothing, "OCL_ICD_VENDORS has no effect on Windows");
    claim.add_advice("Name a driver's DLL in OCL_ICD_FILENAMES instead");
    Some(claim)
}
