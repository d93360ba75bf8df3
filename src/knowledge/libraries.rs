//! The libraries and data files that drivers open after they have been loaded themselves.

use super::data::DataRow;
use super::runtime::{FILE, Runtime};
use std::sync::LazyLock;

/// Files that a runtime cannot do without, and that come in one package.
struct RuntimeNeed {
    /// How the names of the libraries start.
    libraries: Vec<&'static str>,
    data_files: Vec<&'static str>,
    part_of: &'static str,
}

static NEEDS: LazyLock<Vec<(Runtime, RuntimeNeed)>> = LazyLock::new(|| {
    let need = |row: DataRow| RuntimeNeed {
        libraries: row.texts("libraries"),
        data_files: row.texts("files"),
        part_of: row.text("part_of"),
    };
    let rows = FILE.rows("need", &["runtime", "libraries", "files", "part_of"]);
    rows.into_iter().map(|row| (Runtime::of_row(row), need(row))).collect()
});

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

fn file_name(path: &str) -> &str {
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
    let (_, need) = NEEDS.iter().find(|(_, need)| {
        starts_with_any(path, &need.libraries) || need.data_files.contains(&file_name(path))
    })?;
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
        for (_, need) in NEEDS.iter() {
            assert!(!need.libraries.iter().any(|library| is_optional(library)));
        }
        assert!(part_of("/usr/lib/clc/spirv64-mesa3d-.spv").unwrap().contains("libclc"));
        assert!(FAMILIES.iter().any(|family| family.has("/lib/libcuda.so.1")));
    }
}
