//! The loader, the drivers, and what each driver did on its own.

use super::OsError;
use super::listing::{Listing, PlatformFacts};
use crate::knowledge::ReleaseNumber;
use crate::knowledge::libraries::stem;
use crate::knowledge::runtime::Runtime;
use crate::model::report::Problem;
use std::fmt;

#[derive(Default)]
pub struct LoaderFacts {
    pub path: Option<String>,
    pub version: Option<String>,
    /// The newest OpenCL version whose entry points it has.
    pub opencl_version: Option<ReleaseNumber>,
    /// `None` unless it is a loader that reads `.icd` files.
    pub search: Option<Search>,
    /// Loaders on the search path that are not in use.
    pub hidden: Vec<String>,
    /// Loaders off the search path.
    pub elsewhere: Vec<String>,
    pub lacks_unversioned_name: bool,
    /// The `.lay` files that it reads.
    pub layer_files: Vec<String>,
    /// If no library in `OPENCL_DYLIB_PATH` opens, why each does not.
    pub chosen_errors: Vec<String>,
}

/// Where the loader looks for drivers.
#[derive(Default)]
pub struct Search {
    /// Otherwise it is the Khronos loader or one made from it.
    pub is_ocl_icd: bool,
    pub reads_filenames: bool,
    pub default_directory: String,
    pub directory_in_use: Option<String>,
    /// Why that directory cannot be listed.
    pub directory_error: Option<OsError>,
    /// What `OCL_ICD_VENDORS` names, if it counts as set.
    pub vendors: Option<Named>,
}

pub enum Named {
    Directory,
    /// With the library that it is, or that it names.
    File(String),
    /// A list, with its first part that exists.
    List(Option<String>),
    Nothing,
    Empty,
}

/// What names a library.
#[derive(Clone, PartialEq)]
pub enum DriverSource {
    File(String),
    Variable(String),
    /// Something that only one system has, such as a registry value, in words.
    Other(String),
}

/// Why the loader gets no name from a file.
#[derive(Clone, PartialEq)]
pub enum SkippedFile {
    /// The file is there, and this user may not read it. With the system's message.
    Forbidden(String),
    /// With the system's message for any other error.
    Unreadable(String),
    Empty,
    /// Such as `.ICD`.
    Misnamed,
}

/// A driver that is registered where the loader looks.
pub struct RegisteredDriver {
    pub source: DriverSource,
    /// The library as the loader gets it, stray bytes included.
    pub name: String,
    pub skipped: Option<SkippedFile>,
    pub trial: DriverTrial,
    /// Its places among the listing's platforms.
    pub platforms: Vec<usize>,
    /// The other drivers beside which it loses devices.
    pub rivals: Vec<usize>,
}

/// A driver that the loader never hears of.
pub struct Stray {
    /// `None` if nothing names it.
    pub source: Option<DriverSource>,
    /// A directory that it needs on the library path, and was tried with.
    pub needs_on_path: Option<String>,
    pub trial: DriverTrial,
}

/// What a library does on its own.
#[derive(Default)]
pub struct DriverTrial {
    /// The name without stray bytes.
    pub library: String,
    /// The file that it leads to, with links resolved.
    pub file: Option<String>,
    /// The other names by which a worker knew it, or the libraries that hold its platforms.
    pub aliases: Vec<String>,
    pub opened: Opened,
    pub alone: Listing,
    /// Set only for a driver that was under suspicion.
    pub watch: Option<Watch>,
}

/// What came of opening a library without a loader.
#[derive(Default)]
pub struct Opened {
    /// Why it does not load at all.
    pub failure: Option<FailedLoad>,
    /// Why it does not load with every symbol resolved at once, as the Khronos loader needs.
    pub eager_error: Option<String>,
    /// `None` if it lacks the entry points of a driver, or ended the worker.
    pub platform_count: Option<usize>,
    /// It exports `clIcdGetPlatformIDsKHR`, but does not give its address when asked.
    pub only_exports_entry: bool,
    pub lacks_icd_extension: bool,
    pub lacks_suffix: bool,
    pub has_incomplete_icd2: bool,
}

#[derive(Clone, Default)]
pub struct FailedLoad {
    pub library: String,
    /// The dynamic linker's words.
    pub error: String,
    /// The library or dependency that was not found.
    pub missing: Option<String>,
    /// A file that may be the missing one.
    pub nearby: Option<String>,
}

/// What a driver did, with its logging switched on.
#[derive(Default)]
pub struct Watch {
    pub output: Vec<String>,
    /// What the Khronos loader said of it.
    pub loader_output: Vec<String>,
    pub failed_loads: Vec<FailedLoad>,
    /// The libraries in its process, with links resolved.
    pub loaded: Vec<String>,
    /// Those of them that `/etc/ld.so.preload` names.
    pub preloaded: Vec<String>,
    /// The library in which it crashed, if that is one that it brought and not its own.
    pub crashed_in: Option<String>,
    /// The system calls that failed and may matter.
    pub failed_calls: Vec<Failed>,
    /// The programs that it started, and that ended with an error.
    pub failed_programs: Vec<FailedProgram>,
    /// The files that it read, and that are empty, cut short or of another kind.
    pub damaged_files: Vec<String>,
    /// The libraries that it opened under the name of another release, each with its SONAME.
    pub misnamed_libraries: Vec<(String, String)>,
    /// The files that it read or ran and that differ from their package's, each with that package.
    pub altered_files: Vec<(String, String)>,
    pub opened_nodes: Vec<String>,
    /// Otherwise the system did not let us see its system calls.
    pub is_traced: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct FailedProgram {
    pub path: String,
    /// As in a shell: 128 plus its number for a signal.
    pub status: u32,
}

#[derive(Clone, PartialEq)]
pub struct Failed {
    /// `open`, `create`, `stat`, `write` or `ioctl` of a file, `mmap` of memory, `execute` of
    /// either, `clone` of a thread or a process, `find`, `start` or `interpret` of a program, or
    /// `enter` of a directory.
    pub call: String,
    pub path: String,
    pub error: OsError,
}

impl fmt::Display for DriverSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (DriverSource::File(text) | DriverSource::Variable(text) | DriverSource::Other(text)) =
            self;
        text.fmt(f)
    }
}

impl DriverTrial {
    pub fn runtime(&self) -> Option<Runtime> {
        self.file.iter().chain([&self.library]).find_map(|name| Runtime::of_library(name))
    }

    pub fn device_count(&self) -> usize {
        self.alone.devices().count()
    }

    pub fn file_name(&self) -> &str {
        self.library.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// A platform may live in a library that the registered one loads.
    pub fn serves(&self, platform: &PlatformFacts) -> bool {
        let own = &self.alone.platforms;
        match (&platform.library, &self.file) {
            (Some(library), None) if own.is_empty() => stem(library) == stem(&self.library),
            (found @ Some(_), file) => found == file || own.iter().any(|it| it.library == *found),
            (None, _) => own.iter().any(|it| it.name == platform.name),
        }
    }
}

impl RegisteredDriver {
    pub fn runtime(&self) -> Option<Runtime> {
        self.trial.runtime().or_else(|| Runtime::of_icd_file(&self.source.to_string()))
    }

    /// A problem names a library as it was registered, or as the worker found it.
    pub fn is_blamed_in(&self, problem: &Problem) -> bool {
        problem.drivers.iter().any(|name| *name == self.name || self.trial.aliases.contains(name))
    }
}
