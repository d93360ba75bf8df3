//! Where shared libraries are.

use super::architecture::Architecture;
use super::library_reader::LibraryReader;
use super::linker::Linker;
use super::overlay::Overlay;
use super::search_path::SearchPath;
use super::sysroot::{Sysroot, entries, file_name, variable};
use crate::knowledge::libraries::stem;
use crate::knowledge::runtime::library_directories;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A directory in `/usr/lib` or in one of its architectures may hold drivers if its name has one of
/// these. A board's own libraries are not always under the triplet that we were built for.
const TELLING: [&str; 8] =
    ["-linux-", "nvidia", "mali", "opencl", "rocm", "amdgpu", "vivante", "pvr"];

/// The directories of a host that hold libraries.
pub struct Libraries {
    root: PathBuf,
    /// What the dynamic linker searches, in its order.
    pub searched: Vec<PathBuf>,
    /// Those, and then the other places where a driver may be, each with its entries.
    likely: Vec<(PathBuf, Vec<PathBuf>)>,
}

/// The directories that match, those with a later version first.
pub fn matching(root: &Sysroot, pattern: &str) -> Vec<PathBuf> {
    let found = Overlay::of_tree(&root.0).matching(pattern);
    found.iter().rev().map(|path| root.path(path)).collect()
}

impl Libraries {
    pub fn read(root: &Sysroot) -> Libraries {
        let mut searched = library_path();
        let system = Overlay::of_tree(&root.0);
        let search_path = SearchPath::read(&system, Architecture::native());
        for directory in search_path.directories() {
            searched.push(root.path(directory));
        }
        let likely = distinct([searched.clone(), driver_directories(root, &searched)].concat());
        let with_entries = |directory: PathBuf| (directory.clone(), entries(&directory));
        Libraries {
            root: root.0.clone(),
            searched: distinct(searched),
            likely: likely.into_iter().map(with_entries).collect(),
        }
    }

    /// Every file of this name that the dynamic linker could find.
    pub fn on_search_path(&self, name: &str) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            library_path().iter().map(|directory| directory.join(name)).collect();
        let reader = LibraryReader::new(Overlay::of_tree(&self.root));
        for path in Linker::new(&reader, Architecture::native()).paths_tried(name) {
            paths.push(self.root.join(path.trim_start_matches('/')));
        }
        paths.retain(|path| is_of_our_word_size(path));
        distinct(paths)
    }

    /// Every file of this name in a likely place.
    pub fn anywhere(&self, name: &str) -> Vec<PathBuf> {
        distinct(
            self.likely
                .iter()
                .map(|(directory, _)| directory.join(name))
                .filter(|it| is_of_our_word_size(it)),
        )
    }

    /// The first `STEM.so.N` in a likely place, or else `STEM.so`.
    pub fn by_stem(&self, stem: &str) -> Option<PathBuf> {
        self.likely.iter().find_map(|(_, files)| by_stem(files, stem))
    }

    /// A file that may be the missing one: under a renamed directory, as after an upgrade from
    /// `/opt/rocm-6.1` to `/opt/rocm-6.2`, or beside `neighbour`, or in a likely place, or with
    /// another version in its name.
    pub fn nearby(&self, missing: &Path, neighbour: &Path) -> Option<PathBuf> {
        let name = missing.file_name()?.to_str()?;
        let mut candidates = under_renamed_directory(missing);
        for directory in neighbour.ancestors().skip(1).take(3).filter(|path| path.is_absolute()) {
            candidates.extend([directory.join(name), directory.join("lib").join(name)]);
        }
        candidates.extend(self.anywhere(name));
        if let Some(same_name) = candidates.into_iter().find(|path| path.is_file()) {
            return Some(same_name);
        }
        let beside_missing = missing.parent().map(entries).unwrap_or_default();
        by_stem(&beside_missing, stem(name)).or_else(|| self.by_stem(stem(name)))
    }
}

/// The places where a driver may be, besides those that the dynamic linker has `searched`.
fn driver_directories(root: &Sysroot, searched: &[PathBuf]) -> Vec<PathBuf> {
    let triplet = Architecture::native().triplets()[0];
    let mut directories = vec![root.path("/usr/lib64")];
    // A snap and a Flatpak keep what they bundle in trees of their own.
    let snap = variable("SNAP").map(|tree| Path::new(&tree).join("usr/lib"));
    for bundled in snap.into_iter().chain([root.path("/app/lib")]) {
        directories.extend([bundled.join(triplet), bundled]);
    }
    for directory in [searched, &directories].concat() {
        directories.push(directory.join("intel-opencl"));
    }
    for pattern in library_directories(triplet) {
        directories.extend(matching(root, &pattern));
    }

    let tops = ["/usr/lib", "/usr/lib64", "/usr/local/lib"].map(|top| root.path(top));
    let children = telling_subdirectories(&tops);
    let grandchildren = telling_subdirectories(&children);
    directories.extend(children);
    directories.extend(grandchildren);
    directories.extend(variable("CONDA_PREFIX").map(|prefix| Path::new(&prefix).join("lib")));
    directories
}

fn telling_subdirectories(parents: &[PathBuf]) -> Vec<PathBuf> {
    let is_telling =
        |path: &PathBuf| TELLING.iter().any(|part| file_name(path).contains(part)) && path.is_dir();
    parents.iter().flat_map(|parent| entries(parent)).filter(is_telling).collect()
}

/// The missing path with its first absent part replaced by each neighbour of that part, the last
/// name first. Only those are kept that still end in the same file name.
fn under_renamed_directory(missing: &Path) -> Vec<PathBuf> {
    let absent = missing.ancestors().take_while(|path| !path.exists());
    let Some(gone) = absent.last().filter(|gone| gone.is_absolute()) else { return Vec::new() };
    let (Some(parent), Ok(rest)) = (gone.parent(), missing.strip_prefix(gone)) else {
        return Vec::new();
    };
    let mut siblings = entries(parent);
    siblings.sort_unstable();
    let moved = siblings.iter().rev().map(|sibling| sibling.join(rest));
    moved.filter(|path| path.file_name() == missing.file_name()).collect()
}

fn library_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).collect()
}

/// Whether it is a file, and not a library that only a program of the other word size can load.
fn is_of_our_word_size(path: &Path) -> bool {
    path.is_file()
        && Architecture::of_file(path).is_none_or(|its| its.word_size() == size_of::<usize>())
}

fn by_stem(files: &[PathBuf], stem: &str) -> Option<PathBuf> {
    let rank = |path: &Path| {
        let (flavour, rest) = file_name(path).strip_prefix(stem)?.split_once(".so")?;
        // Arm's library has the GPU and the window system in its name.
        let is_named = flavour.is_empty()
            || stem == "libmali" && flavour.starts_with('-') && !flavour.contains("hook");
        let is_version = rest.chars().all(|c| c == '.' || c.is_ascii_digit());
        if !is_named || !is_version || !is_of_our_word_size(path) {
            return None;
        }
        Some((flavour.len(), rest.is_empty(), rest.len()))
    };
    files.iter().filter_map(|path| Some((rank(path)?, path))).min().map(|(_, path)| path.clone())
}

/// Those that exist, without second names for one file.
pub fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths
        .into_iter()
        .filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)))
        .collect()
}
