//! Works out what `dlopen` would load, and why it would fail, without running anything.
//!
//! The rules are those of glibc's `elf/dl-load.c` and `elf/dl-version.c`, and of musl's
//! `ldso/dynlink.c`. The program is taken to have no RPATH and no `LD_LIBRARY_PATH`.

use super::architecture::Architecture;
use super::elf::SharedLibrary;
use super::library_reader::LibraryReader;
use super::overlay::{OverlayFile, PathError, directory_of};
use super::processor::Processor;
use super::search_path::{LinkerCache, SearchPath};
use std::rc::Rc;

/// No real driver comes near these, and they bound the work on a damaged one.
const MOST_LIBRARIES: usize = 500;
const MOST_FAILURES: usize = 50;
const MOST_DIRECTORIES: usize = 128;

/// musl is one library, which answers to these names too.
const PARTS_OF_MUSL: [&str; 7] =
    ["libc.", "libpthread.", "librt.", "libm.", "libdl.", "libutil.", "libxnet."];

/// A library in a simulated process.
pub struct Loaded {
    /// The name that was asked for.
    pub name: String,
    /// Where the search found it. `$ORIGIN` is the directory of this path, not of the real one.
    pub found_at: String,
    pub file: OverlayFile,
    pub elf: Rc<SharedLibrary>,
    /// The library that first needed or opened it.
    pub parent: Option<usize>,
    /// The libraries that it needs, by the names under which it needs them.
    needs: Vec<(String, usize)>,
}

/// Why the dynamic linker does not take a file.
#[derive(Clone)]
pub enum Unloadable {
    Path(PathError),
    /// With the file or directory that only its owner may use.
    Closed(String),
    OtherArchitecture(Architecture),
    /// With words that go on from the file's name.
    Invalid(String),
    /// It lies in a directory of `ld.so.conf`, and the cache does not have it under this name.
    NotCached,
}

/// One reason for which `dlopen` fails.
pub struct LoadFailure {
    /// The library that needs or opens what is named.
    pub needer: Option<usize>,
    pub name: String,
    pub reason: Lack,
}

/// What is missing.
pub enum Lack {
    /// With the files of that name that the search came upon.
    Library(Vec<(String, Unloadable)>),
    /// This library lacks these versions of symbols.
    Versions(usize, Vec<String>),
    /// Nothing defines these symbols.
    Symbols(Vec<String>),
}

/// The libraries of one simulated process.
pub struct Linker<'a> {
    pub reader: &'a LibraryReader,
    pub architecture: Architecture,
    pub processor: Processor,
    pub search_path: SearchPath,
    /// Searched for what the program itself opens, as the RPATH of conda's loader is.
    pub program_directories: Vec<String>,
    pub loaded: Vec<Loaded>,
    cache: Option<LinkerCache>,
    is_cache_final: bool,
}

impl<'a> Linker<'a> {
    pub fn new(reader: &'a LibraryReader, architecture: Architecture) -> Linker<'a> {
        let cache = LinkerCache::read(&reader.files, architecture);
        Linker {
            reader,
            architecture,
            processor: Processor::plain(architecture),
            search_path: SearchPath::read(&reader.files, architecture),
            program_directories: Vec::new(),
            loaded: Vec::new(),
            is_cache_final: cache.is_some() && LinkerCache::is_packaged(&reader.files),
            cache,
        }
    }

    /// As `dlopen` with `RTLD_NOW | RTLD_LOCAL`, but it goes on after a failure to find the others.
    /// `in_program` names the libraries that the program has, whose symbols every library sees.
    pub fn open(
        &mut self,
        name: &str,
        opener: Option<usize>,
        in_program: &[&str],
    ) -> (Option<usize>, Vec<LoadFailure>) {
        let (first_new, mut failures) = (self.loaded.len(), Vec::new());
        let opened = self.load_with_dependencies(name, opener, &mut failures);
        let new = first_new..self.loaded.len();
        self.check_versions(first_new, &mut failures);
        // A missing library or version would only be repeated by its symbols.
        let mut scope = opened.map(|index| self.scope(index)).unwrap_or_default();
        let is_whole =
            |&index: &usize| self.loaded[index].needs.len() == self.loaded[index].elf.needed.len();
        if failures.is_empty() && scope.iter().all(is_whole) {
            for name in in_program {
                let global = self.load_with_dependencies(name, None, &mut Vec::new());
                scope.extend(global.iter().flat_map(|&index| self.scope(index)));
            }
            failures.extend(new.clone().filter_map(|index| self.missing_symbols(index, &scope)));
            self.loaded.truncate(new.end);
        }
        failures.truncate(MOST_FAILURES);
        (opened, failures)
    }

    /// The libraries and versions that a program lacks, so that it does not start. The linker must
    /// be a new one.
    pub fn start(&mut self, name: &str, file: OverlayFile, elf: SharedLibrary) -> Vec<LoadFailure> {
        // A program's `$ORIGIN` is the directory of its real path.
        let (name, found_at, elf) = (name.into(), file.path.clone(), Rc::new(elf));
        self.loaded.push(Loaded { name, found_at, file, elf, parent: None, needs: Vec::new() });
        let mut failures = Vec::new();
        self.load_dependencies(0, &mut failures);
        self.check_versions(0, &mut failures);
        failures.truncate(MOST_FAILURES);
        failures
    }

    /// The paths at which a program's `dlopen` looks for a library, in order.
    pub fn paths_tried(&self, name: &str) -> Vec<String> {
        self.candidates(name, None).into_iter().map(|(path, _)| path).collect()
    }

    /// A library and all that it needs, in the order in which symbols are looked up.
    pub fn scope(&self, library: usize) -> Vec<usize> {
        let (mut scope, mut done) = (vec![library], 0);
        while let Some(&index) = scope.get(done) {
            for (_, needed) in &self.loaded[index].needs {
                if !scope.contains(needed) {
                    scope.push(*needed);
                }
            }
            done += 1;
        }
        scope
    }

    /// A library, the one that brought it in, and so on.
    pub fn ancestry(&self, library: Option<usize>) -> impl Iterator<Item = &Loaded> {
        let indices = std::iter::successors(library, |&index| self.loaded[index].parent);
        indices.map(|index| &self.loaded[index])
    }

    fn load_with_dependencies(
        &mut self,
        name: &str,
        opener: Option<usize>,
        failures: &mut Vec<LoadFailure>,
    ) -> Option<usize> {
        let first_new = self.loaded.len();
        let opened = self.load(name, opener, failures);
        self.load_dependencies(first_new, failures);
        opened
    }

    /// Loads what the libraries from `next` on need, breadth first.
    fn load_dependencies(&mut self, mut next: usize, failures: &mut Vec<LoadFailure>) {
        while next < self.loaded.len() {
            for name in &self.loaded[next].elf.clone().needed {
                if failures.len() >= MOST_FAILURES {
                    break;
                }
                if let Some(index) = self.load(name, Some(next), failures) {
                    self.loaded[next].needs.push((name.clone(), index));
                }
            }
            next += 1;
        }
    }

    fn load(
        &mut self,
        name: &str,
        needer: Option<usize>,
        failures: &mut Vec<LoadFailure>,
    ) -> Option<usize> {
        // Only glibc knows a loaded library by its SONAME.
        let is_glibc = self.search_path.musl.is_none();
        let is_named =
            |it: &Loaded| it.name == name || is_glibc && it.elf.soname.as_deref() == Some(name);
        if let Some(index) = self.loaded.iter().position(is_named) {
            return Some(index);
        }
        let refused = match self.find(name, needer) {
            Ok(found) => {
                let same = self.loaded.iter().position(|it| it.file.path == found.file.path);
                if same.is_some() {
                    return same;
                } else if self.loaded.len() < MOST_LIBRARIES {
                    self.loaded.push(found);
                    return Some(self.loaded.len() - 1);
                }
                let error =
                    format!("was not read: it comes after {MOST_LIBRARIES} other libraries");
                vec![(found.found_at, Unloadable::Invalid(error))]
            }
            Err(refused) => refused,
        };
        failures.push(LoadFailure { needer, name: name.into(), reason: Lack::Library(refused) });
        None
    }

    /// The file that the search ends on, or else the files of that name that it came upon.
    pub fn find(
        &self,
        name: &str,
        needer: Option<usize>,
    ) -> Result<Loaded, Vec<(String, Unloadable)>> {
        let mut refused = Vec::new();
        for (path, is_by_ldconfig) in self.candidates(name, needer) {
            let reason = match self.check(&path) {
                Ok((_, elf)) if is_by_ldconfig && !self.would_be_cached(name, &elf) => {
                    Unloadable::NotCached
                }
                Ok((file, elf)) => {
                    let (name, needs) = (name.into(), Vec::new());
                    return Ok(Loaded { name, found_at: path, file, elf, parent: needer, needs });
                }
                Err(Unloadable::Path(PathError::Absent)) => continue,
                Err(reason) => reason,
            };
            let ends_search = match reason {
                Unloadable::Invalid(_) => !is_by_ldconfig,
                Unloadable::OtherArchitecture(_) => self.search_path.musl.is_some(),
                _ => false,
            };
            refused.push((path, reason));
            if ends_search {
                break;
            }
        }
        Err(refused)
    }

    fn check(&self, path: &str) -> Result<(OverlayFile, Rc<SharedLibrary>), Unloadable> {
        let file = self.reader.files.find(path).map_err(Unloadable::Path)?;
        if let Some(closed) = &file.closed {
            return Err(Unloadable::Closed(closed.clone()));
        }
        let elf = self.reader.library(&file).map_err(Unloadable::Invalid)?;
        if elf.architecture != self.architecture {
            return Err(Unloadable::OtherArchitecture(elf.architecture));
        }
        Ok((file, elf))
    }

    /// `ldconfig` lists a library under its SONAME, and under the link to it that ends in `.so`.
    fn would_be_cached(&self, name: &str, elf: &SharedLibrary) -> bool {
        let soname = elf.soname.as_deref().unwrap_or(name);
        let is_listed = soname == name || name.ends_with(".so") && soname.starts_with(name);
        let is_library_name =
            (name.starts_with("lib") || name.starts_with("ld")) && name.contains(".so");
        is_listed && is_library_name && !self.is_cache_final
    }

    /// The paths to try, in order, each with whether it takes a run of `ldconfig` to get there.
    fn candidates(&self, name: &str, needer: Option<usize>) -> Vec<(String, bool)> {
        let needing = needer.map(|index| &self.loaded[index]);
        if name.contains('/') {
            let origin = needing.map_or("", |library| directory_of(&library.found_at));
            return self.expand(name, origin).into_iter().map(|path| (path, false)).collect();
        }
        if let Some(musl) = &self.search_path.musl {
            if PARTS_OF_MUSL.iter().any(|start| name.starts_with(start)) {
                return vec![(musl.clone(), false)];
            }
        }
        let mut directories = self.own_directories(needer);
        let is_linker = name.starts_with("ld-") || name.starts_with("ld64.");
        if is_linker {
            // The dynamic linker is in every process. Nix has it only beside the C library.
            directories.extend(needing.map(|library| directory_of(&library.found_at).into()));
        }
        let in_directory = |directory: &String| format!("{directory}/{name}");
        let mut paths = Vec::new();
        for directory in directories {
            let mut group = self.processor.preferred(std::slice::from_ref(&directory));
            group.push(directory);
            paths.extend(group.iter().map(|it| (in_directory(it), false)));
        }
        // The cache prefers a better build in any directory to a plain one in an earlier directory.
        let SearchPath { configured, defaults, .. } = &self.search_path;
        for (directories, is_by_ldconfig) in [(configured, true), (defaults, false)] {
            let preferred = self.processor.preferred(directories);
            paths.extend(preferred.iter().map(|it| (in_directory(it), is_by_ldconfig)));
        }
        let cached = self.cache.as_ref().map(|cache| cache.files(name)).unwrap_or_default();
        let cached = cached.into_iter().map(|path| (path, false));
        let configured = configured.iter().map(|it| (in_directory(it), true));
        let defaults: Vec<_> = defaults.iter().map(in_directory).collect();
        let mut shared: Vec<_> = configured.chain(cached).collect();
        shared.extend(defaults.iter().map(|path| (path.clone(), false)));
        if needing.is_some_and(|library| library.elf.skips_default_directories) {
            shared.retain(|(path, _)| !defaults.contains(path));
        }
        paths.extend(shared);
        paths
    }

    /// The directories of RPATH and RUNPATH that count for what a library needs.
    pub fn own_directories(&self, needer: Option<usize>) -> Vec<String> {
        let Some(index) = needer else { return self.program_directories.clone() };
        let is_glibc = self.search_path.musl.is_none();
        let has_runpath = self.loaded[index].elf.runpath.is_some();
        let mut directories = Vec::new();
        // glibc takes a RUNPATH only from the library itself, and then ignores every RPATH. musl
        // treats both as glibc does an RPATH.
        let generations = if is_glibc && has_runpath { 1 } else { usize::MAX };
        for library in self.ancestry(needer).take(generations) {
            let list = match &library.elf.runpath {
                Some(runpath) if has_runpath || !is_glibc => runpath,
                _ => library.elf.rpath.as_deref().unwrap_or_default(),
            };
            let origin = directory_of(&library.found_at);
            let expanded = list.split(':').filter_map(|entry| self.expand(entry, origin));
            directories.extend(expanded.take(MOST_DIRECTORIES - directories.len()));
        }
        directories
    }

    /// Replaces `$ORIGIN`, `$LIB` and `$PLATFORM`. `None` for a path that depends on the working
    /// directory.
    pub fn expand(&self, path: &str, origin: &str) -> Option<String> {
        let mut path = path.replace("${ORIGIN}", "$ORIGIN");
        if self.search_path.musl.is_none() {
            let (lib, platform) = (&self.search_path.lib, self.processor.platform);
            path = path.replace("${LIB}", lib).replace("$LIB", lib);
            path = path.replace("${PLATFORM}", platform).replace("$PLATFORM", platform);
        }
        // Only at the start is it of use, and there it cannot make the path grow without bound.
        if let Some(rest) = path.strip_prefix("$ORIGIN") {
            path = format!("{origin}{rest}");
        }
        if path.starts_with('/') { Some(path) } else { None }
    }

    /// Checks the libraries from `first` on. musl does not look at versions.
    fn check_versions(&self, first: usize, failures: &mut Vec<LoadFailure>) {
        if self.search_path.musl.is_none() {
            for index in first..self.loaded.len() {
                failures.extend(self.missing_versions(index));
            }
        }
    }

    fn missing_versions(&self, index: usize) -> Vec<LoadFailure> {
        let (library, mut failures) = (&self.loaded[index], Vec::new());
        for (name, provider) in &library.needs {
            let defined = &self.loaded[*provider].elf.defined_versions;
            let mut missing = Vec::new();
            for version in library.elf.needed_versions.iter().filter(|it| it.library == *name) {
                // A library without any versions only gets a warning.
                let is_checked = !version.is_weak && !defined.is_empty();
                if is_checked && !defined.iter().any(|it| it.name == version.name) {
                    missing.push(version.name.clone());
                }
            }
            if !missing.is_empty() {
                let reason = Lack::Versions(*provider, missing);
                failures.push(LoadFailure { needer: Some(index), name: name.clone(), reason });
            }
        }
        failures
    }

    fn missing_symbols(&self, index: usize, scope: &[usize]) -> Option<LoadFailure> {
        let (elf, mut missing) = (&self.loaded[index].elf, Vec::new());
        for symbol in elf.imports().iter().filter(|symbol| !symbol.is_weak) {
            let name = elf.name(symbol);
            let version = if self.search_path.musl.is_none() { elf.version(symbol) } else { None };
            if !scope.iter().any(|&other| self.loaded[other].elf.exports(name, version)) {
                let suffix = version.map(|version| format!("@{version}")).unwrap_or_default();
                missing.push(format!("{}{suffix}", String::from_utf8_lossy(name)));
            }
            if missing.len() == MOST_FAILURES {
                break;
            }
        }
        let name = missing.first()?.clone();
        Some(LoadFailure { needer: Some(index), name, reason: Lack::Symbols(missing) })
    }
}
