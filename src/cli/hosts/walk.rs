//! Lists what is in the directories that the user named, each thing once whatever links lead to it.
//! It opens no file.

use super::names::{FileEndings, last_part};
use crate::format::input::{is_stdin, open_error};
use crate::model::sorting::StableSort;
use crate::model::{Error, ErrorKind};
use std::collections::{HashSet, VecDeque};
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

/// The endings that editors and people give to an earlier or unfinished copy of a file.
const BACKUP_ENDINGS: [&str; 6] = ["~", "#", ".bak", ".old", ".orig", ".tmp"];

pub struct WalkedPath {
    pub path: PathBuf,
    /// The position of the argument that led to it.
    pub argument: usize,
    /// 0 for the argument itself, 1 for what is directly in it, and so on.
    pub depth: usize,
    pub kind: PathKind,
}

pub enum PathKind {
    File,
    Folder,
    /// Such as a FIFO, which must not be opened, since nothing may ever write to it.
    NoFile(Error),
    Unreadable(Error),
}

#[derive(Default)]
pub struct DirectoryWalk {
    pub paths: Vec<WalkedPath>,
    /// What was skipped, and why.
    pub notes: Vec<String>,
    /// The arguments that overlap with an earlier one, which has their files.
    pub repeated_arguments: HashSet<usize>,
    /// Files and folders, by paths that lead through no link to a folder.
    seen: HashSet<PathBuf>,
}

/// `-` is standard input, even if there is a directory of that name.
pub fn is_directory(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

impl DirectoryWalk {
    pub fn of(arguments: &[PathBuf]) -> DirectoryWalk {
        let mut walk = DirectoryWalk::default();
        for (argument, path) in arguments.iter().enumerate() {
            let named = |kind| WalkedPath { path: path.clone(), argument, depth: 0, kind };
            if is_directory(path) {
                walk.add_tree(named(PathKind::Folder));
                continue;
            }
            if walk.seen.insert(in_real_folder(path).unwrap_or_else(|| path.clone())) {
                walk.paths.push(named(PathKind::File));
            }
        }
        walk.drop_aliases();
        walk
    }

    fn add_tree(&mut self, root: WalkedPath) {
        let real_root = root.path.canonicalize().unwrap_or_default();
        // Links wait at the back, so that a folder is known by its own name if it has one here.
        let mut folders = VecDeque::from([root]);
        while let Some(mut folder) = folders.pop_front() {
            let real = folder.path.canonicalize().unwrap_or_else(|_| folder.path.clone());
            let leads_up = folder.depth > 0 && real_root.starts_with(&real);
            if leads_up || !self.seen.insert(real.clone()) {
                if folder.depth > 0 && folder.path.is_symlink() {
                    self.skip(&folder.path, "a link to a folder that is read already");
                } else {
                    self.repeated_arguments.insert(folder.argument);
                }
                continue;
            }
            match visible_entries(&folder.path) {
                Ok(entries) => self.add_entries(&folder, &real, entries, &mut folders),
                Err(error) => folder.kind = PathKind::Unreadable(error.into()),
            }
            if folder.depth > 0 || !matches!(folder.kind, PathKind::Folder) {
                self.paths.push(folder);
            }
        }
    }

    fn add_entries(
        &mut self,
        folder: &WalkedPath,
        real_folder: &Path,
        entries: Vec<DirEntry>,
        folders: &mut VecDeque<WalkedPath>,
    ) {
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name());
            if is_backup(&path) {
                self.skip(&path, "a backup");
                continue;
            }
            let (argument, depth) = (folder.argument, folder.depth + 1);
            let found = WalkedPath { path, argument, depth, kind: kind_of(&entry) };
            match found.kind {
                PathKind::Folder if found.path.is_symlink() => folders.push_back(found),
                PathKind::Folder => folders.push_front(found),
                _ if self.seen.insert(real_folder.join(name)) => self.paths.push(found),
                _ => {
                    self.repeated_arguments.insert(argument);
                }
            }
        }
    }

    /// Drops links such as `latest.json` to a file that is read already. One with a number, such as
    /// `gpu2.json`, is a host of its own, and so is one in a host's own folder.
    fn drop_aliases(&mut self) {
        for found in std::mem::take(&mut self.paths) {
            let name = found.path.file_name().unwrap_or_default();
            let may_be_alias = found.depth > 0
                && matches!(found.kind, PathKind::File)
                && !name.as_encoded_bytes().iter().any(u8::is_ascii_digit)
                && found.path.is_symlink();
            let is_read =
                |target: PathBuf| target.file_name() != Some(name) && self.seen.contains(&target);
            if may_be_alias && found.path.canonicalize().is_ok_and(is_read) {
                self.skip(&found.path, "a link to a file that is read already");
            } else {
                self.paths.push(found);
            }
        }
    }

    fn skip(&mut self, path: &Path, what: &str) {
        self.notes.push(format!("{}: skipped, since it is {what}", path.display()));
    }
}

/// The file's path with the links among its folders resolved. A link at its end stays.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    // A bare name has an empty parent, which cannot be resolved.
    let folder = Path::new(".").join(file).parent()?.canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}

/// Such as `gpu3.json.bak` or `gpu3.bak.json`.
fn is_backup(path: &Path) -> bool {
    let name = last_part(&FileEndings::split(path).0).to_lowercase();
    BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn visible_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.stable_sort_by_key(DirEntry::file_name);
    Ok(entries)
}

fn kind_of(entry: &DirEntry) -> PathKind {
    let mut file_type = entry.file_type();
    if file_type.as_ref().is_ok_and(|it| it.is_symlink()) {
        file_type = entry.path().metadata().map(|target| target.file_type());
    }
    match file_type {
        Ok(it) if it.is_dir() => PathKind::Folder,
        Ok(it) if it.is_file() => PathKind::File,
        Ok(_) => PathKind::NoFile(Error::new(ErrorKind::NotAReport, "not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            PathKind::NoFile(open_error(&entry.path(), error))
        }
        Err(error) => PathKind::Unreadable(error.into()),
    }
}
