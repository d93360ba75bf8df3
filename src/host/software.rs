//! The versions of the runtimes that are installed.

use super::names::lossless;
use super::sysroot::{Sysroot, field, file_name, variable};
use crate::knowledge::runtime::{RUNTIME_LIBRARIES, Runtime};
use crate::knowledge::{ReleaseNumber, version};
use crate::probe::watch;
use std::collections::BTreeMap;

/// The installed versions of runtimes.
#[derive(Default)]
pub struct Software {
    /// The packages that bear on OpenCL, with their versions. `None` without a list that we read.
    pub packages: Option<BTreeMap<String, String>>,
    /// From `/opt/rocm`.
    pub rocm_version: Option<ReleaseNumber>,
}

impl Software {
    pub fn read(root: &Sysroot) -> Software {
        let mut all = dpkg(&root.text("/var/lib/dpkg/status"));
        let in_pacman = root.list("/var/lib/pacman/local");
        all.extend(in_pacman.iter().filter_map(|entry| pacman(file_name(entry))));
        let is_known = !all.is_empty();
        all.retain(|name, _| {
            RUNTIME_LIBRARIES.iter().any(|library| library.packages.contains(&name.as_str()))
                || name.contains("nvidia")
        });
        Software {
            packages: if is_known { Some(all) } else { None },
            rocm_version: version(&root.text("/opt/rocm/.info/version")),
        }
    }

    /// The version of the first of the runtime's packages that is installed.
    pub fn version_of(&self, runtime: Runtime) -> Option<ReleaseNumber> {
        let installed = self.packages.as_ref()?;
        let library = RUNTIME_LIBRARIES.iter().find(|library| library.runtime == runtime)?;
        library.packages.iter().find_map(|name| version(installed.get(*name)?))
    }
}

fn dpkg(status: &str) -> BTreeMap<String, String> {
    let installed = status.split("\n\n").filter(|entry| {
        field(entry, "Status:").is_none_or(|status| status.ends_with(" installed"))
    });
    let named = |entry| Some((field(entry, "Package:")?.into(), field(entry, "Version:")?.into()));
    installed.filter_map(named).collect()
}

/// Reads `NAME-VERSION-RELEASE`.
fn pacman(entry: &str) -> Option<(String, String)> {
    let (name, version) = entry.rsplit_once('-')?.0.rsplit_once('-')?;
    Some((name.into(), version.into()))
}

/// The directory in which PoCL builds and keeps kernels, as its `pocl_cache.c` chooses it.
pub fn pocl_cache() -> String {
    let choices = [
        ("POCL_CACHE_DIR", ""),
        ("XDG_CACHE_HOME", "/pocl/kcache"),
        ("HOME", "/.cache/pocl/kcache"),
    ];
    let chosen = choices.into_iter().find_map(|(name, rest)| Some(variable(name)? + rest));
    chosen.unwrap_or_else(|| "/tmp/pocl/kcache".into())
}

/// PoCL offers no device unless it can create this directory.
pub fn unwritable_pocl_cache() -> Option<String> {
    let path = std::path::absolute(pocl_cache()).ok()?;
    // A link that leads nowhere counts too, since no directory can be made in its place.
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok())?;
    if existing.is_dir() && watch::may_write(existing) { None } else { Some(lossless(&path)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_package_does_not_count() {
        let status = "Package: a\nStatus: install ok installed\nVersion: 1:2.3\n\n\
            Package: b\nStatus: deinstall ok config-files\nVersion: 4";
        assert_eq!(Vec::from_iter(dpkg(status)), [("a".into(), "1:2.3".into())]);
        assert_eq!(
            pacman("opencl-mesa-1:25.0.1-2"),
            Some(("opencl-mesa".into(), "1:25.0.1".into()))
        );
    }
}
