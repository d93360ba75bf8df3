//! The tree in which `/sys`, `/dev`, `/proc` and `/etc` are looked up.

use super::names::lossless;
pub use crate::probe::registry::entries;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The directory that stands for `/`.
pub struct Sysroot(pub PathBuf);

impl Sysroot {
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// A path as it is seen from inside the tree.
    pub fn inside(&self, path: &str) -> String {
        Path::new(path).strip_prefix(&self.0).map_or(path.into(), |it| format!("/{}", it.display()))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn text(&self, path: &str) -> String {
        text(self.path(path))
    }

    /// A directory's entries, sorted.
    pub fn list(&self, directory: &str) -> Vec<PathBuf> {
        let mut found = entries(&self.path(directory));
        found.sort_unstable();
        found
    }
}

/// A file's trimmed text, or nothing: any of these files may be absent or closed to us.
pub fn text(path: impl AsRef<Path>) -> String {
    // Reading a pipe or a device might never end.
    if !path.as_ref().is_file() {
        return String::new();
    }
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).trim().into()
}

/// Opens only a regular file, since opening a pipe or a device might never end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// Whether this user may not read the file, or may not enter a directory on the way to it.
pub fn is_closed(path: &Path) -> bool {
    open_regular(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

/// As drivers and loaders see it, for which empty is unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(lossless)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// What follows `label` on the first line that starts with it.
pub fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(label)).map(str::trim)
}

/// The text without the blanks and NULs that pad it, or `None` if that leaves nothing.
pub fn stated(text: &str) -> Option<String> {
    let text = text.trim_matches(|c: char| c == '\0' || c.is_whitespace());
    if text.is_empty() { None } else { Some(text.into()) }
}
