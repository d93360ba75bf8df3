//! Turns the failures of the dynamic linker into findings.

use super::faults::{Findings, OpenFinding, PackageFault};
use super::installation::Installation;
use crate::finding::Severity;
use crate::host::architecture::Architecture;
use crate::host::linker::{Lack, Linker, LoadFailure, Unloadable};
use crate::host::overlay::{Overlay, directory_of};
use crate::host::search_path::SearchPath;
use crate::knowledge::libraries::{file_name, part_of, stem};
use crate::knowledge::runtime::library_directories;

pub fn architectures_with_libc(files: &Overlay) -> Vec<Architecture> {
    let mut found = Vec::new();
    for architecture in Architecture::all() {
        if !found.contains(&architecture) && SearchPath::read(files, architecture).has_libc {
            found.push(architecture);
        }
    }
    found
}

/// Reports a driver for whose architecture the system has nothing, which explains all else.
pub fn is_for_another_system(
    linker: &Linker,
    failures: &[LoadFailure],
    findings: &mut Findings,
) -> bool {
    if linker.search_path.has_libc || failures.is_empty() {
        return false;
    }
    let Some(other) = architectures_with_libc(&linker.reader.files).first().copied() else {
        return false;
    };
    let (path, own) = (&linker.loaded[0].file.path, linker.architecture);
    let summary = format!("{path} is built for {own}, and the system's libraries for {other}");
    let mut finding = findings.error(PackageFault::LibraryDoesNotLoad, summary);
    finding.fix(&format!("Build it for {other}"));
    finding.fix(&format!("If the package is meant for {own}, give such a system as --root"));
    true
}

/// Such as `libigdrcl.so -> libigc.so.1 -> libLLVM-14.so.1`.
pub fn chain(linker: &Linker, needer: Option<usize>, last: &str) -> String {
    let mut names: Vec<_> =
        linker.ancestry(needer).map(|library| file_name(&library.name)).collect();
    names.reverse();
    names.push(last);
    names.join(" -> ")
}

fn needer_name<'a>(linker: &'a Linker, failure: &LoadFailure) -> &'a str {
    linker.ancestry(failure.needer).next().map_or("The loader", |library| file_name(&library.name))
}

/// The failure in a few words, for a part that the runtime can do without.
pub fn describe(linker: &Linker, failure: &LoadFailure) -> String {
    let problem = match failure.reason {
        Lack::Library(_) => "is missing or unusable",
        Lack::Versions(..) => "is too old",
        Lack::Symbols(_) => "is not defined",
    };
    format!("{}, which {problem}", chain(linker, failure.needer, &failure.name))
}

pub fn report(
    installation: &Installation,
    linker: &Linker,
    failure: &LoadFailure,
    findings: &mut Findings,
) {
    let need = format!("{} needs {}", needer_name(linker, failure), failure.name);
    report_as(&need, installation, linker, failure, findings);
}

/// `need` says who wants the library and how, as in "libigdrcl.so opens libigc.so.1".
pub fn report_as(
    need: &str,
    installation: &Installation,
    linker: &Linker,
    failure: &LoadFailure,
    findings: &mut Findings,
) {
    let (name, needer) = (&failure.name, needer_name(linker, failure));
    let (error, does_not_load) = (Severity::Error, PackageFault::LibraryDoesNotLoad);
    let mut finding = match &failure.reason {
        Lack::Library(refused) => match unusable_file(linker, refused) {
            Some((path, defect, fix)) => {
                let summary = format!("{need}, and {path} {defect}");
                let mut finding = findings.add_about(name, error, does_not_load, summary);
                finding.fix(&fix);
                finding
            }
            None => {
                let summary = format!("{need}, and nothing provides that");
                let mut finding =
                    findings.add_about(name, error, PackageFault::DependencyNotFound, summary);
                explain_missing(&mut finding, installation, linker, failure, refused);
                finding
            }
        },
        Lack::Versions(provider, versions) => {
            let (path, versions) = (&linker.loaded[*provider].file.path, versions.join(", "));
            let summary = format!("{needer} needs {versions}, which {path} does not have");
            let subject = format!("versions of {name}");
            let mut finding = findings.add_about(&subject, error, does_not_load, summary);
            finding.evidence(&format!("{} ({versions})", chain(linker, failure.needer, name)));
            finding.fix(&format!("Depend on the version of {name} that it was built with"));
            finding.fix("Build it on the system that it is for");
            return;
        }
        Lack::Symbols(symbols) => {
            let summary = format!("{needer} uses the symbol {name}, which no library defines");
            let mut finding = findings.add_about(name, error, does_not_load, summary);
            if symbols.len() > 1 {
                finding.evidence(&format!("Also {}", symbols[1..symbols.len().min(4)].join(", ")));
            }
            finding.fix("Link it with the library that has the symbol, and depend on that version");
            finding
        }
    };
    finding.evidence(&chain(linker, failure.needer, name));
}

/// The last file that the search refused for what it is, with the defect and its fix.
pub fn unusable_file<'a>(
    linker: &Linker,
    refused: &'a [(String, Unloadable)],
) -> Option<(&'a str, String, String)> {
    let wanted = linker.architecture;
    refused.iter().rev().find_map(|(path, reason)| {
        let (defect, fix) = match reason {
            Unloadable::Path(_) | Unloadable::NotCached => return None,
            Unloadable::Closed(closed) => (
                "cannot be read by an ordinary user".into(),
                format!("Install {closed} so that everyone can read it"),
            ),
            Unloadable::OtherArchitecture(other) => (
                format!("is built for {other}, not {wanted}"),
                format!("Use its build for {wanted}"),
            ),
            Unloadable::Invalid(defect) => {
                (defect.clone(), "Install the shared library there".into())
            }
        };
        Some((path.as_str(), defect, fix))
    })
}

/// The files that may have been meant: those of that name anywhere, then other versions of it.
pub fn similar_files(
    installation: &Installation,
    linker: &Linker,
    name: &str,
    needer: Option<usize>,
) -> Vec<String> {
    let (files, wanted) = (installation.files(), file_name(name));
    let mut candidates: Vec<_> = installation.packaged_as(wanted).cloned().collect();
    let of_any_architecture = ["/usr/lib*", "/usr/lib*/*-linux-*"].map(String::from);
    let of_runtimes = library_directories(linker.architecture.triplets()[0]);
    for directory in of_any_architecture.iter().chain(&of_runtimes) {
        candidates
            .extend(files.matching(&format!("{directory}/{}", glob::Pattern::escape(wanted))));
    }
    let start = format!("{}.so", stem(name));
    let packaged = installation.packaged.iter().filter(|path| file_name(path).starts_with(&start));
    candidates.extend(packaged.take(8).cloned());
    let own = linker.own_directories(needer);
    let directories = own.iter().chain(linker.search_path.directories()).map(String::as_str);
    for directory in directories.take(16).chain([directory_of(name)]) {
        candidates
            .extend(files.matching(&format!("{directory}/{}*", glob::Pattern::escape(&start))));
    }
    let (mut similar, mut real_paths) = (Vec::new(), Vec::new());
    for path in candidates {
        let Ok(file) = files.find(&path) else { continue };
        if !real_paths.contains(&file.path) && !file.is_directory() && similar.len() < 3 {
            real_paths.push(file.path);
            similar.push(path);
        }
    }
    similar
}

pub fn add_search_evidence(
    finding: &mut OpenFinding,
    linker: &Linker,
    refused: &[(String, Unloadable)],
    similar: &[String],
) {
    match refused.first() {
        Some((path, Unloadable::Path(error))) => {
            finding.evidence(&format!("{path} {error}"));
        }
        Some((path, Unloadable::NotCached)) => {
            finding.evidence(&format!("{path} is not in the cache of ldconfig under that name"));
            finding.fix("Run ldconfig, and use the library's SONAME");
        }
        _ => {}
    }
    for path in similar {
        match linker.reader.library_at(path).map(|library| library.architecture) {
            Some(other) if other != linker.architecture => {
                finding.evidence(&format!("There is {path}, for {other}"))
            }
            _ => finding.evidence(&format!("There is {path}")),
        };
    }
}

fn explain_missing(
    finding: &mut OpenFinding,
    installation: &Installation,
    linker: &Linker,
    failure: &LoadFailure,
    refused: &[(String, Unloadable)],
) {
    if finding.has_fix() {
        return;
    }
    let name = &failure.name;
    let similar = similar_files(installation, linker, name, failure.needer);
    add_search_evidence(finding, linker, refused, &similar);
    for path in &similar {
        let Some(library) = linker.reader.library_at(path) else { continue };
        if library.architecture != linker.architecture {
            continue;
        } else if let Some((plain, _)) = path.split_once("/glibc-hwcaps/") {
            finding.fix(&format!("Ship a build for all processors in {plain}"));
        } else if file_name(path) == name {
            let directory = directory_of(path);
            finding.fix(&format!(
                "Have {directory} searched, by a RUNPATH or a file in /etc/ld.so.conf.d"
            ));
        } else if library.soname.as_ref() == Some(name) {
            finding
                .fix(&format!("Ship the link {name} to {path}, rather than leave it to ldconfig"));
        }
    }
    let part = part_of(name).map_or(String::new(), |part| format!(": it is part of {part}"));
    finding.fix(&format!("Depend on the package that has it{part}"));
}
