//! Compares installed files with the checksums that dpkg keeps of them.

use super::names::lossless;
use super::sysroot::{Sysroot, file_name, text};
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

/// Those of the files that differ from what their package installed, each with that package.
pub fn altered(root: &Sysroot, files: &[String]) -> Vec<(String, String)> {
    let real_paths = files.iter().filter_map(|file| Path::new(file).canonicalize().ok());
    let real_paths: Vec<_> = real_paths.filter(|path| path.is_file()).map(lossless).collect();
    let wanted: BTreeMap<_, _> = real_paths.iter().map(|path| (unmerged(path), path)).collect();

    // A diversion gives one path two packages, and the file may be either's.
    let mut recorded: BTreeMap<&str, Vec<(String, String)>> = BTreeMap::new();
    for list in root.list("/var/lib/dpkg/info") {
        let Some(package) = file_name(&list).strip_suffix(".md5sums") else { continue };
        for (sum, path) in text(&list).lines().filter_map(|line| line.split_once("  ")) {
            if let Some(real_path) = wanted.get(unmerged(path)) {
                recorded.entry(real_path).or_default().push((sum.into(), package.into()));
            }
        }
    }
    if recorded.is_empty() {
        return Vec::new();
    }
    // It is part of every system that has dpkg.
    let Ok(output) = Command::new("/usr/bin/md5sum").args(recorded.keys()).output() else {
        return Vec::new();
    };
    let mut altered = Vec::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let Some((sum, path)) = line.split_once("  ") else { continue };
        let Some(owners) = recorded.get(path) else { continue };
        if owners.iter().all(|(expected, _)| expected != sum) {
            altered.push((path.into(), owners[0].1.clone()));
        }
    }
    altered
}

/// A package may list `lib/x` for the file that really is `/usr/lib/x`.
fn unmerged(path: &str) -> &str {
    let relative = path.trim_start_matches('/');
    relative.strip_prefix("usr/").unwrap_or(relative)
}
