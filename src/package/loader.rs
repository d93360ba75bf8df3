//! The ICD loader of the system, without which no driver is of use.

use super::dependencies;
use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use super::prefix::LARGEST_LOADER;
use crate::host::architecture::Architecture;
use crate::host::linker::Linker;
use crate::probe::registry::LoaderRules;

pub const LOADER: &str = "libOpenCL.so.1";

/// The rules of the system's loader, of whatever architecture.
pub fn rules(installation: &Installation) -> Option<LoaderRules> {
    let found = Architecture::all().find_map(|architecture| {
        Linker::new(&installation.reader, architecture).find(LOADER, None).ok()
    });
    LoaderRules::of_bytes(&found?.file.read(LARGEST_LOADER).ok()?)
}

/// A whole system needs a loader that loads, for the architecture of one of its drivers at least.
pub fn check(installation: &Installation, of_drivers: &[Architecture], findings: &mut Findings) {
    let is_wanted = |it: &Architecture| of_drivers.is_empty() || of_drivers.contains(it);
    for architecture in Architecture::all().filter(is_wanted) {
        let mut linker = Linker::new(&installation.reader, architecture);
        let (opened, failures) = linker.open(LOADER, None, &["libc.so.6"]);
        if opened.is_some() {
            for failure in &failures {
                dependencies::report(installation, &linker, failure, findings);
            }
            return;
        }
    }
    let suffix = of_drivers.first().map(|it| format!(" for {it}")).unwrap_or_default();
    let summary = format!("There is no {LOADER}{suffix}");
    findings.error(PackageFault::NoLoader, summary).fix("Install an ICD loader, such as ocl-icd");
}
