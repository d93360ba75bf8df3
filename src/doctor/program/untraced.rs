//! Where tracing is forbidden, glibc's dynamic linker still says which libraries it loads.

use super::sighting::{Sighting, has_loaders_name};
use super::watcher::Watcher;
use crate::host::architecture::Architecture;
use crate::host::process::Process;
use crate::host::sysroot::{entries, file_name, text};
use std::ffi::OsString;
use std::path::Path;

/// With these, each process writes to a file of its own in the directory.
pub fn logging_variables(directory: &Path) -> [(&'static str, OsString); 2] {
    [("LD_DEBUG", "libs".into()), ("LD_DEBUG_OUTPUT", directory.join("linker").into())]
}

/// A sighting for each process whose log names a loader. One that ended too soon for the watcher to
/// read it is taken to have had our variables and limits.
pub fn sightings(directory: &Path, watcher: &mut Watcher) -> Vec<Sighting> {
    let mut all = Vec::new();
    for file in entries(directory) {
        let Some(id) = file.extension().and_then(|id| id.to_str()?.parse().ok()) else { continue };
        let log = text(&file);
        if !log.contains("OpenCL") {
            continue;
        }
        let mut sighting = watcher.take_sighting(id).unwrap_or_else(|| {
            let mut sighting = Sighting::default();
            sighting.look_at(&Process::current(), None);
            Sighting { variables: None, mapped: Vec::new(), ..sighting }
        });
        for line in log.lines() {
            read_line(&mut sighting, line);
        }
        all.push(sighting);
    }
    all
}

fn read_line(sighting: &mut Sighting, line: &str) {
    if let Some((_, path)) = line.split_once("trying file=") {
        let path = Path::new(path);
        if path.is_file() {
            sighting.note_opened(path.into());
        } else if has_loaders_name(path) {
            sighting.note_sought(path.into());
        }
    } else if let Some((_, path)) = line.split_once("calling init: ") {
        let path = Path::new(path);
        sighting.architecture = Architecture::of_file(path).or(sighting.architecture);
        sighting.mapped.extend(path.canonicalize());
    } else if let Some((_, path)) = line.split_once("initialize program: ") {
        // This is the name that it was started by, which only the watcher can do better than.
        if sighting.variables.is_none() {
            sighting.name = file_name(Path::new(path)).into();
        }
    }
}
