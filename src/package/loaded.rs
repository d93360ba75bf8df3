//! Checks the libraries that a driver loads, once all of them have been found.

use super::dependencies::chain;
use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use crate::finding::Severity;
use crate::host::linker::{Linker, Loaded};
use crate::knowledge::libraries::{FAMILIES, file_name};

/// From this version on, glibc's `dlopen` does not make the stack executable.
const REFUSES_EXECUTABLE_STACK: u32 = 41;
/// The bytes that glibc's `elf/dl-tls.c` keeps in each thread for libraries that are opened later.
const SPARE_STATIC_TLS: u64 = 1664;

pub fn check(installation: &Installation, linker: &Linker, findings: &mut Findings) {
    for (index, library) in linker.loaded.iter().enumerate() {
        if library.file.is_packaged || index == 0 {
            check_search_list(installation, linker, library, findings);
        }
        if let Some((defect, fix)) = unfit_for_dlopen(linker, library) {
            let summary = format!("{} {defect}", library.file.path);
            let mut finding = findings.error(PackageFault::LibraryDoesNotLoad, summary);
            if library.parent.is_some() {
                finding.evidence(&chain(linker, library.parent, file_name(&library.name)));
            }
            finding.fix(fix);
        }
    }
    check_releases(linker, findings);
}

/// The defect of a library that works only if it is loaded when the program starts, and its fix.
fn unfit_for_dlopen(linker: &Linker, library: &Loaded) -> Option<(String, &'static str)> {
    let elf = &library.elf;
    if elf.has_executable_stack && refuses_executable_stack(linker) {
        let defect = "asks for an executable stack, which this glibc refuses".into();
        let fix = "Link it with -z noexecstack, or run `patchelf --clear-execstack` on it";
        return Some((defect, fix));
    }
    if elf.exports(b"__asan_init", None) {
        let defect = "is AddressSanitizer's runtime, which ends a program that opens it".into();
        return Some((defect, "Build the package without -fsanitize=address"));
    }
    let spare = if linker.search_path.musl.is_some() { 0 } else { SPARE_STATIC_TLS };
    if elf.tls_size > spare && elf.has_static_tls(&library.file) {
        let defect =
            format!("needs {} bytes of static TLS, and dlopen has {spare} to give", elf.tls_size);
        return Some((
            defect,
            "Build it without the initial-exec TLS model, or do not link with it",
        ));
    }
    None
}

fn refuses_executable_stack(linker: &Linker) -> bool {
    let libc = linker.loaded.iter().find(|library| library.name == "libc.so.6");
    libc.iter().flat_map(|libc| &libc.elf.defined_versions).any(|version| {
        let minor = version.name.strip_prefix("GLIBC_2.").and_then(|minor| minor.parse().ok());
        minor >= Some(REFUSES_EXECUTABLE_STACK)
    })
}

/// Reports the entries of an RPATH or a RUNPATH that mean nothing good on a user's machine.
fn check_search_list(
    installation: &Installation,
    linker: &Linker,
    library: &Loaded,
    findings: &mut Findings,
) {
    let (tag, list) = match (&library.elf.runpath, &library.elf.rpath) {
        (Some(list), _) => ("RUNPATH", list),
        (None, Some(list)) => ("RPATH", list),
        (None, None) => return,
    };
    if list.is_empty() {
        return;
    }
    // An empty entry stands for the working directory.
    for entry in list.split(':').map(|entry| if entry.is_empty() { "." } else { entry }) {
        let what = if linker.expand(entry, "/").is_none() {
            "which depends on the directory in which the program is run"
        } else if installation.is_build_path(entry) {
            "which is a path of the build machine"
        } else {
            continue;
        };
        let summary = format!("The {tag} of {} has {entry}, {what}", file_name(&library.name));
        let mut finding =
            findings.add_about(entry, Severity::Warning, PackageFault::BuildPath, summary);
        finding.evidence(&format!("{}: {tag} {list}", library.file.path));
        finding.fix("Remove the entry, or make it relative to $ORIGIN");
    }
}

fn check_releases(linker: &Linker, findings: &mut Findings) {
    for family in FAMILIES.iter() {
        let paths = linker.loaded.iter().map(|library| &library.file.path);
        let mut members = paths.filter(|path| family.has(path) && (family.release)(path).is_some());
        let Some(first) = members.next() else { continue };
        if let Some(other) = members.find(|path| (family.release)(path) != (family.release)(first))
        {
            let summary =
                format!("{} would load two {}", file_name(&linker.loaded[0].name), family.plural);
            let mut finding =
                findings.add(Severity::Warning, PackageFault::LibrariesMixed, summary);
            finding.evidence(first).evidence(other).fix("Depend on one release of all of them");
            finding.mark_as_guess();
        }
    }
}
