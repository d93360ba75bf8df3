//! Finds the saved reports, and names their hosts.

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
    /// No two hosts have the same.
    pub name: String,
    /// The best first. There is at least one.
    pub paths: Vec<PathBuf>,
    /// The position among the arguments of the directory that it was found in.
    pub directory: Option<usize>,
}

/// The hosts in the order given, each once, and a message for each directory that failed.
pub fn find(arguments: &[PathBuf]) -> (Vec<HostFiles>, Vec<String>) {
    let (mut hosts, mut errors) = (Vec::new(), Vec::new());
    let host = |paths, directory| HostFiles { name: String::new(), paths, directory };
    for (position, argument) in arguments.iter().enumerate() {
        if is_directory(argument) {
            let found = below(argument, &mut errors);
            hosts.extend(found.into_iter().map(|paths| host(paths, Some(position))));
        } else {
            hosts.push(host(vec![argument.clone()], None));
        }
    }
    let mut seen = HashSet::new();
    let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
    hosts.retain(|host| seen.insert(absolute(&host.paths[0])));
    let stems: Vec<_> = hosts.iter().map(|host| split(&host.paths[0]).0).collect();
    hosts.iter_mut().zip(names(&stems)).for_each(|(host, name)| host.name = name);
    (hosts, errors)
}

pub fn is_directory(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

fn position_of_ending(path: &Path, endings: &[&str]) -> Option<usize> {
    let extension = path.extension()?;
    endings.iter().position(|ending| extension.eq_ignore_ascii_case(ending))
}

/// The path without its known endings, and their positions in `ENDINGS`, sorted.
fn split(path: &Path) -> (PathBuf, Vec<usize>) {
    let (mut stem, mut endings) = (path.to_path_buf(), Vec::new());
    while let Some(ending) = position_of_ending(&stem, &ENDINGS) {
        stem.set_extension("");
        endings.push(ending);
    }
    endings.sort();
    (stem, endings)
}

/// Its name says that it is a report, so it is an error if it is none.
pub fn is_json(path: &Path) -> bool {
    split(path).1.first() == Some(&0)
}

pub fn may_be_host(path: &Path) -> bool {
    position_of_ending(path, &NEVER_HOSTS).is_none()
}

/// For each host, its files.
fn below(directory: &Path, errors: &mut Vec<String>) -> Vec<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut paths = Vec::new();
    for entry in WalkDir::new(directory).follow_links(true).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(_) => {}
            // Reading it will say what is wrong, under its host's name.
            Err(error) if error.path().is_some_and(is_dangling) => {
                paths.extend(error.path().map(Path::to_path_buf));
            }
            Err(error) => errors.push(error.to_string()),
        }
    }
    let mut files: Vec<_> = paths.into_iter().map(|path| (split(&path), path)).collect();
    files.sort_by_cached_key(|((stem, endings), path)| {
        (
            natural_key(stem.as_os_str().as_encoded_bytes()),
            stem.clone(),
            endings.is_empty(),
            endings.clone(),
            path.clone(),
        )
    });
    // Two files of one form, such as `n1.json` and `n1.JSON`, are two reports.
    let hosts = files.chunk_by(|(one, _), (other, _)| one.0 == other.0 && one.1 != other.1);
    hosts.map(|files| files.iter().map(|(_, path)| path.clone()).collect()).collect()
}

/// The last `depth` parts of the path.
fn label(path: &Path, depth: usize) -> String {
    if is_stdin(path) {
        return "stdin".into();
    }
    let parts = path.components();
    let tail: PathBuf = parts.clone().skip(parts.count().saturating_sub(depth)).collect();
    tail.to_string_lossy().into()
}

/// Files of one name keep as many of their directories as tell them apart.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let mut hosts: Vec<_> = paths.iter().map(|path| label(path, 1)).collect();
    for depth in 2..=paths.iter().map(|path| path.components().count()).max().unwrap_or(0) {
        let mut uses: HashMap<String, usize> = HashMap::new();
        hosts.iter().for_each(|host| *uses.entry(host.clone()).or_default() += 1);
        for (host, path) in hosts.iter_mut().zip(paths).filter(|(host, _)| uses[*host] > 1) {
            *host = label(path, depth);
        }
    }
    // `a` and `a.json` in one directory still agree, and so may names once they are escaped.
    let mut taken = HashSet::new();
    for host in &mut hosts {
        let name = host.clone();
        for number in 2.. {
            if taken.insert(escape(host).into_owned()) {
                break;
            }
            *host = format!("{name}#{number}");
        }
    }
    hosts
}
