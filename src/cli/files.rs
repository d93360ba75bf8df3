//! Finds the saved reports among the files and directories that the user named, groups them by
//! host, and gives each host a name. It opens no file.

use crate::format::input::{is_dangling, is_stdin};
use crate::model::text::{escape, natural_key};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The endings that are no part of a host's name, the most faithful form of a report first. Any
/// other dot may be that of a domain name.
const ENDINGS: [&str; 9] = ["json", "raw", "txt", "human", "list", "clinfo", "log", "out", "gz"];
/// An empty file with one of these endings is not a host that failed to report.
const NEVER_HOSTS: [&str; 5] = ["err", "stderr", "md", "lock", "tmp"];

/// The files that may hold one host's report.
pub struct HostFiles {
    /// The host's name. No two hosts have the same.
    pub name: String,
    /// The most faithful form of the report comes first. There is at least one.
    pub paths: Vec<PathBuf>,
    /// The position among the arguments of the directory that it was found in, or `None` if the
    /// file itself was an argument.
    pub directory: Option<usize>,
}

/// The hosts in the order given, each once, and a message for each directory that cannot be listed.
pub fn find(arguments: &[PathBuf]) -> (Vec<HostFiles>, Vec<String>) {
    let mut hosts = Vec::new();
    let mut errors = Vec::new();
    for (position, argument) in arguments.iter().enumerate() {
        if is_directory(argument) {
            for paths in group_by_host(files_below(argument, &mut errors)) {
                hosts.push(HostFiles { name: String::new(), paths, directory: Some(position) });
            }
        } else {
            let paths = vec![argument.clone()];
            hosts.push(HostFiles { name: String::new(), paths, directory: None });
        }
    }
    // A file may be named twice, or be in a directory that is named too.
    let mut seen = HashSet::new();
    hosts.retain(|host| {
        let path = &host.paths[0];
        seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone()))
    });
    let stems: Vec<_> = hosts.iter().map(|host| SplitPath::of(&host.paths[0]).stem).collect();
    for (host, name) in hosts.iter_mut().zip(host_names(&stems)) {
        host.name = name;
    }
    (hosts, errors)
}

/// `-` is standard input, even if there is a directory of that name.
pub fn is_directory(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

/// Whether the file's name says that it is JSON. It is then an error if it is no report.
pub fn is_json(path: &Path) -> bool {
    SplitPath::of(path).endings.iter().any(|&ending| ENDINGS[ending] == "json")
}

/// Whether a file that holds no report may be that of a host that failed to write one.
pub fn may_be_host(path: &Path) -> bool {
    position_of_ending(path, &NEVER_HOSTS).is_none()
}

fn position_of_ending(path: &Path, endings: &[&str]) -> Option<usize> {
    let extension = path.extension()?;
    endings.iter().position(|ending| extension.eq_ignore_ascii_case(ending))
}

/// A path with its known endings taken off.
struct SplitPath {
    stem: PathBuf,
    /// The positions in `ENDINGS` of those that it had, sorted.
    endings: Vec<usize>,
}

impl SplitPath {
    fn of(path: &Path) -> SplitPath {
        let mut stem = path.to_path_buf();
        let mut endings = Vec::new();
        while let Some(ending) = position_of_ending(&stem, &ENDINGS) {
            stem.set_extension("");
            endings.push(ending);
        }
        endings.sort();
        SplitPath { stem, endings }
    }
}

/// Every file below the directory that is not hidden. What cannot be listed goes to `errors`.
fn files_below(directory: &Path, errors: &mut Vec<String>) -> Vec<PathBuf> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut paths = Vec::new();
    for entry in WalkDir::new(directory).follow_links(true).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => match error.path() {
                // Reading the link will say what is wrong, under its host's name.
                Some(path) if is_dangling(path) => paths.push(path.to_path_buf()),
                _ => errors.push(error.to_string()),
            },
        }
    }
    paths
}

/// For each host, its files with the most faithful first. `node2` comes before `node10`.
fn group_by_host(paths: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let mut files: Vec<_> = paths.into_iter().map(|path| (SplitPath::of(&path), path)).collect();
    files.sort_by_cached_key(|(SplitPath { stem, endings }, path)| {
        let host_order = (natural_key(stem.as_os_str().as_encoded_bytes()), stem.clone());
        // A file with no known ending is tried last.
        let form_order = (endings.is_empty(), endings.clone());
        (host_order, form_order, path.clone())
    });
    // Two files of one form, such as `n1.json` and `n1.JSON`, are two reports.
    let hosts = files
        .chunk_by(|(file, _), (next, _)| file.stem == next.stem && file.endings != next.endings);
    hosts.map(|files| files.iter().map(|(_, path)| path.clone()).collect()).collect()
}

/// The last `depth` parts of the path.
fn last_parts(path: &Path, depth: usize) -> String {
    if is_stdin(path) {
        return "stdin".into();
    }
    let skipped = path.components().count().saturating_sub(depth);
    let tail: PathBuf = path.components().skip(skipped).collect();
    tail.to_string_lossy().into()
}

/// A distinct name for each stem. Files of one name keep as many of their directories as tell them
/// apart.
fn host_names(stems: &[PathBuf]) -> Vec<String> {
    let mut names: Vec<_> = stems.iter().map(|stem| last_parts(stem, 1)).collect();
    let deepest = stems.iter().map(|stem| stem.components().count()).max().unwrap_or(0);
    for depth in 2..=deepest {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for name in &names {
            *uses.entry(name.clone()).or_default() += 1;
        }
        for (name, stem) in names.iter_mut().zip(stems) {
            if uses[name.as_str()] > 1 {
                *name = last_parts(stem, depth);
            }
        }
    }
    // The arguments `a` and `a.json` still have one name, and two names may be equal once they are
    // escaped. The later ones get a number.
    let mut taken = HashSet::new();
    for name in &mut names {
        let plain = name.clone();
        let mut number = 1;
        while !taken.insert(escape(name).into_owned()) {
            number += 1;
            *name = format!("{plain}#{number}");
        }
    }
    names
}
