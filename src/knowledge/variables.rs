//! The environment variables that bear on OpenCL.

use super::data::DataFile;
use super::vendor::Vendor;
use std::sync::LazyLock;

static FILE: DataFile = DataFile::new("variables.toml", include_str!("variables.toml"));

/// The variables that loaders and drivers read.
#[derive(Default)]
struct KnownVariables {
    names: Vec<&'static str>,
    prefixes: Vec<&'static str>,
}

static KNOWN: LazyLock<KnownVariables> = LazyLock::new(|| {
    let mut known = KnownVariables::default();
    for row in FILE.rows("reader", &["name", "prefixes", "variables"]) {
        known.names.extend(row.texts("variables"));
        known.prefixes.extend(row.texts("prefixes"));
    }
    known
});

/// These choose the loader and its drivers, and have rules of their own.
pub const OF_LOADERS: [&str; 8] = [
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_ASSUME_ICD_EXTENSION",
    "OCL_ICD_DEFAULT_PLATFORM",
    "OCL_ICD_PLATFORM_SORT",
    "OPENCL_VENDOR_PATH",
    "OPENCL_LAYER_PATH",
    "OPENCL_DYLIB_PATH",
];

/// Each lists the devices that a vendor's runtime may offer. A vendor's first is its own.
pub static HIDING: LazyLock<Vec<(Vendor, &str)>> = LazyLock::new(|| {
    let mut hiding = Vec::new();
    for row in FILE.rows("hiding", &["vendor", "variables"]) {
        let vendor = Vendor::of_row(row);
        hiding.extend(row.texts("variables").into_iter().map(|name| (vendor, name)));
    }
    hiding
});

/// With these, drivers and the Khronos loader say why they give up.
pub static LOGGING: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut logging = Vec::new();
    for row in FILE.rows("logging", &["settings"]) {
        for setting in row.texts("settings") {
            logging.push(setting.split_once('=').unwrap_or_else(|| row.reject("settings")));
        }
    }
    logging
});

/// How the names end that only say where a toolkit is, or that may hold a secret.
const INERT: &str = "_HOME _ROOT _VERSION _TOKEN _KEY _SECRET _PASSWORD";
/// Every program has these, and they can break a driver.
pub const GENERAL: [&str; 5] =
    ["LD_LIBRARY_PATH", "LD_PRELOAD", "LD_BIND_NOW", "GLIBC_TUNABLES", "DISPLAY"];
/// Drivers keep caches and temporary files under these. The most particular comes first.
pub const DIRECTORIES: [&str; 4] = ["XDG_CACHE_HOME", "TMPDIR", "HOME", "CONDA_PREFIX"];

/// No shell could set or unset any other name.
pub fn is_plain_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a loader or a driver is known to read the variable of exactly this name. Only then may
/// its value be shown.
pub fn is_known(name: &str) -> bool {
    KNOWN.names.contains(&name)
}

/// Whether the name starts as those of some driver's variables do.
pub fn has_drivers_prefix(name: &str) -> bool {
    KNOWN.prefixes.iter().any(|prefix| name.starts_with(prefix))
}

pub fn may_be_private_or_inert(name: &str) -> bool {
    INERT.split(' ').any(|end| name.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_valid() {
        assert!(has_drivers_prefix("HSA_NEW") && !is_known("HSA_NEW"));
        assert!(LOGGING.contains(&("POCL_DEBUG", "err,warn")));
    }

    #[test]
    fn the_rules_can_see_the_variables_that_they_ask_about() {
        let hiding = HIDING.iter().map(|(_, name)| name);
        for name in OF_LOADERS.iter().chain(hiding) {
            assert!(is_known(name), "{name}");
        }
    }
}
