//! The drivers that the system's loader tries.

use crate::model::report::Loader;
use crate::probe::registry::{IcdSkipped, LoaderRules};
use crate::probe::{Probe, sys};

/// The drivers that a worker's loader finds.
#[derive(Default)]
pub struct Registered {
    /// In the loader's order. Empty if the OpenCL in use is no ICD loader.
    pub libraries: Vec<String>,
    /// NVIDIA's loader takes an empty name for the program itself, and hangs in its own code.
    pub fatal_empty_file: Option<String>,
}

impl Registered {
    /// Follows the rules of the loader that a worker has opened, with the workers' variables.
    pub fn with(loader: &Loader, probe: &Probe) -> Registered {
        let variable = |name: &str| probe.worker_variable(name);
        if let Some(libraries) = sys::registered_libraries(&variable) {
            return Registered { libraries: distinct(libraries), fatal_empty_file: None };
        }
        let Some(rules) = loader.path.as_ref().and_then(|path| LoaderRules::of(path.as_ref()))
        else {
            return Registered::default();
        };
        let mut libraries = Vec::new();
        let mut fatal_empty_file = None;
        for entry in rules.entries_with(&variable) {
            match entry.skipped {
                None => libraries.push(entry.library),
                Some(IcdSkipped::Empty) if !rules.is_ocl_icd && fatal_empty_file.is_none() => {
                    fatal_empty_file = Some(entry.source.to_string());
                }
                Some(_) => {}
            }
        }
        Registered { libraries: distinct(libraries), fatal_empty_file }
    }
}

/// The libraries in their order, each once.
pub fn distinct(libraries: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    libraries.into_iter().filter(|library| seen.insert(library.clone())).collect()
}
