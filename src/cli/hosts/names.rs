//! The names of hosts: what a file's name says, when two names are alike, and how to tell equal ones
//! apart.

use crate::model::text::escape;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The endings that are no part of a host's name, the most faithful form of a report first. Any
/// other dot may be that of a domain name.
const ENDINGS: [&str; 9] = ["json", "raw", "txt", "human", "list", "clinfo", "log", "out", "gz"];

/// The known endings of a file, as sorted positions in `ENDINGS`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileEndings(Vec<usize>);

impl FileEndings {
    /// Takes the known endings off a path.
    pub fn split(path: &Path) -> (PathBuf, FileEndings) {
        let mut stem = path.to_path_buf();
        let mut endings = Vec::new();
        while let Some(extension) = stem.extension() {
            let is_it = |ending: &&str| extension.eq_ignore_ascii_case(ending);
            let Some(position) = ENDINGS.iter().position(is_it) else { break };
            stem.set_extension("");
            endings.push(position);
        }
        endings.sort_unstable();
        (stem, FileEndings(endings))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_json(&self) -> bool {
        self.0.iter().any(|&position| ENDINGS[position] == "json")
    }
}

pub fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn has_number(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit())
}

/// A name with `#` for each of its numbers, which is the same for `gpu4` and `GPU12`.
pub fn series(name: &str) -> String {
    let mut series = String::new();
    for c in name.chars() {
        if !c.is_ascii_digit() {
            series.push(c.to_ascii_lowercase());
        } else if !series.ends_with('#') {
            series.push('#');
        }
    }
    series
}

/// What the names of one site's hosts have in common, even across series.
#[derive(PartialEq, Eq, Hash)]
pub struct NameForm {
    has_number: bool,
    has_capital: bool,
    domain: String,
}

impl NameForm {
    pub fn of(name: &str) -> NameForm {
        let (host, domain) = name.split_once('.').unwrap_or((name, ""));
        let has_capital = host.starts_with(char::is_uppercase);
        NameForm { has_number: has_number(host), has_capital, domain: series(domain) }
    }
}

/// The last `depth` parts of the path.
fn last_parts(path: &Path, depth: usize) -> String {
    let skipped = path.components().count().saturating_sub(depth);
    let tail: PathBuf = path.components().skip(skipped).collect();
    tail.to_string_lossy().into()
}

/// A distinct name for each stem. Files of one name keep as many of their directories as tell them
/// apart.
pub fn distinct(stems: &[&Path]) -> Vec<String> {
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
