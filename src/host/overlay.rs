//! Several trees seen as one file system, as if they had been installed together.
//!
//! Links are followed here and never by the kernel, so an absolute link or `..` cannot leave the
//! trees. Paths within the overlay are absolute and use `/` on every system.

use crate::knowledge::libraries::file_name;
use crate::probe::watch::ownership;
use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Linux follows no more links in one path.
const MOST_LINKS: usize = 40;
/// No directory of libraries is as large.
const MOST_NAMES: usize = 100_000;
/// How far a directory is searched for a name that is not UTF-8, since each such name costs a search.
const MOST_NAMES_COMPARED: usize = 256;

/// The layers, the uppermost first.
pub struct Overlay {
    layers: Vec<Layer>,
}

/// One directory or file of this machine, at its place in the overlay.
#[derive(Clone)]
pub struct Layer {
    pub source: PathBuf,
    /// Where it appears, without a final slash. That is empty for the root.
    pub mount: String,
    /// It is being checked, and is not the system below.
    pub is_packaged: bool,
    /// The paths at which it has nothing, whatever its source holds.
    pub hidden: Vec<String>,
}

/// A file or directory that was found.
#[derive(Clone)]
pub struct OverlayFile {
    /// Its path, with no link in it. That is empty for the root.
    pub path: String,
    pub is_packaged: bool,
    /// The file itself, or a directory on the way to it, if only its owner or group may use it.
    pub closed: Option<String>,
    /// The layers that have it, the uppermost first. Only a directory has more or less than one.
    copies: Vec<LayerFile>,
}

#[derive(Clone)]
struct LayerFile {
    layer: usize,
    source: PathBuf,
    metadata: Metadata,
}

/// Why a path leads to no file.
#[derive(Clone, PartialEq)]
pub enum PathError {
    Absent,
    /// With the target of the link.
    Dangling(String),
    LinkLoop,
}

impl std::fmt::Display for PathError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            PathError::Absent => write!(f, "does not exist"),
            PathError::Dangling(target) => write!(f, "is a link to {target}, which is not there"),
            PathError::LinkLoop => write!(f, "leads into a loop of links"),
        }
    }
}

pub fn directory_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Whether the path is the directory or lies below it.
pub fn is_within(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Names in the overlay are text, with a replacement character for bytes that are not UTF-8.
fn entry_of(directory: &Path, name: &str) -> PathBuf {
    if name.contains(char::REPLACEMENT_CHARACTER) {
        for entry in directory.read_dir().into_iter().flatten().flatten().take(MOST_NAMES_COMPARED)
        {
            if entry.file_name().to_string_lossy() == name {
                return entry.path();
            }
        }
    }
    directory.join(name)
}

impl Layer {
    /// The system on which the other layers are installed.
    pub fn root(source: PathBuf) -> Layer {
        Layer { source, mount: String::new(), is_packaged: false, hidden: Vec::new() }
    }
}

impl OverlayFile {
    pub fn is_directory(&self) -> bool {
        self.copies.first().is_none_or(|copy| copy.metadata.is_dir())
    }

    pub fn is_link(&self) -> bool {
        self.copies.first().is_some_and(|copy| copy.metadata.is_symlink())
    }

    /// Where it lies on this machine.
    pub fn source(&self) -> Option<&Path> {
        Some(&self.copies.first()?.source)
    }

    pub fn size(&self) -> u64 {
        self.copies.first().map_or(0, |copy| copy.metadata.len())
    }

    /// Whether a user who is not its owner has these of the bits 4 (read) and 1 (execute).
    pub fn lets_others(&self, bits: u32) -> bool {
        let owned = self.copies.first().and_then(|copy| ownership(&copy.source));
        owned.is_none_or(|(_, _, mode)| mode & bits == bits)
    }

    /// Refuses all but a regular file, since opening a pipe or a device might never end.
    pub fn open(&self) -> io::Result<File> {
        match self.copies.first() {
            Some(copy) if copy.metadata.is_file() => File::open(&copy.source),
            _ => Err(io::Error::other("not a regular file")),
        }
    }

    /// No more than the first `limit` bytes.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // A file in /proc claims to be empty, and reading it may block.
        self.open()?.take(limit.min(self.size())).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Overlay {
    pub fn new(layers: Vec<Layer>) -> Overlay {
        let mut overlay = Overlay { layers };
        let mut contested = Vec::new();
        overlay.find_contested(&overlay.top(), 3, &mut contested);
        for path in contested {
            overlay.install_through_link(&path);
        }
        overlay
    }

    /// One tree alone, as the root.
    pub fn of_tree(tree: &Path) -> Overlay {
        Overlay::new(vec![Layer::root(tree.into())])
    }

    /// Follows every link.
    pub fn find(&self, path: &str) -> Result<OverlayFile, PathError> {
        let mut pending: Vec<String> = path.rsplit('/').map(String::from).collect();
        let (mut current, mut parents) = (self.top(), Vec::new());
        let (mut links, mut last_target, mut closed) = (0, None, None);
        while let Some(name) = pending.pop() {
            if !current.is_directory() {
                return Err(PathError::Absent);
            }
            if name == ".." {
                current = parents.pop().unwrap_or(current);
            }
            if ["", ".", ".."].contains(&name.as_str()) {
                continue;
            }
            let Some(child) = self.child(&current, &name) else {
                return Err(last_target.map_or(PathError::Absent, PathError::Dangling));
            };
            if !child.is_link() {
                closed = closed.or(child.closed.clone());
                parents.push(std::mem::replace(&mut current, child));
                continue;
            }
            links += 1;
            if links > MOST_LINKS {
                return Err(PathError::LinkLoop);
            }
            let target = child.copies[0].source.read_link().unwrap_or_default();
            let target = target.to_string_lossy().into_owned();
            if target.starts_with('/') {
                (current, parents) = (self.top(), Vec::new());
            }
            let is_last = pending.is_empty();
            pending.extend(target.rsplit('/').map(String::from));
            if is_last {
                last_target = Some(target);
            }
        }
        Ok(OverlayFile { closed, ..current })
    }

    /// Follows every link but one at the end of the path.
    pub fn find_link(&self, path: &str) -> Option<OverlayFile> {
        self.child(&self.find(directory_of(path)).ok()?, file_name(path))
    }

    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_ok()
    }

    /// The start of a text file, or nothing if it cannot be read.
    pub fn text(&self, path: &str) -> String {
        let bytes = self.find(path).ok().and_then(|file| file.read(1 << 20).ok());
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
    }

    /// The names in a directory, sorted.
    pub fn names(&self, directory: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let Ok(directory) = self.find(directory) else { return names };
        for copy in directory.copies.iter().filter(|copy| copy.metadata.is_dir()) {
            let Ok(listing) = copy.source.read_dir() else { continue };
            for entry in listing.flatten().take(MOST_NAMES) {
                names.insert(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names
    }

    /// The paths that match a shell's pattern, sorted. A dangling link matches too.
    pub fn matching(&self, pattern: &str) -> Vec<String> {
        let mut paths = vec![String::new()];
        for part in pattern.split('/').filter(|part| !part.is_empty()) {
            let wildcard =
                if part.contains(['*', '?']) { glob::Pattern::new(part).ok() } else { None };
            let mut longer = Vec::new();
            // Links to a parent would multiply the paths with each wildcard.
            for path in paths.iter().take(256) {
                let Some(wildcard) = &wildcard else {
                    longer.push(format!("{path}/{part}"));
                    continue;
                };
                for name in self.names(path).iter().filter(|name| wildcard.matches(name)) {
                    longer.push(format!("{path}/{name}"));
                }
            }
            paths = longer;
        }
        paths.truncate(1024);
        paths.retain(|path| self.find_link(path).is_some());
        paths
    }

    fn top(&self) -> OverlayFile {
        let copies = self.copies(&[], "");
        OverlayFile { path: String::new(), is_packaged: false, closed: None, copies }
    }

    /// What each layer has at `path`, given the copies of its directory.
    fn copies(&self, parents: &[LayerFile], path: &str) -> Vec<LayerFile> {
        let mut copies = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let parent = parents.iter().find(|copy| copy.layer == index && copy.metadata.is_dir());
            let source = match parent {
                _ if layer.hidden.iter().any(|hidden| hidden == path) => continue,
                _ if layer.mount == path => layer.source.clone(),
                Some(parent) => entry_of(&parent.source, file_name(path)),
                None => continue,
            };
            if let Ok(metadata) = source.symlink_metadata() {
                copies.push(LayerFile { layer: index, source, metadata });
            }
        }
        copies
    }

    fn child(&self, directory: &OverlayFile, name: &str) -> Option<OverlayFile> {
        let path = format!("{}/{name}", directory.path);
        let mut copies = self.copies(&directory.copies, &path);
        // The directories above a mount exist, and their modes are no part of what is checked.
        let is_above_mount =
            self.layers.iter().any(|layer| layer.mount != path && is_within(&layer.mount, &path));
        if is_above_mount {
            copies.retain(|copy| copy.metadata.is_dir());
        } else if copies.is_empty() {
            return None;
        }
        let is_packaged = copies.first().is_some_and(|copy| self.layers[copy.layer].is_packaged);
        let mut file = OverlayFile { path, is_packaged, closed: None, copies };
        let needed_bit = if file.is_directory() { 1 } else { 4 };
        if !is_above_mount && !file.is_link() && !file.lets_others(needed_bit) {
            file.closed = Some(file.path.clone());
        }
        Some(file)
    }

    /// Collects the paths at which one layer has a directory and another a link, as `/lib` is.
    fn find_contested(&self, directory: &OverlayFile, depth: usize, found: &mut Vec<String>) {
        if depth == 0 || directory.copies.len() < 2 {
            return;
        }
        for name in self.names(&directory.path) {
            let Some(child) = self.child(directory, &name) else { continue };
            if !child.copies.iter().any(|copy| copy.metadata.is_dir()) {
                continue;
            }
            if child.copies.iter().any(|copy| copy.metadata.is_symlink()) {
                found.push(child.path);
            } else {
                self.find_contested(&child, depth - 1, found);
            }
        }
    }

    /// Package managers keep a link to a directory, and put the files where it leads.
    fn install_through_link(&mut self, path: &str) {
        let Some(OverlayFile { mut copies, .. }) = self.find_link(path) else { return };
        copies.retain(|copy| copy.metadata.is_dir());
        let before = self.layers.clone();
        for copy in &copies {
            self.layers[copy.layer].hidden.push(path.into());
        }
        let Some(target) = self.find(path).ok().filter(OverlayFile::is_directory) else {
            self.layers = before;
            return;
        };
        for LayerFile { layer, source, .. } in copies.into_iter().rev() {
            let (mount, is_packaged) = (target.path.clone(), self.layers[layer].is_packaged);
            self.layers.insert(layer + 1, Layer { source, mount, is_packaged, hidden: Vec::new() });
        }
    }
}
