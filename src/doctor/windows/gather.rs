//! Collects the facts about Windows.

use super::WindowsHost;
use super::dll::DllSearchPath;
use crate::doctor::facts::{DriverSource, Facts, Gpu, LoaderFacts, RegisteredDriver, Search};
use crate::doctor::gather::{FoundDrivers, TrialRunner};
use crate::knowledge::vendor::Vendor;
use crate::model::Result;
use crate::model::report::ProblemKind;
use crate::probe::in_parallel;
use crate::probe::windows_setup::{Adapter, Setup};

/// What the loader skips is never loaded: a user's own key or variable must not put code into an
/// elevated process.
pub fn find_drivers(setup: &Setup, trials: &TrialRunner) -> Result<FoundDrivers> {
    let drivers = in_parallel(&setup.tried(), |entry| {
        Ok(RegisteredDriver {
            source: DriverSource::Other(entry.source.to_string()),
            name: entry.library.clone(),
            skipped: None,
            trial: trials.alone(&entry.library)?,
            platforms: Vec::new(),
            rivals: Vec::new(),
        })
    })?;
    let search = Search { reads_filenames: !setup.is_elevated, ..Search::default() };
    let loader = LoaderFacts { search: Some(search), ..LoaderFacts::default() };
    Ok(FoundDrivers { loader, drivers, ..FoundDrivers::default() })
}

impl WindowsHost {
    pub fn read(setup: Setup, facts: &mut Facts) -> WindowsHost {
        let search = DllSearchPath::new(&setup.system_directory);
        let loaders: Vec<_> =
            search.find("OpenCL.dll").iter().map(|file| file.display().to_string()).collect();
        let registered = setup.registrations.iter().map(|entry| &entry.library);
        let examine = |library: &String| Some((library.clone(), search.defect_of(library)?));
        let defects = loaders.iter().chain(registered).filter_map(examine).collect();
        facts.gpus = setup.adapters.iter().map(gpu).collect();
        facts.are_gpus_known = true;
        let host = WindowsHost { setup, loaders, defects };
        // A report from drivers that had to be loaded directly does not name the loader.
        let has_loader = facts.listing.problems.iter().all(|it| it.kind != ProblemKind::NoLoader);
        if facts.loader.path.is_none() && has_loader {
            facts.loader.path =
                host.loaders.iter().find(|it| host.defect_of(it).is_none()).cloned();
        }
        host
    }
}

fn gpu(adapter: &Adapter) -> Gpu {
    let id = adapter.hardware_id.strip_prefix(r"PCI\VEN_").and_then(|rest| rest.get(..4));
    let id = id.and_then(|hex| u32::from_str_radix(hex, 16).ok());
    Gpu {
        vendor: id.map(Vendor::of_id).unwrap_or_default(),
        model: Some(adapter.name.clone()),
        kernel_driver: adapter.service.clone(),
        ..Gpu::default()
    }
}
