//! Lays the paths that the user gave over the root, as if they had been installed.

use super::prefix::Prefix;
use crate::host::library_reader::LibraryReader;
use crate::host::overlay::{Layer, Overlay, directory_of, is_within};
use crate::knowledge::libraries::file_name;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The directories at the top in which packages install. The dynamic linker replaces `$LIB` by one.
const SYSTEM_DIRECTORIES: [&str; 20] = [
    "$LIB",
    "${LIB}",
    "app",
    "bin",
    "etc",
    "gnu",
    "lib",
    "lib32",
    "lib64",
    "libx32",
    "nix",
    "opt",
    "run",
    "sbin",
    "snap",
    "system",
    "usr",
    "var",
    "vendor",
    ".singularity.d",
];
/// The directories in which packages are built.
const BUILD_DIRECTORIES: [&str; 7] =
    ["/build", "/builddir", "/home", "/root", "/tmp", "/usr/src", "/var/tmp"];
/// What CMake's users, rpmbuild and debhelper call their directories, wherever those are.
const BUILD_NAMES: [&str; 4] = ["build", "BUILD", "BUILDROOT", "debian"];
/// Of a whole system, only these are searched for drivers that the loader misses.
const SEARCHED_IN_A_SYSTEM: [&str; 5] = ["/etc", "/lib", "/lib64", "/opt", "/usr"];
/// This bounds the search of one tree. The loader's own directories are read in any case.
const MOST_FILES: usize = 500_000;

/// How the name of a package file ends, or how its content starts, and the command that unpacks it.
#[rustfmt::skip]
const PACKAGE_FILES: [(&str, &[u8], &str); 4] = [
    (".deb", b"!<arch>\ndebian", "dpkg-deb -x FILE DIR"),
    (".rpm", b"\xed\xab\xee\xdb", "rpm2cpio FILE | cpio -id -D DIR"),
    (".conda", b"", "cph extract FILE --dest DIR"),
    (".zip .whl", b"PK\x03\x04", "unzip FILE -d DIR"),
];
const ARCHIVE_ENDINGS: [&str; 7] = [".tar", ".tgz", ".gz", ".xz", ".zst", ".bz2", ".apk"];

/// The system as it would be with the trees installed. All paths are those within it.
pub struct Installation {
    pub reader: LibraryReader,
    /// The libraries and the possible `.icd` files of the trees, the nearest to the top first.
    pub packaged: Vec<String>,
    /// The directories of the trees that the user who runs the check may not list.
    pub unreadable: Vec<String>,
    pub prefixes: Vec<Prefix>,
    /// The files that were given by themselves.
    pub single_icd_files: Vec<String>,
    pub single_libraries: Vec<String>,
    pub has_trees: bool,
    /// One of the trees is an operating system, as an image's root is.
    pub is_whole_system: bool,
    /// Such a tree, if it is not the root too.
    pub image_over_root: Option<String>,
    /// Where each `DESTDIR` lies now.
    staging_directories: Vec<String>,
}

impl Installation {
    pub fn new(paths: &[PathBuf], root: &Path) -> Result<Installation, String> {
        let unreadable = |error| format!("--root: {}: {error}", root.display());
        root.read_dir().map_err(unreadable)?;
        let mut layers = vec![Layer::root(root.canonicalize().map_err(unreadable)?)];
        let mut installation = Installation {
            reader: LibraryReader::new(Overlay::new(Vec::new())),
            packaged: Vec::new(),
            unreadable: Vec::new(),
            prefixes: Vec::new(),
            single_icd_files: Vec::new(),
            single_libraries: Vec::new(),
            has_trees: false,
            is_whole_system: false,
            image_over_root: None,
            staging_directories: Vec::new(),
        };
        for path in paths {
            let added = if path.is_dir() {
                installation.add_tree(path, &mut layers)
            } else {
                installation.add_file(path, &mut layers)
            };
            added.map_err(|error| format!("{}: {error}", path.display()))?;
        }
        let is_over_this_machine = layers[0].source.parent().is_none() && !layers[0].is_packaged;
        if is_over_this_machine {
            let build_directories = installation.build_directories();
            layers[0].hidden.extend(build_directories);
        }
        // A file that lies in one of the trees is checked at its place there.
        let staging = &installation.staging_directories;
        installation
            .single_icd_files
            .retain(|file| !staging.iter().any(|tree| is_within(file, tree)));
        for library in &mut installation.single_libraries {
            if let Some(tree) = staging.iter().find(|tree| is_within(library, tree)) {
                library.drain(..tree.len());
            }
        }
        // A later tree is installed over an earlier one.
        layers.reverse();
        installation.reader = LibraryReader::new(Overlay::new(layers));
        Ok(installation)
    }

    pub fn files(&self) -> &Overlay {
        &self.reader.files
    }

    /// Whether the path is one of the machine on which the package was built.
    pub fn is_build_path(&self, path: &str) -> bool {
        if self.staging_directories.iter().any(|directory| is_within(path, directory)) {
            return true;
        }
        let mut mounts = self.prefixes.iter().flat_map(|prefix| &prefix.mounts);
        if !path.starts_with('/')
            || mounts.any(|mount| is_within(path, mount))
            || self.files().has(path)
        {
            return false;
        }
        !SYSTEM_DIRECTORIES.contains(&top_of(path))
            || BUILD_DIRECTORIES.iter().any(|directory| is_within(path, directory))
            || path.split('/').any(|part| BUILD_NAMES.contains(&part))
    }

    /// Whether a `DESTDIR` would put a file of its own where packages are built.
    pub fn is_staged_in_build_directory(&self, path: &str) -> bool {
        let is_staged = !self.is_whole_system && self.prefixes.is_empty();
        is_staged
            && self.packaged.iter().any(|own| own == path)
            && BUILD_DIRECTORIES.iter().any(|directory| is_within(path, directory))
    }

    /// The files of this name in the trees.
    pub fn packaged_as<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a String> {
        self.packaged.iter().filter(move |path| file_name(path) == name).take(8)
    }

    /// What this machine has for the build, and a user's machine would not.
    fn build_directories(&self) -> Vec<String> {
        let mut directories = self.staging_directories.clone();
        for staging in &self.staging_directories {
            directories.extend(BUILD_DIRECTORIES.map(String::from));
            if !SYSTEM_DIRECTORIES.contains(&top_of(staging)) {
                directories.push(format!("/{}", top_of(staging)));
            }
        }
        directories
    }

    /// `layers` starts with the root.
    fn add_tree(&mut self, path: &Path, layers: &mut Vec<Layer>) -> std::io::Result<()> {
        path.read_dir()?;
        let source = path.canonicalize()?;
        let place = place_of(&source, &layers[0].source);
        let alone = Overlay::of_tree(&source);
        let is_system = alone.has("/etc/os-release") || alone.has("/usr/lib/os-release");
        self.has_trees = true;
        self.is_whole_system |= is_system;
        if source == layers[0].source {
            layers[0].is_packaged = true;
            self.list_files(&source, "", is_system);
            return Ok(());
        }
        let prefix = if is_system { None } else { Prefix::of(&source, &place) };
        let mut mounts = vec![String::new()];
        if let Some(prefix) = prefix {
            mounts.clone_from(&prefix.mounts);
            layers[0].hidden.extend_from_slice(&mounts);
            self.prefixes.push(prefix);
        } else {
            self.staging_directories.push(place_of(&source, Path::new("/")));
        }
        if is_system {
            self.image_over_root = Some(path.display().to_string());
        }
        self.list_files(&source, &mounts[0], is_system);
        layers.extend(mounts.into_iter().map(|mount| packaged_layer(source.clone(), mount)));
        Ok(())
    }

    fn add_file(&mut self, path: &Path, layers: &mut Vec<Layer>) -> std::io::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let absolute = std::path::absolute(path)?;
        let source = absolute.parent().unwrap_or(&absolute).canonicalize()?.join(&*name);
        let mut place = place_of(&source, &layers[0].source);
        // An absolute link in the root means a file of that root.
        let root = Overlay::of_tree(&layers[0].source);
        let source = match root.find(&place) {
            Ok(file) if source.starts_with(&layers[0].source) => {
                file.source().unwrap_or(&source).to_owned()
            }
            _ => path.canonicalize()?,
        };
        if !source.is_file() {
            return Err(std::io::Error::other("neither a directory nor a regular file"));
        }
        let mut start = Vec::new();
        std::fs::File::open(&source)?.take(16).read_to_end(&mut start)?;
        if name.to_lowercase().ends_with(".icd") {
            self.single_icd_files.push(place.clone());
        } else if let Some(command) = unpacking_command(&name, &start) {
            let message = format!("unpack it first, with `{command}`, and then give DIR");
            return Err(std::io::Error::other(message));
        } else if start.starts_with(b"\x7fELF") || name.contains(".so") {
            place = place_of(&source, &layers[0].source);
            self.single_libraries.push(place.clone());
        } else {
            return Err(std::io::Error::other("not a directory, an .icd file or a library"));
        }
        layers.push(packaged_layer(source, place));
        Ok(())
    }

    fn list_files(&mut self, source: &Path, mount: &str, is_system: bool) {
        let inside = |path: &Path| format!("{mount}{}", place_of(path, source));
        let is_searched = |entry: &walkdir::DirEntry| {
            !is_system
                || entry.depth() != 1
                || SEARCHED_IN_A_SYSTEM.contains(&&*inside(entry.path()))
        };
        let walk = walkdir::WalkDir::new(source).into_iter().filter_entry(is_searched);
        let mut found = Vec::new();
        for entry in walk.take(MOST_FILES) {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry,
                Err(error) => {
                    self.unreadable.extend(error.path().map(inside));
                    continue;
                }
            };
            let path = inside(entry.path());
            let name = file_name(&path).to_lowercase();
            if name.contains(".so")
                || name.contains(".icd")
                || directory_of(&path).ends_with("/vendors")
            {
                found.push((entry.depth(), path));
            }
        }
        found.sort_unstable();
        self.packaged.extend(found.into_iter().map(|(_, path)| path));
    }
}

fn packaged_layer(source: PathBuf, mount: String) -> Layer {
    Layer { source, mount, is_packaged: true, hidden: Vec::new() }
}

fn top_of(path: &str) -> &str {
    path.split('/').find(|part| !part.is_empty()).unwrap_or("usr")
}

/// A path as it is seen from inside the root, or as it is if it lies outside.
fn place_of(path: &Path, root: &Path) -> String {
    let mut place = String::new();
    for part in path.strip_prefix(root).unwrap_or(path).components() {
        if let std::path::Component::Normal(name) = part {
            place.extend(["/", &name.to_string_lossy()]);
        }
    }
    place
}

fn unpacking_command(name: &str, start: &[u8]) -> Option<&'static str> {
    for (endings, magic, command) in PACKAGE_FILES {
        let has_magic = !magic.is_empty() && start.starts_with(magic);
        if has_magic || endings.split(' ').any(|ending| name.ends_with(ending)) {
            return Some(command);
        }
    }
    let is_archive = ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    if is_archive { Some("mkdir DIR && tar -xf FILE -C DIR") } else { None }
}
