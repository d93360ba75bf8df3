//! The drivers that the system's loader tries.

use crate::model::report::Loader;
use crate::probe::registry::{LoaderRules, Skipped};
use crate::probe::sys;

#[derive(Default)]
pub struct Registered {
    /// In the loader's order. Empty if the OpenCL in use is no ICD loader.
    pub libraries: Vec<String>,
    /// NVIDIA's loader takes an empty name for the program itself, and hangs in its own code.
    pub fatal_empty_file: Option<String>,
}

impl Registered {
    pub fn with(loader: &Loader) -> Registered {
        if let Some(libraries) = sys::registered_libraries(&|name| std::env::var_os(name)) {
            return Registered { libraries: distinct(libraries), fatal_empty_file: None };
        }
        let Some(rules) = loader.path.as_ref().and_then(|path| LoaderRules::of(path.as_ref()))
        else {
            return Registered::default();
        };
        let (tried, skipped): (Vec<_>, Vec<_>) = rules
            .entries_with(&|name| std::env::var_os(name))
            .into_iter()
            .partition(|entry| entry.skipped.is_none());
        let empty = skipped.iter().find(|entry| entry.skipped == Some(Skipped::Empty));
        Registered {
            libraries: distinct(tried.into_iter().map(|entry| entry.library)),
            fatal_empty_file: empty.filter(|_| !rules.is_ocl_icd).map(|it| it.source.to_string()),
        }
    }
}

pub fn distinct(libraries: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    libraries.into_iter().filter(|library| seen.insert(library.clone())).collect()
}
