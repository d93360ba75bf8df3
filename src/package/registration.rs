//! The `.icd` files of the trees: where they lie, who may read them, and what they hold.

use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use super::loader::{self, LOADER};
use super::prefix::PrefixMaker;
use crate::finding::Severity;
use crate::host::overlay::{directory_of, is_within};
use crate::host::registrations::{is_set_aside, meant_name, text_defect};
use crate::knowledge::libraries::{file_name, stem};
use crate::knowledge::runtime::Runtime;
use crate::probe::registry::{LoaderRules, STANDARD_DIRECTORY, library_named};

/// Every program that uses OpenCL has these, so a driver may use their symbols without naming them.
pub const IN_EVERY_PROGRAM: [&str; 2] = ["libc.so.6", LOADER];
/// The one function that every loader looks up in a driver.
pub const ENTRY_POINT: &str = "clGetExtensionFunctionAddress";
/// More than any path takes.
const LARGEST_FILE: u64 = 8192;
const MOST_DRIVERS: usize = 100;

/// A library to check as a driver.
pub struct NamedDriver {
    /// The `.icd` file that names it.
    pub icd_file: Option<String>,
    /// What goes to `dlopen`.
    pub name: String,
}

/// Reports what is wrong with the registrations, and gives the drivers that they were meant to name.
pub fn find(
    installation: &Installation,
    findings: &mut Findings,
) -> Result<Vec<NamedDriver>, String> {
    let loader = loader::rules(installation);
    let mut reader = RegistrationReader {
        installation,
        findings,
        is_ocl_icd: loader.as_ref().is_some_and(|rules| rules.is_ocl_icd),
        directories: directories_read(installation, loader.as_ref()),
        files_seen: Vec::new(),
        drivers: Vec::new(),
    };
    for file in &installation.single_icd_files {
        reader.read_file(file);
    }
    for library in &installation.single_libraries {
        reader.drivers.push(NamedDriver { icd_file: None, name: library.clone() });
    }
    if installation.has_trees {
        for directory in reader.directories.clone() {
            reader.read_directory(&directory)?;
        }
        reader.find_what_is_missed();
    }
    let drivers = reader.drivers;
    for prefix in installation.prefixes.iter().filter(|prefix| prefix.maker == PrefixMaker::Other) {
        let directory = prefix.icd_directory();
        if !loader.as_ref().is_some_and(|rules| rules.directory.starts_with(&directory)) {
            let summary = format!("The system's loader does not read {directory}");
            let mut finding =
                findings.add(Severity::Warning, PackageFault::IcdFileNotRead, summary);
            finding.fix(&format!(
                "Link its files into {STANDARD_DIRECTORY}, or name it in OCL_ICD_VENDORS"
            ));
        }
    }
    Ok(drivers)
}

/// The directories whose `.icd` files count as registered.
fn directories_read(installation: &Installation, loader: Option<&LoaderRules>) -> Vec<String> {
    let built_in = loader.and_then(|rules| rules.directory.to_str()).unwrap_or(STANDARD_DIRECTORY);
    let mut directories = Vec::new();
    for prefix in &installation.prefixes {
        let directory = prefix.icd_directory();
        directories.push(directory.clone());
        // conda's loader reads subdirectories too.
        if prefix.maker == PrefixMaker::Conda {
            let mut entries = installation.files().matching(&format!("{directory}/*"));
            entries
                .retain(|path| installation.files().find(path).is_ok_and(|it| it.is_directory()));
            directories.extend(entries);
        }
    }
    directories.push(built_in.trim_end_matches('/').into());
    directories
}

struct RegistrationReader<'a> {
    installation: &'a Installation,
    findings: &'a mut Findings,
    is_ocl_icd: bool,
    /// Those that a loader reads.
    directories: Vec<String>,
    /// The `.icd` files so far, by their paths without links, and the directories that may hide some.
    files_seen: Vec<String>,
    drivers: Vec<NamedDriver>,
}

impl RegistrationReader<'_> {
    fn read_directory(&mut self, directory: &str) -> Result<(), String> {
        let files = self.installation.files();
        let count_before = self.files_seen.len();
        for name in files.names(directory) {
            let path = format!("{directory}/{name}");
            let is_packaged = files.find_link(&path).is_some_and(|file| file.is_packaged);
            if is_packaged && name.ends_with(".icd") && name != ".icd" {
                self.read_file(&path);
            }
            if self.drivers.len() > MOST_DRIVERS {
                return Err(format!("{directory} registers more than {MOST_DRIVERS} drivers"));
            }
        }
        let mut closed = None;
        if self.files_seen.len() == count_before {
            // What we may not list ourselves is not thereby empty.
            let mut unreadable = self.installation.unreadable.iter();
            closed = unreadable.find(|above| is_within(directory, above)).cloned();
            self.files_seen.extend(closed.clone());
        } else if let Ok(found) = files.find(directory) {
            let unlistable = if found.lets_others(4) { None } else { Some(found.path) };
            closed = found.closed.or(unlistable);
        }
        if let Some(closed) = closed {
            let summary = format!("An ordinary user's program cannot read {directory}");
            let mut finding = self.findings.error(PackageFault::IcdFileNotRead, summary);
            finding.fix(&format!("Install {closed} with mode 755"));
        }
        Ok(())
    }

    fn read_file(&mut self, path: &str) {
        let files = self.installation.files();
        let link = files.find_link(path).map(|link| link.path).unwrap_or_default();
        if self.files_seen.contains(&link) {
            return;
        }
        self.files_seen.push(link);
        let file = match files.find(path) {
            Ok(file) => file,
            Err(error) => {
                return self.spoiled(path, &error.to_string(), "Install the file itself there");
            }
        };
        self.files_seen.push(file.path.clone());
        if !path.ends_with(".icd") {
            self.spoiled(path, "does not end in lower-case .icd", "Rename it");
        }
        // A closed directory of registrations is a finding of its own.
        let is_closed_there = files.find(directory_of(path)).is_ok_and(|it| it.closed.is_some());
        if !is_closed_there {
            if let Some(closed) = &file.closed {
                let mode = if *closed == file.path { 644 } else { 755 };
                let fix = format!("Install {closed} with mode {mode}");
                self.spoiled(path, "cannot be read by an ordinary user", &fix);
            }
        }
        // A link must not make us quote one of the system's secrets.
        if file.closed.is_some() && !file.is_packaged {
            return;
        }
        match file.read(LARGEST_FILE) {
            Ok(bytes) => self.read_text(path, &bytes, file.is_packaged),
            Err(error) => {
                self.spoiled(
                    path,
                    &format!("cannot be read: {error}"),
                    "Install a plain file there",
                );
            }
        }
    }

    fn read_text(&mut self, path: &str, bytes: &[u8], is_packaged: bool) {
        let whole = library_named(bytes, false);
        let name = meant_name(&whole);
        let fix = "Write the library's name in it, and nothing else but a newline";
        if !is_packaged && !name.contains(".so") {
            return self.spoiled(path, "is a link to a file that names no library", fix);
        }
        if whole.is_empty() {
            self.spoiled(path, "is empty", fix);
        } else if whole != name {
            // ocl-icd reads only the first line.
            let is_tolerated = self.is_ocl_icd && library_named(bytes, true) == name;
            let severity = if is_tolerated { Severity::Warning } else { Severity::Error };
            let summary = format!("{path} {}", text_defect(&whole));
            let mut finding = self.findings.add(severity, PackageFault::IcdFileSpoiled, summary);
            if is_tolerated {
                finding.evidence(
                    "ocl-icd takes it, but the Khronos loader and NVIDIA's drop the driver",
                );
            } else {
                let quoted: String = whole.replace('\u{feff}', "<BOM>").chars().take(300).collect();
                finding.evidence(&format!("The loader looks for a library named \"{quoted}\""));
            }
            finding.fix(fix);
        }
        if !name.is_empty() {
            self.drivers.push(NamedDriver { icd_file: Some(path.into()), name });
        }
    }

    fn spoiled(&mut self, path: &str, defect: &str, fix: &str) {
        self.findings.error(PackageFault::IcdFileSpoiled, format!("{path} {defect}")).fix(fix);
    }

    /// Reports the `.icd` files and the drivers that the trees have and the loader never sees.
    fn find_what_is_missed(&mut self) {
        let installation = self.installation;
        let has_registration = !self.files_seen.is_empty() || !self.drivers.is_empty();
        // A system may hold a driver that it has no use for.
        let is_optional = installation.is_whole_system && has_registration;
        let severity = if is_optional { Severity::Warning } else { Severity::Error };
        let mut set_aside = Vec::new();
        for path in installation.packaged.iter().filter(|path| !file_name(path).contains(".so")) {
            let Some(name) = self.library_in_stray(path) else { continue };
            let is_example = has_registration && path.contains("/doc/");
            if is_example || (is_optional && is_set_aside(path.as_ref())) {
                set_aside.push(name);
            } else if !self.is_named(&name, &[]) && self.drivers.len() < MOST_DRIVERS {
                self.report_stray(path, severity);
                self.drivers.push(NamedDriver { icd_file: Some(path.clone()), name });
            }
        }
        // An unreadable `.icd` file may be the one for a driver that seems to have none.
        let is_all_read = self.files_seen.is_empty() || !self.drivers.is_empty();
        for path in installation.packaged.iter().filter(|path| file_name(path).contains(".so")) {
            // Reading every library is worth it only to say which one needs the missing file.
            let is_suspect = Runtime::of_library(path).is_some()
                || !installation.is_whole_system && self.drivers.is_empty();
            if is_all_read
                && is_suspect
                && self.drivers.len() < MOST_DRIVERS
                && self.is_unregistered(path, &set_aside)
            {
                let summary = format!("No .icd file names the driver {path}");
                let mut finding =
                    self.findings.add(severity, PackageFault::DriverNotRegistered, summary);
                finding.fix(&format!("Ship a file in {} that names it", self.directories[0]));
                self.drivers.push(NamedDriver { icd_file: None, name: path.clone() });
            }
        }
        if self.files_seen.is_empty() && self.drivers.is_empty() {
            let summary = "The trees register no driver: they have no .icd file".into();
            let mut finding = self.findings.error(PackageFault::DriverNotRegistered, summary);
            finding.fix(&format!("Ship a file in {} that names the library", self.directories[0]));
            finding.fix("If another package has that file, give its tree too");
        }
    }

    /// The library that a file names, if the loader does not read that file.
    fn library_in_stray(&self, path: &str) -> Option<String> {
        let file = self.installation.files().find(path).ok().filter(|file| file.is_packaged)?;
        let name = meant_name(&library_named(&file.read(LARGEST_FILE).ok()?, false));
        if name.contains(".so") && !self.files_seen.contains(&file.path) {
            Some(name)
        } else {
            None
        }
    }

    fn report_stray(&mut self, path: &str, severity: Severity) {
        let real = |path: &str| self.installation.files().find(path).ok().map(|file| file.path);
        if self.directories.iter().any(|directory| real(directory) == real(directory_of(path))) {
            let summary = format!("{path} does not end in lower-case .icd");
            let mut finding = self.findings.add(severity, PackageFault::IcdFileSpoiled, summary);
            finding.evidence("Loaders read only files named *.icd").fix("Rename it");
        } else {
            let summary = format!("{path} is in a directory that the loader does not read");
            let mut finding = self.findings.add(severity, PackageFault::IcdFileNotRead, summary);
            finding.fix(&format!("Install it in {}", self.directories[0]));
        }
    }

    /// Whether one of the drivers so far, or of `others`, is meant to be this library.
    fn is_named(&self, library: &str, others: &[String]) -> bool {
        let runtime = Runtime::of_library(library);
        let mut names = self.drivers.iter().map(|driver| &driver.name).chain(others);
        if names.clone().any(|name| stem(name) == stem(library)) {
            return true;
        }
        // The name of an `.icd` file tells what it is for only if its content does not.
        let names_a_runtime = |file: &String| {
            let mut drivers = self.drivers.iter().filter(|it| it.icd_file.as_ref() == Some(file));
            drivers.any(|driver| Runtime::of_library(&driver.name).is_some())
        };
        let is_for_it =
            |file: &String| Runtime::of_icd_file(file) == runtime && !names_a_runtime(file);
        runtime.is_some()
            && (names.any(|name| Runtime::of_library(name) == runtime)
                || self.files_seen.iter().any(is_for_it))
    }

    fn is_unregistered(&self, path: &str, set_aside: &[String]) -> bool {
        // A simulator is not meant to be registered.
        let is_simulator = Runtime::of_library(path) == Some(Runtime::Oclgrind);
        if is_simulator || stem(path) == stem(LOADER) || self.is_named(path, set_aside) {
            return false;
        }
        let library = self.installation.reader.library_at(path);
        library.is_some_and(|library| library.exports(ENTRY_POINT.as_bytes(), None))
    }
}
