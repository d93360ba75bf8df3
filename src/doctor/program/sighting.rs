//! What was seen of one process that uses OpenCL, or tries to.

use crate::host::architecture::Architecture;
use crate::host::elf;
use crate::host::libraries::Libraries;
use crate::host::names::lossless;
use crate::host::process::{Process, Variables, is_c_library, is_linker};
use crate::host::sysroot::{file_name, open_regular, text};
use crate::knowledge::runtime::Runtime;
use crate::probe::follow::{Credentials, descriptor_path, file_identity};
use crate::probe::registry::LoaderRules;
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::time::Instant;

/// The dynamic linker reads these once, when the process starts.
const READ_AT_START: [&str; 2] = ["LD_", "GLIBC_TUNABLES"];
/// The parts of glibc that go only with their own `libc.so.6`.
const PARTS_OF_GLIBC: [&str; 6] =
    ["libm.so", "libdl.so", "libpthread.so", "librt.so", "libutil.so", "libresolv.so"];

/// One process, as it was when its loader looked for drivers.
#[derive(Default)]
pub struct Sighting {
    pub name: String,
    /// Only to tell whether two processes were given the same job. It is never shown or saved.
    pub command_line: Vec<u8>,
    /// When we saw it start, and when we were done with it.
    pub started: Option<Instant>,
    pub ended: Option<Instant>,
    pub architecture: Option<Architecture>,
    /// `None` if we may not read them.
    pub variables: Option<Variables>,
    /// Otherwise they are those that it started with.
    pub has_current_variables: bool,
    pub credentials: Option<Credentials>,
    /// Whoever chose its variables may have fewer rights than it has.
    pub may_be_setuid: bool,
    /// It runs as root, but with fewer rights than we have.
    pub is_confined_root: bool,
    pub limits: Vec<(String, u64)>,
    pub directory: Option<PathBuf>,
    pub control_groups: String,
    /// Its root directory and its mounts, held open, if they are not ours.
    pub sandbox: Option<[File; 2]>,
    /// The libraries that its dynamic linker opened, whether or not they then loaded.
    pub opened: Vec<PathBuf>,
    /// The files whose code it had in memory.
    pub mapped: Vec<PathBuf>,
    /// Where it looked for a loader and found none.
    pub sought: Vec<PathBuf>,
    /// The `.icd` files that it found.
    pub registrations: Vec<PathBuf>,
    /// The device nodes that it failed to open.
    pub failed_nodes: Vec<PathBuf>,
    /// Whether it looked for drivers. `None` if it was not traced.
    pub has_asked: Option<bool>,
    /// This and the fields below are set by `conclude`.
    pub loader: Option<KeptFile>,
    pub has_built_in_loader: bool,
    pub brought: Vec<BroughtLibrary>,
    pub drivers: Vec<String>,
}

/// How far a process got with OpenCL. Of several processes, those that got furthest are diagnosed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Milestone {
    Nothing,
    /// It has a loader, and was seen to ask it nothing.
    Opened,
    /// It found no proper loader, or we could not see what its loader did.
    Tried,
    /// Its loader looked for drivers.
    Asked,
}

/// A file that we hold open, since a bundle may delete what it has unpacked when it ends.
pub struct KeptFile {
    pub path: PathBuf,
    file: File,
}

/// A library that a process has in place of the system's one of that name.
pub struct BroughtLibrary {
    pub own: KeptFile,
    pub systems: PathBuf,
}

impl KeptFile {
    pub fn open(path: &Path, reached_by: &Path) -> Option<KeptFile> {
        let mut kept = KeptFile { path: path.into(), file: open_regular(reached_by).ok()? };
        // A path through a library's RPATH climbs with `..`, which is hard to read in a command.
        if path.components().any(|part| part == Component::ParentDir) && kept.is_in_place() {
            if let Some(Ok(directory)) = path.parent().map(Path::canonicalize) {
                kept.path = directory.join(path.file_name()?);
            }
        }
        Some(kept)
    }

    /// Whether its path still leads to it, from here.
    pub fn is_in_place(&self) -> bool {
        file_identity(&self.path) == file_identity(&descriptor_path(&self.file))
    }

    /// A path that leads to it now.
    pub fn current_path(&self) -> PathBuf {
        if self.is_in_place() { self.path.clone() } else { descriptor_path(&self.file) }
    }
}

/// Whether it is `libOpenCL.so`, a copy with a hash in its name as in Python's wheels, or one of the
/// other names that programs try. Intel's `libopencl-clang` is none.
pub fn has_loaders_name(path: &Path) -> bool {
    let name = file_name(path);
    let small = name.to_ascii_lowercase();
    small.trim_start_matches("lib").starts_with("opencl.so")
        || name.starts_with("libOpenCL") && name.contains(".so")
        || ["OpenCL", "libOpenCL", "OpenCL.dll", "libOpenCL.dylib"].contains(&name)
}

fn is_library(path: &Path) -> bool {
    file_name(path).contains(".so")
}

fn push_new(paths: &mut Vec<PathBuf>, path: PathBuf) {
    if !paths.contains(&path) {
        paths.push(path);
    }
}

impl Sighting {
    /// Reads all that a process has now. `current` is its list of variables, if that can be read.
    pub fn look_at(&mut self, process: &Process, current: Option<&Variables>) {
        self.name = process.name();
        self.architecture = Architecture::of_file(&process.path("exe"));
        self.command_line = std::fs::read(process.path("cmdline")).unwrap_or_default();
        self.credentials = process.credentials();
        self.limits = process.limits();
        self.directory = process.path("cwd").read_link().ok();
        self.control_groups = text(process.path("cgroup"));
        if process.has_own_files() {
            let [root, mounts] = ["root", "ns/mnt"].map(|name| File::open(process.path(name)).ok());
            self.sandbox = root.zip(mounts).map(Into::into);
        }
        self.variables = process.first_variables();
        self.has_current_variables = current.is_some();
        if let (Some(variables), Some(current)) = (&mut self.variables, current) {
            let is_read_at_start =
                |name: &str| READ_AT_START.iter().any(|start| name.starts_with(start));
            variables.retain(|name, _| is_read_at_start(name));
            for (name, value) in current.iter().filter(|(name, _)| !is_read_at_start(name)) {
                variables.insert(name.clone(), value.clone());
            }
        }
        if let Some(variables) = &mut self.variables {
            variables.extend(process.lists_cut_by_loader());
        }
        self.note_mappings(process);
        // A bundle may have the dynamic linker run its program.
        if is_linker(self.name.as_ref()) {
            if let Some(program) = self.mapped.iter().find(|file| !is_library(file)) {
                self.name = file_name(program).into();
            }
        }
        // These come last, so that they hold for the variables and libraries that were read.
        self.may_be_setuid = process.may_be_setuid();
        let is_root = self.credentials.as_ref().is_some_and(|who| who.user == 0);
        self.is_confined_root = is_root && process.is_more_confined_than_us();
    }

    /// Whether an earlier process is of no more interest: it had the same view, or this one is a new
    /// attempt at its command.
    pub fn stands_for(&self, earlier: &Sighting) -> bool {
        let is_retry = self.command_line == earlier.command_line && earlier.ended < self.started;
        let is_alike = self.variables == earlier.variables && self.drivers == earlier.drivers;
        self.name == earlier.name && (is_retry || is_alike)
    }

    pub fn note_mappings(&mut self, process: &Process) {
        for mapping in process.mappings().into_iter().filter(|mapping| mapping.is_code) {
            push_new(&mut self.mapped, mapping.file);
        }
    }

    pub fn note_opened(&mut self, library: PathBuf) {
        push_new(&mut self.opened, library);
    }

    pub fn note_sought(&mut self, loader: PathBuf) {
        push_new(&mut self.sought, loader);
    }

    pub fn note_registration(&mut self, file: PathBuf) {
        push_new(&mut self.registrations, file);
    }

    /// The last call counts, since a driver may miss a node and then create it.
    pub fn note_node(&mut self, node: &Path, is_refused: bool) {
        self.failed_nodes.retain(|failed| failed != node);
        if is_refused {
            self.failed_nodes.push(node.into());
        }
    }

    /// A file of the process, by a path that leads to it from here.
    pub fn reach(&self, file: &Path) -> PathBuf {
        match &self.sandbox {
            Some([root, _]) => descriptor_path(root).join(file.strip_prefix("/").unwrap_or(file)),
            None => file.into(),
        }
    }

    fn keep(&self, file: &Path) -> Option<KeptFile> {
        KeptFile::open(file, &self.reach(file))
    }

    fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        self.opened.iter().chain(&self.mapped)
    }

    /// The dynamic linker passes over a library of another architecture.
    fn is_foreign(&self, library: &Path) -> bool {
        let architecture = Architecture::of_file(&self.reach(library));
        architecture.is_some() && self.architecture.is_some() && architecture != self.architecture
    }

    fn exports(&self, library: &Path, symbol: &str) -> bool {
        elf::exports(&self.reach(library), symbol)
    }

    /// A registration or a driver that it used, and that has been deleted since.
    pub fn deleted_file(&self) -> Option<&Path> {
        let drivers = self.drivers.iter().map(Path::new);
        let mut files = self.registrations.iter().map(PathBuf::as_path).chain(drivers);
        files.find(|file| !self.reach(file).exists())
    }

    /// Works out which of its libraries are its loader, its drivers, and its own copies of the
    /// system's. Call it while the process's files are still there.
    pub fn conclude(&mut self, system: &Libraries) {
        self.loader = self.find_loader().and_then(|loader| self.keep(&loader));
        let mut programs = self.mapped.iter().filter(|file| !is_library(file));
        self.has_built_in_loader = self.loader.is_none()
            && self.has_asked == Some(true)
            && programs.any(|program| LoaderRules::of(&self.reach(program)).is_some());
        self.drivers.clear();
        self.brought.clear();
        for library in self.mapped.iter().filter(|file| is_library(file) && !has_loaders_name(file))
        {
            let is_loader = self.loader.as_ref().is_some_and(|loader| loader.path == *library);
            if !is_loader && self.exports(library, "clGetExtensionFunctionAddress") {
                self.drivers.push(lossless(library));
            }
        }
        let libraries: Vec<_> = self.libraries().cloned().collect();
        for library in libraries {
            let Some(systems) = self.shadowed_by(&library, system) else { continue };
            if self.brought.iter().all(|known| known.systems != systems) {
                let own = self.keep(&library);
                self.brought.extend(own.map(|own| BroughtLibrary { own, systems }));
            }
        }
    }

    /// A loader is known by its name, and a renamed one by what it exports. A program that has
    /// neither may have taken a driver for one.
    fn find_loader(&self) -> Option<PathBuf> {
        let native: Vec<_> = self.libraries().filter(|library| !self.is_foreign(library)).collect();
        let is_opencl = |library: &Path| self.exports(library, "clGetPlatformIDs");
        let is_driver = |library: &Path| {
            Runtime::of_library(&lossless(library)).is_some()
                && self.exports(library, "clGetExtensionFunctionAddress")
        };
        let tests: [&dyn Fn(&Path) -> bool; 4] = [
            &|library| has_loaders_name(library) && is_opencl(library),
            &|library| {
                is_library(library)
                    && is_opencl(library)
                    && !(self.has_asked == Some(true) && is_driver(library))
            },
            &has_loaders_name,
            &|library| self.has_asked != Some(true) && is_driver(library),
        ];
        tests.iter().find_map(|test| native.iter().find(|library| test(library))).map(Into::into)
    }

    /// The system's library that a driver would get if the process did not have this one.
    fn shadowed_by(&self, library: &Path, system: &Libraries) -> Option<PathBuf> {
        let mut name = file_name(library);
        let is_of_glibc = is_c_library(library)
            || is_linker(library)
            || PARTS_OF_GLIBC.iter().any(|part| name.starts_with(part));
        let is_driver = self.drivers.contains(&lossless(library))
            || Runtime::of_library(&lossless(library)).is_some();
        if is_of_glibc || is_driver || has_loaders_name(library) {
            return None;
        }
        // `libstdc++.so.6.0.19` is asked for as `libstdc++.so.6`.
        while name.contains(".so") {
            let mut copies = system.on_search_path(name).into_iter();
            if let Some(systems) = copies.find(|copy| !self.is_foreign(copy)) {
                let is_same = file_identity(&systems) == file_identity(&self.reach(library));
                return if is_same || self.is_foreign(library) { None } else { Some(systems) };
            }
            name = name.rsplit_once('.').filter(|(shorter, _)| shorter.contains(".so."))?.0;
        }
        None
    }

    pub fn milestone(&self) -> Milestone {
        let has_opencl =
            |loader: &KeptFile| elf::exports(&loader.current_path(), "clGetPlatformIDs");
        if self.has_asked == Some(true) && (self.loader.is_some() || !self.drivers.is_empty()) {
            return Milestone::Asked;
        }
        match &self.loader {
            Some(loader) if has_opencl(loader) && self.has_asked == Some(false) => {
                Milestone::Opened
            }
            Some(_) => Milestone::Tried,
            None if self.has_built_in_loader || !self.sought.is_empty() => Milestone::Tried,
            None => Milestone::Nothing,
        }
    }

    /// The loaders that it looked for: a name if the dynamic linker searched for it, or else a path.
    pub fn sought_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for path in &self.sought {
            let name = file_name(path);
            // Every search ends in such a pair of directories.
            let was_tried =
                |directory: &str| self.sought.contains(&Path::new(directory).join(name));
            let is_searched = [["/lib", "/usr/lib"], ["/lib64", "/usr/lib64"]]
                .iter()
                .any(|pair| pair.iter().all(|directory| was_tried(directory)));
            let name = if is_searched { name.into() } else { lossless(path) };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}
