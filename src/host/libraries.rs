//! Where shared libraries are.

use super::architecture::Architecture;
use super::library_reader::LibraryReader;
use super::linker::Linker;
use super::overlay::{Layer, Overlay};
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
    let found = Overlay::new(vec![Layer::root(root.0.clone())]).matching(pattern);
    found.iter().rev().map(|path| root.path(path)).collect()
}

impl Libraries {
    pub fn read(root: &Sysroot) -> Libraries {
        let mut searched = library_path();
        let system = Overlay::new(vec![Layer::root(root.0.clone())]);
        let search_path = SearchPath::read(&system, Architecture::native());
        for directory in search_path.directories() {
            searched.push(root.path(directory));
        }
        let triplets = Architecture::native().triplets();

        // A snap and a Flatpak keep what they bundle in trees of their own.
        let snap = variable("SNAP").map(|tree| Path::new(&tree).join("usr/lib"));
        let bundled = snap.into_iter().chain([root.path("/app/lib")]);
        let mut likely = searched.clone();
        likely.push(root.path("/usr/lib64"));
        likely.extend(bundled.flat_map(|directory| [directory.join(triplets[0]), directory]));
        likely.extend(likely.clone().iter().map(|directory| directory.join("intel-opencl")));
        for pattern in library_directories(triplets[0]) {
            likely.extend(matching(root, &pattern));
        }
        let below = |directories: Vec<PathBuf>| -> Vec<_> {
            let all = directories.into_iter().flat_map(|directory| entries(&directory));
            all.filter(|it| TELLING.iter().any(|part| file_name(it).contains(part)) && it.is_dir())
                .collect()
        };
        let first =
            below(["/usr/lib", "/usr/lib64", "/usr/local/lib"].map(|it| root.path(it)).into());
        likely.extend(first.iter().cloned().chain(below(first.clone())));
        likely.extend(variable("CONDA_PREFIX").map(|prefix| Path::new(&prefix).join("lib")));
        let with_entries = |directory: PathBuf| (directory.clone(), entries(&directory));
        Libraries {
            root: root.0.clone(),
            searched: distinct(searched),
            likely: distinct(likely).into_iter().map(with_entries).collect(),
        }
    }

    /// Every file of this name that the dynamic linker could find.
    pub fn on_search_path(&self, name: &str) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            library_path().iter().map(|directory| directory.join(name)).collect();
        let reader = LibraryReader::new(Overlay::new(vec![Layer::root(self.root.clone())]));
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
        let name = missing.file_name()?;
        let gone = missing.ancestors().take_while(|path| !path.exists()).last();
        let moved = gone.filter(|gone| gone.is_absolute()).into_iter().flat_map(|gone| {
            let mut siblings = gone.parent().map(entries).unwrap_or_default();
            siblings.sort_unstable();
            siblings.reverse();
            siblings
                .into_iter()
                .filter_map(move |it| Some(it.join(missing.strip_prefix(gone).ok()?)))
        });
        let near = neighbour.ancestors().skip(1).take(3).filter(|path| path.is_absolute());
        let near = near.flat_map(|it| [it.join(name), it.join("lib").join(name)]);
        let same_name =
            moved.filter(|it| it.ends_with(name)).chain(near).chain(self.anywhere(name.to_str()?));
        let stem = stem(name.to_str()?);
        let beside = || by_stem(&entries(missing.parent()?), stem);
        { same_name }.find(|path| path.is_file()).or_else(beside).or_else(|| self.by_stem(stem))
    }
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
