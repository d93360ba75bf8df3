//! The directories in which a system's dynamic linker looks for every library.
//!
//! The rules are those of glibc's `elf/ldconfig.c` and `elf/dl-cache.c`, and of musl's
//! `ldso/dynlink.c`.

use super::architecture::Architecture;
use super::overlay::{Overlay, directory_of};
use object::{Endian, Endianness};
use std::ffi::CStr;

const CACHE: &str = "/etc/ld.so.cache";
const CACHE_MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
/// This bounds the work on files that include each other.
const MOST_ENTRIES: usize = 256;

/// Where the dynamic linker of one architecture looks, after a library's own RPATH or RUNPATH.
pub struct SearchPath {
    /// The file of musl, if that is the dynamic linker. If not, glibc's is.
    pub musl: Option<String>,
    /// Whether the system has a C library for this architecture.
    pub has_libc: bool,
    /// The directories of `ld.so.conf`. They count only through the cache that `ldconfig` makes.
    pub configured: Vec<String>,
    /// The directories that are built into glibc, or those of musl's file of paths.
    pub defaults: Vec<String>,
    /// What `$LIB` stands for.
    pub lib: String,
}

impl SearchPath {
    pub fn read(system: &Overlay, architecture: Architecture) -> SearchPath {
        let multiarch = architecture.triplets().iter().map(|triplet| format!("lib/{triplet}"));
        let by_word_size = if architecture.is_64_bit { "lib64" } else { "lib32" };
        let mut names: Vec<String> = multiarch.chain([by_word_size.into(), "lib".into()]).collect();
        // Arch Linux has one directory of libraries, to which `lib64` is a link.
        let real = |name: &str| system.find(&format!("/usr/{name}")).map(|found| found.path);
        if real(by_word_size).is_ok_and(|path| path == "/usr/lib") {
            names.retain(|name| name != by_word_size);
        }
        // Which directories are built in depends on the distribution, and glibc lies in the first.
        let has_glibc = |name: &String| {
            let files = [format!("/{name}/libc.so.6"), format!("/usr/{name}/libc.so.6")];
            files.iter().any(|file| is_built_for(system, file, architecture))
        };
        let of_glibc = names.iter().find(|name| has_glibc(name)).cloned();
        if let Some(name) = &of_glibc {
            names = vec![name.clone(), "lib".into()];
            names.dedup();
        } else if let Some(musl) = SearchPath::of_musl(system, architecture) {
            return musl;
        }
        let defaults = names.iter().flat_map(|name| [format!("/{name}"), format!("/usr/{name}")]);
        SearchPath {
            musl: None,
            has_libc: of_glibc.is_some(),
            configured: configured_directories(system),
            defaults: defaults.collect(),
            lib: names[0].clone(),
        }
    }

    /// `None` if the system has no musl for this architecture.
    pub fn of_musl(system: &Overlay, architecture: Architecture) -> Option<SearchPath> {
        let files = system.matching("/lib/ld-musl-*.so.1");
        let musl = files.into_iter().find(|file| is_built_for(system, file, architecture))?;
        let list = musl.replace("/lib/", "/etc/").replace(".so.1", ".path");
        let list = if system.has(&list) {
            system.text(&list)
        } else {
            "/lib:/usr/local/lib:/usr/lib".into()
        };
        let defaults = list.split([':', '\n']).filter(|directory| !directory.is_empty());
        Some(SearchPath {
            musl: Some(musl),
            has_libc: true,
            configured: Vec::new(),
            defaults: defaults.take(MOST_ENTRIES).map(String::from).collect(),
            lib: "lib".into(),
        })
    }

    pub fn directories(&self) -> impl Iterator<Item = &String> {
        self.configured.iter().chain(&self.defaults)
    }
}

fn is_built_for(system: &Overlay, path: &str, architecture: Architecture) -> bool {
    let Some(Ok(start)) = system.find(path).ok().map(|file| file.read(20)) else { return false };
    Architecture::of_header(&start) == Some(architecture)
}

fn configured_directories(system: &Overlay) -> Vec<String> {
    let (mut directories, mut files_read) = (Vec::new(), Vec::new());
    if system.has("/etc/ld.so.conf") {
        read_configuration(system, "/etc/ld.so.conf", &mut files_read, &mut directories);
    } else {
        // The file comes with ldconfig, which a root of just a driver's dependencies lacks.
        for file in system.matching("/etc/ld.so.conf.d/*.conf") {
            read_configuration(system, &file, &mut files_read, &mut directories);
        }
    }
    directories
}

fn read_configuration(
    system: &Overlay,
    file: &str,
    files_read: &mut Vec<String>,
    directories: &mut Vec<String>,
) {
    if files_read.len() >= MOST_ENTRIES || files_read.iter().any(|read| read == file) {
        return;
    }
    files_read.push(file.into());
    let text = system.text(file);
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    for line in lines.filter(|line| !line.is_empty()).take(MOST_ENTRIES) {
        if let Some(("include", patterns)) = line.split_once([' ', '\t']) {
            for pattern in patterns.split_whitespace().take(8) {
                let base = if pattern.starts_with('/') { "" } else { directory_of(file) };
                for included in system.matching(&format!("{base}/{pattern}")) {
                    read_configuration(system, &included, files_read, directories);
                }
            }
        } else if line.starts_with('/') && directories.len() < MOST_ENTRIES {
            directories.push(line.trim_end_matches('/').into());
        }
    }
}

/// The index of libraries that `ldconfig` last wrote.
pub struct LinkerCache {
    /// From the header of the current format on, which an older format may precede.
    bytes: Vec<u8>,
    endian: Endianness,
}

impl LinkerCache {
    pub fn read(system: &Overlay, architecture: Architecture) -> Option<LinkerCache> {
        let mut bytes = system.find(CACHE).ok()?.read(4 << 20).ok()?;
        let start = bytes.windows(CACHE_MAGIC.len()).position(|window| window == CACHE_MAGIC)?;
        let endian = Endianness::from_little_endian(architecture.is_little_endian)?;
        Some(LinkerCache { bytes: bytes.split_off(start), endian })
    }

    /// Whether the cache is part of what is checked, so that no later `ldconfig` will renew it.
    pub fn is_packaged(system: &Overlay) -> bool {
        system.find(CACHE).is_ok_and(|cache| cache.is_packaged)
    }

    /// The files that it lists under a name, for any architecture.
    pub fn files(&self, name: &str) -> Vec<String> {
        let number = |bytes: &[u8]| {
            self.endian.read_u32_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize
        };
        let Some((header, entries)) = self.bytes.split_at_checked(48) else { return Vec::new() };
        let (mut files, key) = (Vec::new(), [name.as_bytes(), b"\0"].concat());
        // An entry has flags, the offsets of a name and of a path, and the processor that it needs.
        for entry in entries.chunks_exact(24).take(number(&header[20..])) {
            let text = |field: usize| self.bytes.get(number(&entry[field..])..).unwrap_or_default();
            if text(4).starts_with(&key) && entry[16..] == [0; 8] && files.len() < 8 {
                let path = CStr::from_bytes_until_nul(text(8)).unwrap_or_default();
                files.push(path.to_string_lossy().into_owned());
            }
        }
        files
    }
}
