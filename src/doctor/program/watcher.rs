//! Picks out, among the processes of a traced program, those that use OpenCL.

use super::pace::{OpenclUse, Pace};
use super::sighting::{Milestone, Sighting, has_loaders_name};
use crate::doctor::evidence::observed::is_gpu_node;
use crate::host::libraries::Libraries;
use crate::host::names::lossless;
use crate::host::process::{LiveEnvironment, Process, Variables, is_linker};
use crate::host::sysroot::file_name;
use crate::knowledge::runtime::Runtime;
use crate::probe::follow::{Follower, PathCall, Tracing};
use crate::probe::watch::error_name;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Each is diagnosed, which takes time, and holds files open until then.
const MOST_SIGHTINGS: usize = 4;
/// These tell a loader where its drivers are.
const DRIVER_VARIABLES: [&str; 3] = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"];

/// Collects sightings while a program runs.
pub struct Watcher<'a> {
    system: &'a Libraries,
    running: Vec<Watched>,
    /// The processes that got furthest with OpenCL, without repeats, the latest last.
    best: Vec<Sighting>,
    best_milestone: Milestone,
}

/// One process, from its start or its last `exec`.
struct Watched {
    id: u32,
    process: Process,
    sighting: Sighting,
    /// Where the dynamic linker's code is, which tells the loading of a library from a `cat` of it.
    linker: Option<Range<u64>>,
    environment: Option<LiveEnvironment>,
    /// It has a loader, though perhaps only from its parent.
    has_loader: bool,
    /// It has itself looked for a loader or for drivers.
    is_of_interest: bool,
    /// The variables that a driver sets later are not the program's.
    has_opened_driver: bool,
    /// It is a fork of a process that had a driver.
    has_inherited_driver: bool,
    /// The dynamic linker has opened a library since we last read the mappings.
    has_new_library: bool,
    /// Code of its own has found a loader's file, as a compiler or a shell's pattern does.
    has_found_file: bool,
    pace: Pace,
}

impl<'a> Watcher<'a> {
    pub fn new(system: &'a Libraries) -> Watcher<'a> {
        Watcher {
            system,
            running: Vec::new(),
            best: Vec::new(),
            best_milestone: Milestone::Nothing,
        }
    }

    /// The processes that got furthest with OpenCL. `more` are those that were seen in another way.
    pub fn finish(mut self, more: Vec<Sighting>) -> Vec<Sighting> {
        while let Some(id) = self.running.first().map(|watched| watched.id) {
            self.ends(id);
        }
        for sighting in more {
            self.consider(sighting);
        }
        self.best
    }

    /// Takes what was seen of a process that was not traced.
    pub fn take_sighting(&mut self, id: u32) -> Option<Sighting> {
        self.take(id).filter(|watched| watched.is_of_interest).map(|watched| watched.sighting)
    }

    fn take(&mut self, id: u32) -> Option<Watched> {
        let place = self.running.iter().position(|watched| watched.id == id)?;
        Some(self.running.remove(place))
    }

    fn consider(&mut self, mut sighting: Sighting) {
        // This is ldd, which loads the libraries and runs nothing.
        if sighting.variables.iter().any(|all| all.contains_key("LD_TRACE_LOADED_OBJECTS")) {
            return;
        }
        sighting.conclude(self.system);
        let milestone = sighting.milestone();
        if milestone == Milestone::Nothing || milestone < self.best_milestone {
            return;
        }
        if milestone > self.best_milestone {
            self.best.clear();
            self.best_milestone = milestone;
        }
        sighting.ended = Some(Instant::now());
        self.best.retain(|old| !sighting.stands_for(old));
        self.best.push(sighting);
        if self.best.len() > MOST_SIGHTINGS {
            self.best.remove(0);
        }
    }

    /// A process that we meet without an `exec` is a fork, and has its parent's libraries.
    fn watched(&mut self, id: u32) -> &mut Watched {
        let place = self.running.iter().position(|watched| watched.id == id).unwrap_or_else(|| {
            let mut watched = Watched::new(id);
            let parent_id = watched.process.parent();
            if let Some(parent) = self.running.iter().find(|parent| Some(parent.id) == parent_id) {
                watched.sighting.opened = parent.sighting.opened.clone();
                watched.pace.linkers_open = parent.pace.linkers_open;
                watched.has_inherited_driver = parent.usage() == OpenclUse::HasDriver;
            }
            self.running.push(watched);
            self.running.len() - 1
        });
        &mut self.running[place]
    }
}

impl Follower for Watcher<'_> {
    fn executes(&mut self, process: u32) {
        if let Some(earlier) = self.take_sighting(process) {
            self.consider(earlier);
        }
        self.running.push(Watched::new(process));
    }

    fn uses_path(&mut self, process: u32, call: &PathCall) {
        self.watched(process).uses_path(call);
    }

    fn tracing_after(&mut self, process: u32, caller: u64) -> Tracing {
        let watched = self.watched(process);
        watched.pace.next(&watched.process, watched.usage(), watched.is_in_linker(caller))
    }

    fn ends(&mut self, process: u32) {
        let Some(mut watched) = self.take(process) else { return };
        if !watched.is_of_interest {
            return;
        }
        if watched.sighting.has_asked == Some(false) && watched.process.path("exe").exists() {
            watched.look();
        }
        watched.sighting.note_mappings(&watched.process);
        self.consider(watched.sighting);
    }

    fn look_at(&mut self, process: u32) {
        let watched = self.watched(process);
        let children = watched.process.children();
        if watched.sighting.has_asked != Some(true) {
            let mappings = watched.process.mappings();
            if mappings.iter().any(|mapping| has_loaders_name(&mapping.file)) {
                watched.look_untraced();
            }
        }
        for child in children {
            self.look_at(child);
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.best.iter().any(|sighting| sighting.has_asked == Some(true))
    }
}

impl Watched {
    fn new(id: u32) -> Watched {
        let process = Process::with_id(id);
        let mappings = process.mappings();
        let linker = mappings.iter().find(|mapping| mapping.is_code && is_linker(&mapping.file));
        Watched {
            id,
            process,
            sighting: Sighting {
                has_asked: Some(false),
                started: Some(Instant::now()),
                ..Sighting::default()
            },
            linker: linker.map(|mapping| mapping.addresses.clone()),
            environment: None,
            has_loader: mappings.iter().any(|it| it.is_code && has_loaders_name(&it.file)),
            is_of_interest: false,
            has_opened_driver: false,
            has_inherited_driver: false,
            has_new_library: false,
            has_found_file: false,
            pace: Pace::default(),
        }
    }

    fn current_variables(&mut self) -> Option<&Variables> {
        if self.environment.is_none() {
            self.environment = self.process.environment();
        }
        self.environment.as_mut()?.read()
    }

    fn look(&mut self) {
        let variables = self.current_variables().cloned();
        self.sighting.look_at(&self.process, variables.as_ref());
        self.is_of_interest = true;
    }

    /// A process that is not traced may end while we read it, so only a whole reading counts.
    fn look_untraced(&mut self) {
        let mut sighting = Sighting::default();
        let variables = self.process.environment().and_then(|mut list| list.read().cloned());
        sighting.look_at(&self.process, variables.as_ref());
        if self.process.path("exe").exists() {
            self.sighting = sighting;
            self.is_of_interest = true;
        }
    }

    fn is_in_linker(&self, address: u64) -> bool {
        self.linker.as_ref().is_some_and(|code| code.contains(&address))
    }

    fn usage(&self) -> OpenclUse {
        if self.has_opened_driver || self.has_inherited_driver && !self.is_of_interest {
            OpenclUse::HasDriver
        } else if self.has_loader || self.is_of_interest {
            OpenclUse::Begun
        } else {
            OpenclUse::NotBegun
        }
    }

    fn uses_path(&mut self, call: &PathCall) {
        let is_by_linker = self.is_in_linker(call.caller);
        if !self.has_opened_driver && self.is_search_for_drivers(&call.path) {
            self.sighting.has_asked = Some(true);
            self.look();
        }
        if self.has_loader && call.errno == 0 && file_name(&call.path).ends_with(".icd") {
            self.sighting.note_registration(self.absolute(&call.path));
        }
        // Other errors are ordinary, as from asking a file where it links to.
        let is_refused = matches!(error_name(call.errno), Some("ENOENT" | "EACCES" | "EPERM"));
        let is_loader = has_loaders_name(&call.path) && file_name(&call.path).contains(".so");
        if is_gpu_node(&lossless(&call.path)) {
            self.sighting.note_node(&call.path, is_refused);
        } else if is_refused && is_loader && (is_by_linker || !self.has_found_file) {
            if !self.is_of_interest {
                self.look();
            }
            self.sighting.note_sought(self.absolute(&call.path));
        } else if call.errno == 0 && is_by_linker {
            self.note_library(call);
        } else if call.errno == 0 && is_loader {
            self.has_found_file = true;
            self.sighting.sought.clear();
        }
        // Once the dynamic linker is done, the mappings show whether the library has loaded.
        if !is_by_linker && self.is_of_interest && std::mem::take(&mut self.has_new_library) {
            self.sighting.note_mappings(&self.process);
        }
    }

    /// Whether a loader would name this path when it is first asked for platforms.
    fn is_search_for_drivers(&mut self, path: &Path) -> bool {
        let text = lossless(path);
        if text.ends_with(".icd") || text.trim_end_matches('/').ends_with("OpenCL/vendors") {
            return true;
        }
        // A loader of another name shows itself by reading an `.icd` file, but breakpoints show only
        // its opening of the directory. Under valgrind, a loader is opened by other code than the
        // dynamic linker's.
        let needs_variables = self.has_loader || self.has_found_file || self.pace.has_breakpoints();
        if !needs_variables || text.is_empty() {
            return false;
        }
        let Some(variables) = self.current_variables() else { return false };
        let values = DRIVER_VARIABLES.iter().filter_map(|name| variables.get(*name));
        values.flat_map(|value| value.split(':').chain([value.as_str()])).any(|entry| {
            !entry.is_empty() && (path == Path::new(entry) || file_name(path) == entry)
        })
    }

    fn note_library(&mut self, call: &PathCall) {
        let path = call.path.as_path();
        // The linker also looks at directories, and reads its cache.
        if path.starts_with("/etc") || !self.process.reach(&self.absolute(path)).is_file() {
            return;
        }
        self.sighting.note_opened(self.absolute(path));
        self.has_new_library = true;
        self.pace.linkers_open = Some(call.caller);
        let is_driver = Runtime::of_library(&lossless(path)).is_some();
        if self.sighting.has_asked == Some(true) {
            // The program may have looked at the registrations itself, before it had a loader.
            self.has_loader |= has_loaders_name(path);
            self.has_opened_driver |= is_driver;
        } else if is_driver || has_loaders_name(path) {
            self.has_loader = true;
            self.look();
        }
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        if path.is_absolute() {
            return path.into();
        }
        self.process.path("cwd").read_link().unwrap_or_default().join(path).components().collect()
    }
}
