//! What a runtime opens after it has been loaded, which no linker checks.
//!
//! `knowledge/runtimes.toml` says what to look for. The exact names and places come from the strings
//! in the driver, since each build has its own.

use super::data_files::{defect_of, included_headers};
use super::dependencies;
use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use super::registration::IN_EVERY_PROGRAM;
use crate::finding::Severity;
use crate::host::elf::SharedLibrary;
use crate::host::linker::Linker;
use crate::host::overlay::{OverlayFile, directory_of};
use crate::knowledge::libraries::{RuntimeNeed, file_name, is_optional, needs_of, stem};
use crate::knowledge::runtime::Runtime;

/// No driver has more names for one thing, nor more modules or headers.
const MOST_NAMES: usize = 8;
const MOST_FILES: usize = 64;
/// The bytes in a vector register, through which compilers copy short strings.
const COPIED_BLOCK: usize = 16;

struct LateCheck<'a, 'b> {
    installation: &'a Installation,
    linker: &'a mut Linker<'b>,
    findings: &'a mut Findings,
    /// The runtime's own library, among those that are loaded.
    driver: usize,
    /// Its strings, one a line.
    strings: &'a str,
}

pub fn check(
    installation: &Installation,
    linker: &mut Linker,
    driver: usize,
    runtime: Option<Runtime>,
    strings: &str,
    findings: &mut Findings,
) {
    let needs = runtime.map(needs_of).unwrap_or_default();
    // A runtime's first row has its compiler. A driver that does not name that is not as we know it.
    let is_named = |start: &&str| {
        strings.contains(start)
            || linker.loaded.iter().any(|library| library.name.starts_with(start))
    };
    let is_familiar =
        |need: &&RuntimeNeed| need.libraries.is_empty() || need.libraries.iter().any(is_named);
    if !needs.first().is_some_and(is_familiar) {
        let summary =
            format!("We do not know what {} opens later", file_name(&linker.loaded[driver].name));
        let mut finding = findings.add(Severity::Note, PackageFault::NotChecked, summary);
        finding.fix("Run `clinfo selftest` with it on its device");
    }
    let mut check = LateCheck { installation, linker, findings, driver, strings };
    // A library that the driver opens may open others, so the list grows.
    let mut index = 0;
    while let Some(library) = check.linker.loaded.get(index) {
        if index == driver {
            check.open_libraries(driver, strings, &needs);
        } else if needs.iter().any(|need| need.has_library(&library.name)) {
            check.open_libraries(index, &library.elf.constant_strings(&library.file), &needs);
        }
        index += 1;
    }
    for need in needs {
        check.find_files(need);
    }
}

/// The names of libraries that start so, among some strings. Any one of them will do.
fn library_names<'a>(strings: &'a str, start: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (offset, _) in strings.match_indices(start).take(MOST_FILES) {
        let line_start = strings[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let line = strings[line_start..].lines().next().unwrap_or_default();
        // The linker stores a string as the end of another, if it can.
        let name = if line.starts_with('/') { line } else { &line[offset - line_start..] };
        let is_version = |text: &str| text.chars().all(|c| c == '.' || c.is_ascii_alphanumeric());
        let is_library = name.rsplit_once(".so").is_some_and(|(_, version)| is_version(version));
        if is_library && !name.contains([' ', '%']) && !names.contains(&name) {
            names.push(name);
        }
    }
    // A longer name is that of a variant for some devices.
    let is_plain = |name: &&str| stem(name) == start.trim_end_matches('.');
    if names.iter().any(is_plain) {
        names.retain(is_plain);
    }
    names.truncate(MOST_NAMES);
    names
}

impl LateCheck<'_, '_> {
    fn open_libraries(&mut self, opener: usize, strings: &str, needs: &[&RuntimeNeed]) {
        for need in needs {
            for start in &need.libraries {
                let own = &self.linker.loaded[opener];
                let is_it = |name: &String| file_name(name).starts_with(start);
                if is_it(&own.name) || own.elf.needed.iter().any(is_it) {
                    continue;
                }
                let names = library_names(strings, start);
                let usable = names.iter().find(|name| self.linker.find(name, Some(opener)).is_ok());
                let Some(name) = usable.or(names.first()) else { continue };
                let opened = self.open(name, opener, need);
                if let (Some(opened), Some(symbol)) = (opened, need.symbol) {
                    self.check_symbol(opener, opened, symbol);
                }
            }
        }
    }

    fn open(&mut self, name: &str, opener: usize, need: &RuntimeNeed) -> Option<usize> {
        let count_before = self.linker.loaded.len();
        let (opened, failures) = self.linker.open(name, Some(opener), &IN_EVERY_PROGRAM);
        let (installation, linker) = (self.installation, &*self.linker);
        for failure in &failures {
            if is_optional(name) {
                let summary = format!("{name} would not load, and the runtime goes on without it");
                let mut finding =
                    self.findings.add(Severity::Note, PackageFault::OptionalPartUnusable, summary);
                finding.evidence(&dependencies::describe(linker, failure));
            } else if opened.is_none() {
                let opening = format!(
                    "{} opens {name} {}",
                    file_name(&linker.loaded[opener].name),
                    need.when
                );
                dependencies::report_as(&opening, installation, linker, failure, self.findings);
            } else {
                dependencies::report(installation, linker, failure, self.findings);
            }
        }
        if is_optional(name) && !failures.is_empty() {
            self.linker.loaded.truncate(count_before);
            return None;
        }
        opened
    }

    fn check_symbol(&mut self, opener: usize, opened: usize, symbol: &str) {
        let loaded = &self.linker.loaded;
        let mut scope = self.linker.scope(opened).into_iter();
        if !scope.any(|it| loaded[it].elf.exports(symbol.as_bytes(), None)) {
            let (opener, path) = (file_name(&loaded[opener].name), &loaded[opened].file.path);
            let summary = format!("{opener} looks up {symbol} in {path}, which does not have it");
            let mut finding = self.findings.error(PackageFault::LibraryDoesNotLoad, summary);
            finding.fix("Depend on the version that the driver was built for");
        }
    }

    fn with_processor(&self, pattern: &str) -> String {
        let triplet = self.linker.architecture.triplets()[0];
        let processor = triplet.split('-').next().unwrap_or_default();
        pattern.replace("$CPU", &processor.replace("i386", "i?86"))
    }

    /// The absolute path that one of the driver's strings is, or ends in.
    fn path_in<'s>(&self, line: &'s str) -> Option<&'s str> {
        if line.starts_with('/') && !line.contains(' ') {
            return Some(line);
        }
        // A compiler stores a string that it copies in blocks, and no zero need follow a block. So
        // the path may seem to be the end of a longer string.
        let starts = (COPIED_BLOCK..line.len()).step_by(COPIED_BLOCK).take(MOST_NAMES);
        let mut endings = starts.filter_map(|start| line.get(start..));
        endings.find(|path| path.starts_with('/') && self.installation.files().has(path))
    }

    /// The directories that some patterns stand for. `runtimes.toml` describes the patterns.
    fn directories(&self, patterns: &[&str]) -> Vec<String> {
        let mut directories = Vec::new();
        for pattern in patterns {
            let pattern = self.with_processor(pattern);
            if let Some((ending, rest)) =
                pattern.strip_prefix('{').and_then(|it| it.split_once('}'))
            {
                let lines = self.strings.lines().filter(|line| line.ends_with(ending));
                let paths = lines.filter_map(|line| self.path_in(line));
                let starts = paths.filter_map(|path| path.strip_suffix(ending)).take(MOST_NAMES);
                directories.extend(
                    starts.filter(|it| !it.is_empty()).map(|start| format!("{start}{rest}")),
                );
            } else if pattern.starts_with("$CLANG") {
                let mut loaded = self.linker.loaded.iter();
                let Some(clang) = loaded.find(|it| it.name.starts_with("libclang-cpp.so.")) else {
                    continue;
                };
                let major = clang.name.split('.').nth(2).unwrap_or_default();
                let pattern = pattern.replace("$MAJOR", major);
                directories.push(pattern.replace("$CLANG", directory_of(&clang.file.path)));
            } else {
                directories.push(
                    pattern.replace(
                        "$ORIGIN",
                        directory_of(&self.linker.loaded[self.driver].found_at),
                    ),
                );
            }
        }
        directories
    }

    /// The files that match a pattern, in the first directory that has any.
    fn matching(&self, directories: &[String], pattern: &str) -> Vec<String> {
        for directory in directories {
            for alternative in self.with_processor(pattern).split('|') {
                let found =
                    self.installation.files().matching(&format!("{directory}/{alternative}"));
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Vec::new()
    }

    fn applies(&self, need: &RuntimeNeed) -> bool {
        let has_string = |text: &&str| self.strings.contains(*text);
        let has_file = |pattern: &&str| {
            let mut loaded = self.linker.loaded.iter();
            loaded.any(|library| file_name(&library.name) == *pattern)
                || !self.matching(&self.directories(&need.directories), pattern).is_empty()
        };
        need.if_strings.iter().all(has_string)
            && !need.unless_strings.iter().any(has_string)
            && need.if_files.iter().all(has_file)
            && !need.unless_files.iter().any(has_file)
    }

    fn find_files(&mut self, need: &RuntimeNeed) {
        let mut directories = self.directories(&need.directories);
        if directories.is_empty() {
            directories = self.directories(&need.otherwise);
        }
        if directories.is_empty() || !self.applies(need) {
            return;
        }
        let mut patterns: Vec<_> =
            need.files.iter().chain(&need.patterns).map(|it| it.to_string()).collect();
        let mut done = 0;
        while done < patterns.len().min(MOST_FILES) {
            let pattern = patterns[done].clone();
            let found = self.matching(&directories, &pattern);
            if found.is_empty() {
                let name = self.with_processor(pattern.split('|').next().unwrap_or_default());
                self.report(
                    need,
                    &name,
                    &format!("There is no {name} in {}", directories.join(" or ")),
                );
            }
            for path in found.iter().take(4 * MOST_FILES) {
                if need.is_opened_as_library {
                    self.open(path, self.driver, need);
                    continue;
                }
                let Some(file) = self.usable_file(need, path) else { continue };
                if need.is_run {
                    self.check_program(file_name(path), file);
                    continue;
                }
                for header in included_headers(&file).into_iter().take(MOST_FILES) {
                    if !patterns.contains(&header) {
                        patterns.push(header);
                    }
                }
            }
            done += 1;
        }
    }

    /// A program that the runtime runs needs libraries of its own, in a process of its own.
    fn check_program(&mut self, name: &str, file: OverlayFile) {
        // A script or a static program names no libraries.
        let Ok(elf) = SharedLibrary::read_program(&file) else { return };
        let mut process = Linker::new(&self.installation.reader, elf.architecture);
        let driver = file_name(&self.linker.loaded[self.driver].name);
        for failure in process.start(name, file, elf) {
            let need = format!("{driver} runs {name}, which needs {}", failure.name);
            dependencies::report_as(&need, self.installation, &process, &failure, self.findings);
        }
    }

    fn usable_file(&mut self, need: &RuntimeNeed, path: &str) -> Option<OverlayFile> {
        let defect = match self.installation.files().find(path) {
            Err(error) => error.to_string(),
            Ok(file) => match defect_of(&file, need.is_run) {
                Some(defect) => defect,
                None => return Some(file),
            },
        };
        self.report(need, file_name(path), &format!("{path} {defect}"));
        None
    }

    fn report(&mut self, need: &RuntimeNeed, name: &str, evidence: &str) {
        let driver = file_name(&self.linker.loaded[self.driver].name);
        let summary =
            format!("{driver} needs {name} {}, and nothing usable provides that", need.when);
        let fault = PackageFault::DependencyNotFound;
        let mut finding = self.findings.add_about(need.part_of, Severity::Error, fault, summary);
        finding.evidence(evidence);
        finding.fix(&format!(
            "Ship it, or depend on the package that has it: it is part of {}",
            need.part_of
        ));
    }
}
