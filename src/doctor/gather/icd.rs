//! The drivers that a loader of `.icd` files finds, and those that it misses.

use super::FoundDrivers;
use super::listing::{describe_loader, resolved};
use super::trials::TrialRunner;
use crate::doctor::facts::{
    DriverSource, DriverTrial, LoaderFacts, Named, RegisteredDriver, Search, SkippedFile, Stray,
};
use crate::host::libraries::Libraries;
use crate::host::names::lossless;
use crate::host::nodes::os_error;
use crate::host::registrations::{layer_files, meant_library, unread};
use crate::host::sysroot::{Sysroot, is_closed, variable};
use crate::knowledge::runtime::Runtime;
use crate::model::Result;
use crate::model::plan::Plan;
use crate::probe::in_parallel;
use crate::probe::registry::{self, LoaderRules, Registration};
use std::path::{Path, PathBuf};

pub fn find(root: &Sysroot, trials: &TrialRunner) -> Result<FoundDrivers> {
    let mut loader = LoaderFacts::default();
    // Confined to a file that is no driver, the loader names itself and cannot hang.
    let unlayered = trials.probe.clone().variable("OPENCL_LAYERS", None);
    let unlayered = unlayered.variable("OPENCL_LAYER_PATH", Some("/dev/null".into()));
    describe_loader(&mut loader, &unlayered.run_confined(&["/dev/null".into()], &Plan::default())?);
    find_other_loaders(&mut loader, trials.libraries);
    loader.chosen_errors = chosen_loader_errors(trials)?;
    let Some(rules) = loader.path.as_ref().and_then(|path| LoaderRules::of(path.as_ref())) else {
        return Ok(FoundDrivers { loader, ..FoundDrivers::default() });
    };
    loader.search = Some(search(&rules));
    loader.layer_files = layer_files(root);
    let registered = rules.entries();
    let unread = unread(root, &rules, &registered, trials.libraries);
    let (drivers, strays) = super::both(
        || {
            in_parallel(&registered, |entry| {
                Ok(driver(entry, trials.alone(&meant_library(entry, trials.libraries))?))
            })
        },
        || {
            in_parallel(&unread, |(library, named_in)| {
                stray(trials, library, named_in.as_ref().map(source))
            })
        },
    )?;
    Ok(FoundDrivers { loader, drivers, strays })
}

/// Why each library in `OPENCL_DYLIB_PATH` does not open. Nothing, if one of them does.
fn chosen_loader_errors(trials: &TrialRunner) -> Result<Vec<String>> {
    let list = variable("OPENCL_DYLIB_PATH").unwrap_or_default();
    let mut errors = Vec::new();
    for library in list.split(';').filter(|library| !library.is_empty()) {
        match trials.probe.inspect(library)?.lazy_error {
            Some(error) => errors.push(error),
            None => return Ok(Vec::new()),
        }
    }
    Ok(errors)
}

fn find_other_loaders(loader: &mut LoaderFacts, libraries: &Libraries) {
    let in_use = loader.path.as_deref();
    let others = |paths: Vec<PathBuf>| {
        let others = paths.into_iter().map(lossless);
        others.filter(|path| resolved(path) != in_use.and_then(resolved)).collect()
    };
    loader.hidden = others(libraries.on_search_path("libOpenCL.so.1"));
    loader.elsewhere = others(libraries.anywhere("libOpenCL.so.1"));
    loader.elsewhere.retain(|path| !loader.hidden.contains(path));
    loader.lacks_unversioned_name = libraries.on_search_path("libOpenCL.so").is_empty()
        && !in_use.is_some_and(|path| Path::new(path).with_file_name("libOpenCL.so").exists());
}

fn search(rules: &LoaderRules) -> Search {
    let default_directory = rules.default_directory();
    let mut named = variable("OCL_ICD_VENDORS").map(|value| {
        let is_icd = value.ends_with(".icd");
        let mut places = [value.as_str().into(), default_directory.join(&value)].into_iter();
        match places.find(|path| path.is_file()) {
            _ if Path::new(&value).is_dir() => Named::Directory,
            Some(file) if is_icd => Named::File(rules.read_file(&file).library.trim().into()),
            None if value.contains(':') => {
                Named::List(value.split(':').find(|part| Path::new(part).exists()).map(Into::into))
            }
            None if is_icd || !value.contains(".so") => Named::Nothing,
            _ => Named::File(value),
        }
    });
    if named.is_none() && rules.has_empty_directory_name() {
        named = Some(Named::Empty);
    }
    let in_use = rules.directory_in_use();
    let error = in_use.as_ref().and_then(|it| std::fs::read_dir(it).err()?.raw_os_error());
    Search {
        is_ocl_icd: rules.is_ocl_icd,
        reads_filenames: rules.reads_filenames,
        default_directory: lossless(default_directory),
        directory_in_use: in_use.map(lossless),
        directory_error: error.map(os_error).filter(|error| error.is(&["EACCES"])),
        vendors: named,
    }
}

fn source(registered_in: &registry::IcdSource) -> DriverSource {
    match registered_in {
        registry::IcdSource::File(file) => DriverSource::File(lossless(file)),
        registry::IcdSource::Variable(name) => DriverSource::Variable(name.to_string()),
    }
}

fn is_forbidden(source: &registry::IcdSource) -> bool {
    let registry::IcdSource::File(file) = source else { return false };
    is_closed(file)
}

fn driver(entry: &Registration, trial: DriverTrial) -> RegisteredDriver {
    let skipped = entry.skipped.clone().map(|skipped| match skipped {
        registry::IcdSkipped::Unreadable(error) if is_forbidden(&entry.source) => {
            SkippedFile::Forbidden(error)
        }
        registry::IcdSkipped::Unreadable(error) => SkippedFile::Unreadable(error),
        registry::IcdSkipped::Empty => SkippedFile::Empty,
        registry::IcdSkipped::Misnamed => SkippedFile::Misnamed,
    });
    let name = entry.library.clone();
    RegisteredDriver {
        source: source(&entry.source),
        name,
        skipped,
        trial,
        platforms: vec![],
        rivals: vec![],
    }
}

/// A driver that is off the library path may need its neighbours.
fn stray(trials: &TrialRunner, library: &str, source: Option<DriverSource>) -> Result<Stray> {
    let trial = trials.alone(library)?;
    let nearby = trial.opened.failure.as_ref().and_then(|failure| failure.nearby.as_deref());
    let directory = Path::new(nearby.unwrap_or(library)).parent().filter(|it| it.is_absolute());
    let is_searched = |it: &&Path| trials.libraries.searched.iter().any(|searched| searched == it);
    // NVIDIA's runtime loads its compiler only when it builds a kernel, which this trial does not.
    let may_need_it = trial.device_count() == 0 || trial.runtime() == Some(Runtime::Nvidia);
    if let Some(directory) = directory.filter(|it| may_need_it && !is_searched(it)).map(lossless) {
        let path = [directory.clone()].into_iter().chain(variable("LD_LIBRARY_PATH"));
        let path = path.collect::<Vec<_>>().join(":");
        let probe = &trials.probe.clone().variable("LD_LIBRARY_PATH", Some(path.into()));
        let trial = TrialRunner { probe, ..*trials }.alone(library)?;
        if trial.device_count() > 0 {
            return Ok(Stray { source, needs_on_path: Some(directory), trial });
        }
    }
    Ok(Stray { source, needs_on_path: None, trial })
}
