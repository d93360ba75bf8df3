//! The OpenCL implementations that we know by their file names.

use super::ReleaseNumber;
use super::data::{DataFile, DataRow};
use super::vendor::Vendor;
use std::sync::LazyLock;

pub(super) static FILE: DataFile = DataFile::new("runtimes.toml", include_str!("runtimes.toml"));

/// An implementation of OpenCL. In `runtimes.toml` it is named in kebab case, or by its vendor.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Runtime {
    Nvidia,
    Rocm,
    /// AMD's closed runtimes before ROCm, which need no `/dev/kfd`.
    AmdLegacy,
    /// Intel's compute-runtime, known as NEO.
    Neo,
    /// Its branch for Gen8 to Gen11.
    NeoLegacy,
    Beignet,
    IntelCpu,
    Rusticl,
    Clover,
    Pocl,
    Oclgrind,
    /// The one that comes with a system on a chip.
    #[strum(disabled)]
    Board(Vendor),
}

/// The library of a runtime.
pub struct RuntimeLibrary {
    pub runtime: Runtime,
    /// How the name of its file starts.
    pub name: &'static str,
    /// The usual name of its `.icd` file, without the ending.
    icd_stem: &'static str,
    /// The packages whose version is the runtime's.
    pub packages: Vec<&'static str>,
}

pub static RUNTIME_LIBRARIES: LazyLock<Vec<RuntimeLibrary>> = LazyLock::new(|| {
    let library = |row: DataRow| RuntimeLibrary {
        runtime: Runtime::of_row(row),
        name: row.text("library"),
        icd_stem: row.text("icd"),
        packages: row.texts("packages"),
    };
    let rows = FILE.rows("library", &["runtime", "library", "icd", "packages"]);
    rows.into_iter().map(library).collect()
});

/// The first release of Mesa in which rusticl has the driver of this name, unless it always had.
pub fn rusticl_since(driver: &str) -> Option<ReleaseNumber> {
    for row in FILE.rows("rusticl_driver", &["name", "since"]) {
        let since = row.version("since");
        if row.text("name") == driver {
            return Some(since);
        }
    }
    None
}

/// Patterns for the directories in which some loader looks for `.icd` files.
pub fn icd_directories() -> Vec<&'static str> {
    FILE.texts("icd_directory", "paths")
}

/// Patterns for the directories off the library path in which a driver may be.
pub fn library_directories(triplet: &str) -> Vec<String> {
    let patterns = FILE.texts("library_directory", "paths");
    patterns.iter().map(|pattern| pattern.replace("TRIPLET", triplet)).collect()
}

impl Runtime {
    pub(super) fn of_row(row: DataRow) -> Runtime {
        let name = row.text("runtime");
        let runtime = name.parse().or_else(|_| name.parse().map(Runtime::Board));
        runtime.unwrap_or_else(|_| row.reject("runtime"))
    }

    /// From the path or the name of a library.
    pub fn of_library(library: &str) -> Option<Runtime> {
        let name = library.rsplit('/').next()?;
        let runtime = RUNTIME_LIBRARIES.iter().find(|known| name.starts_with(known.name))?.runtime;
        // AMD's closed runtimes had the file name that ROCm's has now.
        let is_closed = ["amdgpu-pro", "AMDAPP", "fglrx"].iter().any(|part| library.contains(part));
        Some(if runtime == Runtime::Rocm && is_closed { Runtime::AmdLegacy } else { runtime })
    }

    /// For a library that was renamed, or a wrapper.
    pub fn of_icd_file(file: &str) -> Option<Runtime> {
        let stem = file.rsplit('/').next()?.strip_suffix(".icd")?;
        Some(RUNTIME_LIBRARIES.iter().find(|known| known.icd_stem == stem)?.runtime)
    }

    pub fn icd_stem(self) -> &'static str {
        let library = RUNTIME_LIBRARIES.iter().find(|known| known.runtime == self);
        library.map_or("driver", |library| library.icd_stem)
    }

    /// What people call it.
    pub fn label(self) -> &'static str {
        match self {
            Runtime::Nvidia => "NVIDIA",
            Runtime::Rocm => "ROCm",
            Runtime::AmdLegacy => "AMD",
            Runtime::Neo | Runtime::NeoLegacy => "Intel",
            Runtime::Beignet => "Beignet",
            Runtime::IntelCpu => "Intel CPU",
            Runtime::Rusticl => "rusticl",
            Runtime::Clover => "Clover",
            Runtime::Pocl => "PoCL",
            Runtime::Oclgrind => "Oclgrind",
            Runtime::Board(vendor) => vendor.name(),
        }
    }

    /// The one vendor whose GPUs it is made for.
    pub fn vendor(self) -> Option<Vendor> {
        match self {
            Runtime::Nvidia => Some(Vendor::Nvidia),
            Runtime::Rocm | Runtime::AmdLegacy => Some(Vendor::Amd),
            Runtime::Neo | Runtime::NeoLegacy | Runtime::Beignet => Some(Vendor::Intel),
            Runtime::Board(vendor) => Some(vendor),
            _ => None,
        }
    }

    pub fn needs_gpu(self) -> bool {
        !matches!(self, Runtime::IntelCpu | Runtime::Pocl | Runtime::Oclgrind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_valid() {
        assert_eq!(Runtime::of_library("/lib/libigdrcl_legacy1.so"), Some(Runtime::NeoLegacy));
        assert_eq!(Runtime::of_icd_file("/etc/mali.icd"), Some(Runtime::Board(Vendor::Mali)));
        assert_eq!(["radeonsi", "iris"].map(rusticl_since), [Some((23, 1)), None]);
        let directories = [icd_directories(), FILE.texts("library_directory", "paths")].concat();
        assert!(directories.iter().all(|directory| directory.starts_with('/')));
    }
}
