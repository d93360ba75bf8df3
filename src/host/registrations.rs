//! The drivers and layers that are installed, beyond those that a loader reads.

use super::elf::soname_of;
use super::libraries::{Libraries, distinct, matching};
use super::names::lossless;
use super::sysroot::{Sysroot, entries, file_name, open_regular, text, variable};
use crate::format::encoding;
use crate::knowledge::runtime::{RUNTIME_LIBRARIES, Runtime, icd_directories};
use crate::probe::registry::{self, LoaderRules, Registration};
use std::io::Read;
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 4096;

/// The name that the writer of a spoiled `.icd` file meant. It is empty if the file is no text.
pub fn meant_name(text: &str) -> String {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let line = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let is_binary = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    let is_text = line.len() < LONGEST_NAME && !line.contains(is_binary);
    if is_text { line.trim_matches(['"', '\'']).into() } else { String::new() }
}

/// Whether the name that a loader takes from an `.icd` file shows that the file is itself a library.
pub fn is_library_itself(name: &str) -> bool {
    name.starts_with("\x7fELF")
}

/// The library that a registration is meant to name. It is empty if nothing shows that.
pub fn meant_library(entry: &Registration, libraries: &Libraries) -> String {
    let name = meant_name(&entry.library);
    match &entry.source {
        // A real file may have a name that looks spoiled.
        _ if Path::new(&entry.library).is_file() => entry.library.clone(),
        registry::IcdSource::File(file) if name.is_empty() => {
            library_in_whole_file(file, &entry.library, libraries).unwrap_or_default()
        }
        _ => name,
    }
}

/// A loader stops at the first zero byte, and ocl-icd at the first newline. `start` is what it read.
fn library_in_whole_file(file: &Path, start: &str, libraries: &Libraries) -> Option<String> {
    let mut opened = open_regular(file).ok()?;
    if !is_library_itself(start) {
        let mut bytes = Vec::new();
        opened.read_to_end(&mut bytes).ok()?;
        return Some(meant_name(&encoding::decode(&bytes)));
    }
    if let Ok(target) = file.read_link() {
        return Some(lossless(file.parent()?.join(target)));
    }
    let soname = soname_of(&opened).ok()??;
    libraries.anywhere(&soname).first().map(lossless)
}

/// What is wrong with the text of an `.icd` file that is not the name it was meant to be.
pub fn text_defect(text: &str) -> &'static str {
    // The byte-order mark of UTF-16 is no UTF-8, and a zero byte follows within a character.
    let after_utf16_mark = text.strip_prefix("\u{fffd}\u{fffd}");
    if is_library_itself(text) {
        "is a library, and should only name one"
    } else if after_utf16_mark.is_some_and(|rest| rest.len() <= 1) {
        "is in UTF-16"
    } else if text.starts_with('\u{feff}') {
        "starts with a byte-order mark"
    } else if text.contains('\r') {
        "has Windows line endings (CRLF)"
    } else if text.contains('\n') {
        "has more than one line"
    } else if text.starts_with('#') {
        "starts with a comment"
    } else if text.trim() != text {
        "has a stray space"
    } else if text.starts_with(['"', '\'']) {
        "has quotes around the name"
    } else {
        "is not plain text"
    }
}

/// The `.lay` files that a loader reads.
pub fn layer_files(root: &Sysroot) -> Vec<String> {
    let chosen = variable("OPENCL_LAYER_PATH").map(PathBuf::from);
    let files = entries(&chosen.unwrap_or_else(|| root.path("/etc/OpenCL/layers")));
    files.into_iter().filter(|file| file_name(file).ends_with(".lay")).map(lossless).collect()
}

/// Each library that the loader does not hear of, with what names it, if anything does.
pub fn unread(
    root: &Sysroot,
    rules: &LoaderRules,
    registered: &[Registration],
    libraries: &Libraries,
) -> Vec<(String, Option<registry::IcdSource>)> {
    let directories = all_icd_directories(root, rules);
    let mut named: Vec<String> =
        registered.iter().map(|entry| meant_library(entry, libraries)).collect();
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
    for file in directories.iter().flat_map(|directory| entries(directory)) {
        if is_set_aside(&file) {
            named.push(text(file));
        }
    }
    found.extend(unnamed_runtimes(&named, libraries).into_iter().map(|library| (library, None)));
    found
}

/// The directories from which this loader or another might read `.icd` files.
fn all_icd_directories(root: &Sysroot, rules: &LoaderRules) -> Vec<PathBuf> {
    let mut directories = Vec::new();
    for pattern in icd_directories() {
        directories.extend(matching(root, pattern));
    }
    directories.push(root.path(&rules.directory));
    let path = |name| std::env::var_os(name).map(PathBuf::from);
    directories.extend(path("OPENCL_VENDOR_PATH"));
    directories.extend(path("CONDA_PREFIX").map(|prefix| prefix.join("etc/OpenCL/vendors")));
    directories.extend(path("OCL_ICD_VENDORS").iter().flat_map(std::env::split_paths));
    distinct(directories)
}

/// A file such as `pocl.icd.disabled` shows that its driver is left out on purpose, unless a
/// package manager left it.
pub fn is_set_aside(file: &Path) -> bool {
    let Some((_, ending)) = file_name(file).split_once(".icd.") else { return false };
    !["dpkg-", "rpm", "pac"].iter().any(|start| ending.starts_with(start))
}

/// The library of each installed runtime that none of the `named` libraries belongs to.
fn unnamed_runtimes(named: &[String], libraries: &Libraries) -> Vec<String> {
    let mut taken: Vec<_> = named.iter().filter_map(|name| Runtime::of_library(name)).collect();
    let mut found = Vec::new();
    for known in RUNTIME_LIBRARIES.iter() {
        // `libcl.so` is too plain a name to search for, and a simulator is not meant to be registered.
        let is_searched = !known.name.contains('.') && known.runtime != Runtime::Oclgrind;
        if !is_searched || taken.contains(&known.runtime) {
            continue;
        }
        let Some(file) = libraries.by_stem(known.name).map(lossless) else { continue };
        // Its directory may show that the file is another runtime's, which has the same name.
        if Runtime::of_library(&file).is_some_and(|runtime| !taken.contains(&runtime)) {
            found.push(file);
        }
        taken.push(known.runtime);
    }
    found
}
