//! A package may have libraries for several kinds of processor, and then each kind is checked.

use super::faults::Findings;
use super::installation::Installation;
use crate::finding::Severity;
use crate::host::architecture::Architecture;
use crate::host::processor::Processor;

/// Those that would get different files of the trees, the best first. Mostly that is just one.
pub fn distinguished(installation: &Installation, architecture: Architecture) -> Vec<Processor> {
    let has_directory = |name: &str| {
        let part = format!("/{name}/");
        installation.packaged.iter().any(|path| path.contains(&part))
    };
    let mut processors = Processor::with_levels(architecture);
    processors.retain(|processor| has_directory(processor.levels[0]));
    let plain = Processor::plain(architecture);
    processors.push(plain);
    if plain.platform == "x86_64" && has_directory(plain.platform) {
        processors.push(Processor::HASWELL);
    }
    processors
}

/// Adds what was found on each processor, and says where a finding does not hold for all.
pub fn merge(results: Vec<(Processor, Findings)>, findings: &mut Findings) {
    let works_somewhere = results.iter().any(|(_, own)| !own.has_error());
    let keys: Vec<_> = results.iter().map(|(_, own)| own.keys()).collect();
    for (processor, own) in results {
        for (subject, mut finding) in own.into_entries() {
            let key = (finding.id, subject.clone());
            if !keys.iter().all(|of_one| of_one.contains(&key)) {
                finding.evidence.push(format!("This happens on {processor}"));
                // A package may leave some processors out on purpose, but a build that it ships
                // for one has to work.
                if works_somewhere && processor.levels.is_empty() {
                    finding.severity = finding.severity.max(Severity::Warning);
                }
            }
            findings.insert(&subject, finding);
        }
    }
}
