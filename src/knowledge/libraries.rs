//! The libraries and data files that drivers open after they have been loaded themselves.

use super::data::DataRow;
use super::runtime::{FILE, Runtime};
use std::sync::LazyLock;

/// Files that a runtime cannot do without, and that come in one package. `runtimes.toml` describes
/// the fields.
pub struct RuntimeNeed {
    runtimes: Vec<Runtime>,
    pub part_of: &'static str,
    pub when: &'static str,
    pub libraries: Vec<&'static str>,
    pub symbol: Option<&'static str>,
    pub files: Vec<&'static str>,
    pub patterns: Vec<&'static str>,
    pub is_opened_as_library: bool,
    pub is_run: bool,
    pub directories: Vec<&'static str>,
    pub otherwise: Vec<&'static str>,
    pub if_strings: Vec<&'static str>,
    pub unless_strings: Vec<&'static str>,
    pub if_files: Vec<&'static str>,
    pub unless_files: Vec<&'static str>,
}

#[rustfmt::skip]
const NEED_KEYS: [&str; 16] = [
    "runtime", "also", "part_of", "when", "libraries", "symbol", "files", "patterns", "opened", "run",
    "directories", "otherwise", "if_strings", "unless_strings", "if_files", "unless_files",
];

static NEEDS: LazyLock<Vec<RuntimeNeed>> =
    LazyLock::new(|| FILE.rows("need", &NEED_KEYS).into_iter().map(RuntimeNeed::of_row).collect());

impl RuntimeNeed {
    fn of_row(row: DataRow) -> RuntimeNeed {
        let mut runtimes = vec![Runtime::of_row(row)];
        if let Some(other) = row.optional_text("also") {
            runtimes.push(other.parse().unwrap_or_else(|_| row.reject("also")));
        }
        RuntimeNeed {
            runtimes,
            part_of: row.text("part_of"),
            when: row.optional_text("when").unwrap_or("when it starts"),
            libraries: row.texts("libraries"),
            symbol: row.optional_text("symbol"),
            files: row.texts("files"),
            patterns: row.texts("patterns"),
            is_opened_as_library: row.flag("opened"),
            is_run: row.flag("run"),
            directories: row.texts("directories"),
            otherwise: row.texts("otherwise"),
            if_strings: row.texts("if_strings"),
            unless_strings: row.texts("unless_strings"),
            if_files: row.texts("if_files"),
            unless_files: row.texts("unless_files"),
        }
    }

    pub fn has_library(&self, library: &str) -> bool {
        starts_with_any(library, &self.libraries)
    }
}

pub fn needs_of(runtime: Runtime) -> Vec<&'static RuntimeNeed> {
    NEEDS.iter().filter(|need| need.runtimes.contains(&runtime)).collect()
}

static OPTIONAL: LazyLock<Vec<&str>> = LazyLock::new(|| FILE.texts("optional", "libraries"));

/// Libraries that work only with those of their own release.
pub struct LibraryFamily {
    /// How their names start.
    members: Vec<&'static str>,
    /// The part of a member's real path that tells its release.
    pub release: fn(&str) -> Option<&str>,
    pub plural: &'static str,
    pub advice: &'static str,
}

pub static FAMILIES: LazyLock<Vec<LibraryFamily>> = LazyLock::new(|| {
    let family = |row: DataRow| LibraryFamily {
        members: row.texts("libraries"),
        release: match row.text("release_in") {
            "prefix" => release_in_prefix,
            "rocm-directory" => release_in_rocm_directory,
            "suffix" => release_in_suffix,
            _ => row.reject("release_in"),
        },
        plural: row.text("plural"),
        advice: row.text("advice"),
    };
    let rows = FILE.rows("family", &["libraries", "release_in", "plural", "advice"]);
    rows.into_iter().map(family).collect()
});

/// Builds for newer processors lie in directories below the library's own.
fn release_in_prefix(path: &str) -> Option<&str> {
    path.split("/lib").next()
}

/// AMD installs each release in a directory of its own, and distributions do not.
fn release_in_rocm_directory(path: &str) -> Option<&str> {
    Some(path.split('/').find(|part| part.starts_with("rocm-")).unwrap_or_default())
}

/// A single number after `.so` is only the version of the library's interface.
fn release_in_suffix(path: &str) -> Option<&str> {
    let (_, suffix) = path.rsplit_once(".so.")?;
    if suffix.contains('.') { Some(suffix) } else { None }
}

impl LibraryFamily {
    pub fn has(&self, library: &str) -> bool {
        starts_with_any(library, &self.members)
    }
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn starts_with_any(library: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| file_name(library).starts_with(start))
}

/// `libpocl` of `/usr/lib/libpocl.so.2.10.0`.
pub fn stem(library: &str) -> &str {
    file_name(library).split(".so").next().unwrap_or_default()
}

/// What a library or a data file is part of, if some runtime cannot do without it.
pub fn part_of(path: &str) -> Option<&'static str> {
    let need = NEEDS
        .iter()
        .find(|need| need.has_library(path) || need.files.contains(&file_name(path)))?;
    Some(need.part_of)
}

/// Whether drivers look for the library on healthy machines too, and go on without it.
pub fn is_optional(library: &str) -> bool {
    starts_with_any(library, &OPTIONAL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_valid() {
        for need in NEEDS.iter() {
            assert!(!need.libraries.iter().any(|library| is_optional(library)));
        }
        assert!(part_of("/usr/lib/clc/spirv64-mesa3d-.spv").unwrap().contains("libclc"));
        assert!(FAMILIES.iter().any(|family| family.has("/lib/libcuda.so.1")));
    }
}
