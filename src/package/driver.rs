//! Follows a registration to its library, and checks that a loader would accept that.

use super::dependencies;
use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use super::prefix::{LARGEST_LOADER, PrefixMaker};
use super::registration::{ENTRY_POINT, IN_EVERY_PROGRAM, NamedDriver};
use super::{late, loaded, neighbours, processors};
use crate::finding::Severity;
use crate::host::architecture::Architecture;
use crate::host::linker::{Linker, Loaded, Unloadable};
use crate::host::search_path::SearchPath;
use crate::knowledge::libraries::file_name;
use crate::knowledge::runtime::Runtime;
use crate::probe::registry::LoaderRules;
use serde::Serialize;

/// Loaders get these by name, from the library or from its `ENTRY_POINT`.
const LOOKED_UP: [&str; 2] = ["clIcdGetPlatformIDsKHR", "clGetPlatformInfo"];

/// A driver, as the output lists it.
#[derive(Default, Serialize)]
pub struct PackagedDriver {
    /// The `.icd` file.
    source: Option<String>,
    /// As that file names it.
    library: String,
    /// The file that the dynamic linker would load.
    path: Option<String>,
    runtime: Option<&'static str>,
    architecture: Option<String>,
    /// The libraries that it would load, at once or later.
    loads: Vec<String>,
}

impl std::fmt::Display for PackagedDriver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        write!(f, "{}", self.path.as_ref().unwrap_or(&self.library))?;
        match &self.architecture {
            Some(architecture) => {
                write!(f, " ({}, {architecture})", self.runtime.unwrap_or("unknown runtime"))
            }
            None => Ok(()),
        }
    }
}

pub fn check(
    installation: &Installation,
    named: &NamedDriver,
    architecture: Architecture,
    earlier: &[PackagedDriver],
    findings: &mut Findings,
) -> PackagedDriver {
    let (mut rows, mut results) = (Vec::new(), Vec::new());
    for processor in processors::distinguished(installation, architecture) {
        let (mut linker, mut own) = (linker_for(installation, architecture), Findings::default());
        linker.processor = processor;
        rows.push(check_with(linker, installation, named, earlier, &mut own));
        results.push((processor, own));
    }
    processors::merge(results, findings);
    rows.swap_remove(0)
}

/// In the `Linker` that the other checks get, the driver is the first library.
fn check_with(
    mut linker: Linker,
    installation: &Installation,
    named: &NamedDriver,
    earlier: &[PackagedDriver],
    findings: &mut Findings,
) -> PackagedDriver {
    let (source, library) = (named.icd_file.clone(), named.name.clone());
    let mut row = PackagedDriver { source, library, ..PackagedDriver::default() };
    if installation.is_build_path(&named.name) {
        report_build_path(installation, named, findings);
        return row;
    }
    let driver = match linker.find(&named.name, None) {
        Ok(driver) => driver,
        Err(refused) => {
            report_unfound(installation, &linker, named, &refused, findings);
            return row;
        }
    };
    let runtime = runtime_of(&driver).or_else(|| Runtime::of_icd_file(named.icd_file.as_ref()?));
    row.path = Some(driver.file.path.clone());
    row.runtime = runtime.map(Runtime::label);
    row.architecture = Some(driver.elf.architecture.to_string());
    if let Some(first) = earlier.iter().find(|other| other.path == row.path) {
        if let (Some(first), Some(second)) = (&first.source, &row.source) {
            let summary = format!("{first} and {second} name one library");
            let mut finding =
                findings.add(Severity::Warning, PackageFault::DuplicateRegistration, summary);
            finding.evidence("ocl-icd lists its platforms twice").fix("Ship only one of them");
        }
        return row;
    }
    check_development_name(installation, named, &driver, findings);
    check_place(installation, named, &driver, findings);

    if driver.elf.needed.iter().any(|name| name.starts_with("libc.musl-") || name == "libc.so") {
        if let Some(musl) = SearchPath::of_musl(installation.files(), linker.architecture) {
            linker.search_path = musl;
        }
    }
    let (_, failures) = linker.open(&named.name, None, &IN_EVERY_PROGRAM);
    if linker.loaded.is_empty() || dependencies::is_for_another_system(&linker, &failures, findings)
    {
        return row;
    }
    for failure in &failures {
        dependencies::report(installation, &linker, failure, findings);
    }
    // The registered library may be a mere wrapper, which is linked with the runtime.
    let is_runtime =
        |library: &Loaded| library.elf.exports(ENTRY_POINT.as_bytes(), None) && !is_loader(library);
    let index = linker.loaded.iter().position(is_runtime).unwrap_or(0);
    let library = &linker.loaded[index];
    let (runtime, strings) =
        (runtime_of(library).or(runtime), library.elf.constant_strings(&library.file));
    row.runtime = runtime.map(Runtime::label);
    if has_entry_points(&linker, &strings, failures.is_empty(), findings) {
        late::check(installation, &mut linker, index, runtime, &strings, findings);
        neighbours::check(&linker, findings);
    }
    loaded::check(installation, &linker, findings);
    row.loads = linker.loaded[1..].iter().map(|library| library.file.path.clone()).collect();
    row
}

fn runtime_of(library: &Loaded) -> Option<Runtime> {
    let mut names = [&library.file.path, &library.name].into_iter().chain(&library.elf.soname);
    names.find_map(|name| Runtime::of_library(name))
}

fn linker_for(installation: &Installation, architecture: Architecture) -> Linker<'_> {
    let mut linker = Linker::new(&installation.reader, architecture);
    for prefix in installation.prefixes.iter().filter(|it| it.maker == PrefixMaker::Conda) {
        linker.program_directories.push(format!("{}/lib", prefix.mounts[0]));
    }
    linker
}

/// That of the programs that the driver is for.
pub fn architecture_of(installation: &Installation, name: &str) -> Architecture {
    // The package's own file decides, or the system's driver of that name would be checked instead.
    let absolute = if name.starts_with('/') { Some(name) } else { None };
    let paths = absolute.into_iter().chain(installation.packaged_as(name).map(String::as_str));
    let libraries = paths.filter_map(|path| installation.reader.library_at(path));
    let mut architectures: Vec<_> = libraries.map(|library| library.architecture).collect();
    if architectures.is_empty() {
        architectures = dependencies::architectures_with_libc(installation.files());
    }
    let finds_it = |it: &&Architecture| linker_for(installation, **it).find(name, None).is_ok();
    let chosen = architectures.iter().find(finds_it).or(architectures.first());
    chosen.copied().unwrap_or(Architecture::native())
}

fn report_build_path(installation: &Installation, named: &NamedDriver, findings: &mut Findings) {
    let source = named.icd_file.as_deref().unwrap_or("The registration");
    let summary = format!("{source} names {}, which is a path of the build machine", named.name);
    let mut finding = findings.error(PackageFault::BuildPath, summary);
    match installation.packaged_as(file_name(&named.name)).next() {
        Some(installed) => finding.fix(&format!("Write {installed} in it")),
        None => finding.fix("Write the path in it that the library has once it is installed"),
    };
}

fn report_unfound(
    installation: &Installation,
    linker: &Linker,
    named: &NamedDriver,
    refused: &[(String, Unloadable)],
    findings: &mut Findings,
) {
    let name = &named.name;
    if let Some((path, defect, fix)) = dependencies::unusable_file(linker, refused) {
        findings.error(PackageFault::LibraryDoesNotLoad, format!("{path} {defect}")).fix(&fix);
        return;
    }
    let source = named.icd_file.as_deref().unwrap_or("The registration");
    let summary = format!("{source} names {name}, and the dynamic linker does not find that");
    let similar = dependencies::similar_files(installation, linker, name, None);
    let versioned = format!("{}.", file_name(name));
    let versioned = similar
        .iter()
        .find(|path| name.ends_with(".so") && file_name(path).starts_with(&versioned));
    let elsewhere = similar.iter().find(|path| file_name(path) == file_name(name));
    let mut finding = match (versioned, elsewhere) {
        (Some(_), None) => findings.error(PackageFault::DevelopmentName, summary),
        _ => findings.error(PackageFault::LibraryNotFound, summary),
    };
    if name.contains('/') && !name.starts_with('/') {
        finding.evidence("A relative path starts from the directory in which the program is run");
    }
    dependencies::add_search_evidence(&mut finding, linker, refused, &similar);
    match elsewhere.or(versioned).or(similar.first()) {
        Some(path) => finding.fix(&format!("If {path} is the driver, write that path in the file")),
        None => finding.fix("Ship the library, or depend on the package that has it"),
    };
}

/// The link that ends in `.so` goes in the development package, which users do not have.
fn check_development_name(
    installation: &Installation,
    named: &NamedDriver,
    driver: &Loaded,
    findings: &mut Findings,
) {
    let (Some(source), Some(soname)) = (&named.icd_file, &driver.elf.soname) else { return };
    let Some(link) = installation.files().find_link(&driver.found_at) else { return };
    let is_versioned = soname.starts_with(&format!("{}.", file_name(&named.name)));
    // A prefix is not split into packages, and a whole system has the link for good.
    let is_split_later = installation.prefixes.is_empty() && !installation.is_whole_system;
    if !(named.name.ends_with(".so") && link.is_link() && is_versioned && is_split_later) {
        return;
    }
    let is_borrowed = installation.has_trees && !link.is_packaged;
    let severity = if is_borrowed { Severity::Error } else { Severity::Warning };
    let summary =
        format!("{source} names {}, a link that development packages provide", named.name);
    let mut finding = findings.add(severity, PackageFault::DevelopmentName, summary);
    if is_borrowed {
        finding.evidence(&format!("{} is not in the trees", link.path));
    }
    finding.fix(&format!("Name {soname} instead"));
}

/// Reports a driver that is not the package's own, or that lies in the wrong place.
fn check_place(
    installation: &Installation,
    named: &NamedDriver,
    driver: &Loaded,
    findings: &mut Findings,
) {
    let (path, architecture) = (&driver.file.path, driver.elf.architecture);
    let is_library =
        |own: &&String| installation.files().find(own).is_ok_and(|file| file.is_packaged);
    let own = installation.packaged_as(file_name(&named.name)).find(is_library);
    if !driver.file.is_packaged {
        if let (Some(own), Some(source)) = (own, &named.icd_file) {
            let summary =
                format!("{source} leads to the system's {path}, and not to the package's");
            let mut finding = findings.error(PackageFault::LibraryNotFound, summary);
            finding.fix(&format!("Write {own} in it"));
        }
    }
    if installation.is_staged_in_build_directory(path) {
        let summary = format!("The package installs its driver in a build directory, as {path}");
        let mut finding = findings.add(Severity::Warning, PackageFault::BuildPath, summary);
        finding.fix("Give the staging directory as DESTDIR, and leave it out of the prefix");
    }
    let is_in_directory_of = |other: &Architecture| {
        other.triplets().iter().any(|triplet| path.contains(&format!("/lib/{triplet}/")))
    };
    if let Some(other) =
        Architecture::all().find(is_in_directory_of).filter(|it| *it != architecture)
    {
        let summary =
            format!("{path} is built for {architecture}, and lies among the libraries for {other}");
        let mut finding = findings.error(PackageFault::LibraryDoesNotLoad, summary);
        finding.fix(&format!("Build it for {other}"));
    }
}

fn is_loader(library: &Loaded) -> bool {
    let exports = |name: &str| library.elf.exports(name.as_bytes(), None);
    // Some drivers export the whole API, and read the directory of `.icd` files too.
    exports("clGetPlatformIDs")
        && !exports(LOOKED_UP[0])
        && library
            .file
            .read(LARGEST_LOADER)
            .is_ok_and(|bytes| LoaderRules::of_bytes(&bytes).is_some())
}

/// `is_complete` says that all its dependencies were found, in which `dlsym` looks too.
fn has_entry_points(
    linker: &Linker,
    strings: &str,
    is_complete: bool,
    findings: &mut Findings,
) -> bool {
    let driver = &linker.loaded[0];
    let path = &driver.file.path;
    if is_loader(driver) {
        let summary = format!("{path} is an ICD loader, not a driver");
        let mut finding = findings.error(PackageFault::DriverRejected, summary);
        finding.fix("Register the runtime's own library");
        return false;
    }
    let libraries: Vec<_> = linker.loaded.iter().filter(|library| !is_loader(library)).collect();
    let exporter = |name: &str| libraries.iter().find(|it| it.elf.exports(name.as_bytes(), None));
    let missing = match exporter(ENTRY_POINT) {
        None => Some(ENTRY_POINT),
        // A function that is handed out by name has that name among the constants.
        Some(_) => LOOKED_UP.into_iter().find(|name| {
            let has_name = |it: &&Loaded| it.elf.constant_strings(&it.file).contains(name);
            exporter(name).is_none()
                && !strings.contains(name)
                && !libraries[1..].iter().any(has_name)
        }),
    };
    let Some(missing) = missing else { return true };
    if is_complete {
        let summary = format!("{path} does not offer {missing}, so loaders drop it");
        let mut finding = findings.error(PackageFault::DriverRejected, summary);
        finding.fix("Register the runtime's ICD library, or build it with support for cl_khr_icd");
    }
    false
}
