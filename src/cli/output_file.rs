//! The one way in which a command writes a file.
//!
//! An existing file is replaced only if it is empty or of the kind being written, so that a slip
//! such as `--junit reports/*` destroys nothing. The new contents are written beside it and then
//! renamed, so that a full disk or a killed run leaves the old ones. Pipes, devices and our own
//! standard streams have no contents to lose, and are simply written to.

use super::terminal;
use crate::format::{encoding, junit};
use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use tempfile::NamedTempFile;

/// How much of an existing file is read to tell its kind. `doctor --load` reads no more either.
const MOST_BYTES_READ: u64 = 16 << 20;
/// Linux follows no longer chain of symbolic links.
const MOST_LINKS: usize = 40;

/// What a file that we write holds.
#[derive(Clone, Copy, strum::Display)]
pub enum FileKind {
    #[strum(to_string = "doctor's saved facts")]
    Facts,
    #[strum(to_string = "JUnit XML")]
    Junit,
    #[strum(to_string = "a man page of clinfo")]
    ManPage,
    #[strum(to_string = "a completion script for clinfo")]
    Completions,
}

impl FileKind {
    /// Whether the text is of this kind. One that only quotes such a file is not.
    fn describes(self, text: &str) -> bool {
        match self {
            FileKind::Facts => serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text)
                .is_ok_and(|object| object.contains_key("clinfo_doctor_facts")),
            FileKind::Junit => junit::is_junit(text),
            FileKind::ManPage => text.starts_with(".TH CLINFO"),
            FileKind::Completions => {
                let openings = [
                    "_clinfo() {",
                    "#compdef clinfo",
                    "Register-ArgumentCompleter -Native -CommandName clinfo ",
                ];
                // The script for fish opens differently with each release of clap_complete.
                let is_for_fish = text.lines().any(|line| line.starts_with("complete -c clinfo "));
                is_for_fish || openings.iter().any(|opening| text.starts_with(opening))
            }
        }
    }
}

/// A file that may be written, and has not been touched yet.
pub struct OutputFile {
    /// As the user gave it, for messages.
    name: PathBuf,
    kind: FileKind,
    destination: Destination,
}

/// Where the contents will go.
enum Destination {
    /// A regular file, which need not exist. The path is not that of a symbolic link.
    File(PathBuf),
    Stream(Box<dyn Write>),
}

impl OutputFile {
    /// Call this before the work is done, so that a bad path costs the user no time.
    pub fn check(path: &Path, kind: FileKind) -> Result<OutputFile> {
        let destination = destination(path, kind).with_context(|| cannot_write(path))?;
        Ok(OutputFile { name: path.into(), kind, destination })
    }

    /// The file may be standard output, so flush that first.
    pub fn write(self, contents: &[u8]) -> Result<()> {
        let written = match self.destination {
            Destination::File(path) => replace(&path, self.kind, contents),
            Destination::Stream(mut stream) => {
                stream.write_all(contents).and_then(|()| stream.flush()).map_err(Into::into)
            }
        };
        written.with_context(|| cannot_write(&self.name))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn destination(path: &Path, kind: FileKind) -> Result<Destination> {
    // This comes first, since even a look at a named pipe connects to it.
    if is_windows_device(path) {
        return stream(File::options().write(true).open(path)?);
    }
    let target = follow_links(path);
    if is_descriptor(&target) {
        return Ok(Destination::Stream(open_descriptor(&target)?));
    }
    // This changes nothing. It fails for a read-only file, which a rename would replace.
    let existing = match File::options().write(true).open(path) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::NotFound && ends_in_file_name(&target) => {
            // The trial file is removed at once, so that a killed run leaves none behind.
            create_beside(&target)?;
            return Ok(Destination::File(target));
        }
        Err(error) => return Err(error.into()),
    };
    if !existing.metadata()?.is_file() {
        return stream(existing);
    }
    ensure_replaceable(&target, kind)?;
    Ok(Destination::File(target))
}

/// A pipe or a device. Of these only a disk has a size, and contents to lose.
fn stream(mut file: File) -> Result<Destination> {
    let is_disk = file.seek(SeekFrom::End(0)).is_ok_and(|size| size > 0);
    ensure!(!is_disk, "that would overwrite a disk");
    Ok(Destination::Stream(Box::new(file)))
}

/// Where a chain of symbolic links ends, even if nothing is there yet. It stops at a descriptor.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        match path.read_link() {
            Ok(target) if !is_descriptor(&path) => path = directory_of(&path).join(target),
            _ => break,
        }
    }
    path
}

fn directory_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

/// False for `results/`, which can only be a directory.
fn ends_in_file_name(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| bytes.ends_with(name.as_encoded_bytes()))
}

/// Whether the path stands for one of our open files, as `/dev/fd/1` does.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| is_same_file(directory_of(path), Path::new(own)))
}

/// Whether both paths exist and lead to the same place.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

/// The shell has already chosen between `>` and `>>`, so we only add to what is there.
fn open_descriptor(path: &Path) -> Result<Box<dyn Write>> {
    // If opened anew, these two would no longer share their position with other writers.
    if path.ends_with("1") {
        return Ok(Box::new(terminal::stdout()));
    }
    if path.ends_with("2") {
        return Ok(Box::new(io::stderr()));
    }
    // Linux would let us write to the file behind `/dev/stdin`.
    ensure!(!path.symlink_metadata()?.permissions().readonly(), "it is open only for reading");
    Ok(Box::new(File::options().append(true).open(path)?))
}

/// `NUL`, `CON` or a named pipe. The metadata does not tell these from regular files.
fn is_windows_device(path: &Path) -> bool {
    let absolute = std::path::absolute(path).unwrap_or_default();
    match absolute.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    }
}

fn ensure_replaceable(path: &Path, kind: FileKind) -> Result<()> {
    if path.metadata()?.len() == 0 {
        return Ok(());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES_READ).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read it to see whether it is {kind}"))?;

    ensure!(
        kind.describes(&encoding::decode(&bytes)),
        "that would overwrite a file that is not {kind}; remove it, or choose another name"
    );
    Ok(())
}

fn replace(path: &Path, kind: FileKind, contents: &[u8]) -> Result<()> {
    if !path.exists() {
        return Ok(write_and_rename(path, contents)?);
    }
    // The file may have appeared or changed during the work.
    ensure_replaceable(path, kind)?;
    // A file that may be written cannot always be renamed over: its directory may be closed to us,
    // or it may be mounted by itself into a container.
    let name_is_fixed =
        [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem, ErrorKind::ResourceBusy];
    match write_and_rename(path, contents) {
        Err(error) if name_is_fixed.contains(&error.kind()) => Ok(write_in_place(path, contents)?),
        result => Ok(result?),
    }
}

/// A temporary file that is removed when dropped. Its permissions follow the umask, where those of
/// `NamedTempFile::new_in` would be private.
fn create_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".clinfo-").make_in(directory_of(path), |name| File::create_new(name))
}

fn write_and_rename(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = create_beside(path)?;
    let file = temporary.as_file_mut();
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    // A network file system may report a full disk only now.
    file.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// Puts the old contents back if the new ones do not fit.
fn write_in_place(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    let written = fs::write(path, contents);
    if written.is_err() {
        fs::write(path, old)?;
    }
    written
}
