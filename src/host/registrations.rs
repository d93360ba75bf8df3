//! The drivers and layers that are installed, beyond those that a loader reads.

use super::libraries::{Libraries, distinct, matching};
use super::names::lossless;
use super::sysroot::{Sysroot, entries, file_name, text, variable};
use crate::knowledge::runtime::{RUNTIMES, Runtime};
use crate::probe::registry::{self, LoaderRules, Registration};
use std::path::PathBuf;

/// Where other loaders look: the standard place, and those of openSUSE, local builds, NixOS,
/// Flatpak, snapd and vendors' own trees.
const USUAL_DIRECTORIES: &str = "/etc/OpenCL/vendors /usr/etc/OpenCL/vendors \
    /usr/share/OpenCL/vendors /usr/local/etc/OpenCL/vendors /run/opengl-driver/etc/OpenCL/vendors \
    /usr/lib/*/GL/OpenCL/vendors /var/lib/snapd/lib/gl/OpenCL/vendors /opt/*/etc/OpenCL/vendors";

/// The `.lay` files that a loader reads.
pub fn layer_files(root: &Sysroot) -> Vec<String> {
    let chosen = variable("OPENCL_LAYER_PATH").map(PathBuf::from);
    let files = entries(&chosen.unwrap_or_else(|| root.path("/etc/OpenCL/layers")));
    files.into_iter().filter(|file| file_name(file).ends_with(".lay")).map(lossless).collect()
}

/// Each library that the loader does not hear of, with what names it.
pub fn unread(
    root: &Sysroot,
    rules: &LoaderRules,
    registered: &[Registration],
    libraries: &Libraries,
) -> Vec<(String, Option<registry::Source>)> {
    let mut directories: Vec<_> =
        USUAL_DIRECTORIES.split(' ').flat_map(|it| matching(root, it)).collect();
    directories.push(root.path(&rules.directory));
    let path = |name| std::env::var_os(name).map(PathBuf::from);
    directories.extend(path("OPENCL_VENDOR_PATH"));
    directories.extend(path("CONDA_PREFIX").map(|prefix| prefix.join("etc/OpenCL/vendors")));
    directories.extend(path("OCL_ICD_VENDORS").iter().flat_map(std::env::split_paths));
    let directories = distinct(directories);

    let mut named: Vec<_> =
        registered.iter().map(|entry| entry.library.trim().to_owned()).collect();
    let mut found = Vec::new();
    let in_files = directories.iter().flat_map(|directory| rules.read_directory(directory));
    for entry in Registration::in_filenames().into_iter().chain(in_files) {
        let library = entry.library.trim().to_owned();
        let is_read = registered.iter().any(|read| read.source == entry.source);
        if entry.skipped.is_none() && !is_read && !named.contains(&library) {
            named.push(library.clone());
            found.push((library, Some(entry.source)));
        }
    }

    // A file such as `pocl.icd.disabled` shows that its driver is left out on purpose, unless a
    // package manager left it.
    let is_set_aside = |file: &PathBuf| {
        let ending = file_name(file).split_once(".icd.").map(|(_, ending)| ending);
        ending.is_some_and(|it| !["dpkg-", "rpm", "pac"].iter().any(|start| it.starts_with(start)))
    };
    named.extend(directories.iter().flat_map(|it| entries(it)).filter(is_set_aside).map(text));
    let mut taken: Vec<_> = named.iter().filter_map(|name| Runtime::of_library(name)).collect();
    // `libcl.so` is too plain a name to search for, and a simulator is not meant to be registered.
    for (runtime, _, stem) in
        RUNTIMES.iter().filter(|row| !row.2.contains('.') && row.0 != Runtime::Oclgrind)
    {
        if let Some(file) =
            libraries.by_stem(stem).filter(|_| !taken.contains(runtime)).map(lossless)
        {
            taken.push(*runtime);
            found.extend(
                Runtime::of_library(&file)
                    .filter(|it| it == runtime || !taken.contains(it))
                    .map(|_| (file, None)),
            );
        }
    }
    found
}
