//! What `/proc` says of another process. Reading it does not stop the process.

use super::architecture::Architecture;
use super::elf;
use super::names::lossless;
use super::sysroot::{entries, field, file_name, text};
use crate::probe::follow::{Credentials, file_identity, os_string};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A resource limit that may stop a driver.
pub struct Limit {
    /// Its letter in the shell's `ulimit`.
    pub option: &'static str,
    /// Its name in `/proc/PID/limits`, after `Max`.
    pub name: &'static str,
    /// What `ulimit` counts in.
    pub unit: u64,
    /// The setting of a systemd unit.
    pub setting: &'static str,
}

pub const LIMITS: [Limit; 7] = [
    Limit { option: "v", name: "address space", unit: 1024, setting: "LimitAS" },
    Limit { option: "d", name: "data size", unit: 1024, setting: "LimitDATA" },
    Limit { option: "s", name: "stack size", unit: 1024, setting: "LimitSTACK" },
    Limit { option: "n", name: "open files", unit: 1, setting: "LimitNOFILE" },
    Limit { option: "u", name: "processes", unit: 1, setting: "LimitNPROC" },
    Limit { option: "l", name: "locked memory", unit: 1024, setting: "LimitMEMLOCK" },
    Limit { option: "f", name: "file size", unit: 1024, setting: "LimitFSIZE" },
];

/// The key in the auxiliary vector that says whether the executable was setuid or the like.
const AT_SECURE: u64 = 23;
/// Signal 5 in a set of signals.
const SIGTRAP_BIT: u64 = 1 << 4;
/// An environment cannot be larger than the stack, so a longer list is not one.
const MOST_VARIABLES: usize = 1 << 16;

/// A process, by its directory in `/proc`.
pub struct Process(PathBuf);

/// A range of a process's memory that holds a file.
pub struct Mapping {
    pub addresses: Range<u64>,
    pub is_code: bool,
    pub file: PathBuf,
}

/// Variables by their names, both as `lossless` gives them.
pub type Variables = BTreeMap<String, String>;

impl Process {
    pub fn with_id(id: u32) -> Process {
        Process(format!("/proc/{id}").into())
    }

    pub fn current() -> Process {
        Process("/proc/self".into())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// A file of the process, by a path that leads to it from here too.
    pub fn reach(&self, file: &Path) -> PathBuf {
        self.path("root").join(file.strip_prefix("/").unwrap_or(file))
    }

    fn status_numbers(status: &str, label: &str) -> Vec<u32> {
        let words = field(status, label).unwrap_or_default().split_whitespace();
        words.filter_map(|word| word.parse().ok()).collect()
    }

    pub fn parent(&self) -> Option<u32> {
        Process::status_numbers(&text(self.path("status")), "PPid:").pop()
    }

    pub fn children(&self) -> Vec<u32> {
        let mut children = Vec::new();
        for thread in entries(&self.path("task")) {
            children.extend(Process::status_numbers(&text(thread.join("children")), ""));
        }
        children
    }

    /// The name of its executable, or what it calls itself if we may not see that.
    pub fn name(&self) -> String {
        match self.path("exe").read_link() {
            Ok(file) => file_name(&file).trim_end_matches(" (deleted)").into(),
            Err(_) => text(self.path("comm")),
        }
    }

    /// When it started, which tells it from a later process with its id.
    pub fn start_time(&self) -> Option<String> {
        let stat = text(self.path("stat"));
        Some(stat.rsplit_once(')')?.1.split_whitespace().nth(19)?.into())
    }

    /// Who it acts as. `None` if there is no such process.
    pub fn credentials(&self) -> Option<Credentials> {
        let status = text(self.path("status"));
        Some(Credentials {
            user: *Process::status_numbers(&status, "Uid:").get(1)?,
            group: *Process::status_numbers(&status, "Gid:").get(1)?,
            groups: Process::status_numbers(&status, "Groups:"),
            has_no_new_privileges: field(&status, "NoNewPrivs:") == Some("1"),
        })
    }

    /// Whether it may have other rights than whoever chose its variables, as a setuid program has.
    pub fn may_be_setuid(&self) -> bool {
        let status = text(self.path("status"));
        let is_mixed = |label| {
            let ids = Process::status_numbers(&status, label);
            ids.iter().any(|id| *id != ids[0])
        };
        let (Some(size), Ok(vector)) = (
            Architecture::of_file(&self.path("exe")).map(Architecture::word_size),
            std::fs::read(self.path("auxv")),
        ) else {
            return true;
        };
        let is_secure =
            |entry: &[u8]| word(&entry[..size]) == AT_SECURE && word(&entry[size..]) != 0;
        is_mixed("Uid:") || is_mixed("Gid:") || vector.chunks_exact(2 * size).any(is_secure)
    }

    /// Whether anything but its user keeps it from what we may do: capabilities, a namespace of
    /// users, a filter of system calls or a security module.
    pub fn is_more_confined_than_us(&self) -> bool {
        let us = Process::current();
        let (status, own_status) = (text(self.path("status")), text(us.path("status")));
        let labels = ["CapEff:", "CapBnd:", "Seccomp:", "Seccomp_filters:"];
        labels.iter().any(|label| field(&status, label) != field(&own_status, label))
            || text(self.path("attr/current")) != text(us.path("attr/current"))
            || file_identity(&self.path("ns/user")) != file_identity(&us.path("ns/user"))
    }

    /// Whether it ignores SIGTRAP or has a handler for it.
    pub fn has_action_for_traps(&self) -> bool {
        let status = text(self.path("status"));
        ["SigIgn:", "SigCgt:"].iter().any(|label| {
            let signals = u64::from_str_radix(field(&status, label).unwrap_or_default(), 16);
            signals.is_ok_and(|signals| signals & SIGTRAP_BIT != 0)
        })
    }

    /// Whether it has mounts or a root directory of its own.
    pub fn has_own_files(&self) -> bool {
        ["root", "ns/mnt"].iter().any(|name| {
            let identity = file_identity(&self.path(name));
            identity.is_some() && identity != file_identity(&Process::current().path(name))
        })
    }

    /// Each soft limit by its letter, with `u64::MAX` for none.
    pub fn limits(&self) -> Vec<(String, u64)> {
        let table = text(self.path("limits"));
        let mut limits = Vec::new();
        for limit in &LIMITS {
            if let Some(values) = field(&table, &format!("Max {}", limit.name)) {
                let soft = values.split(' ').next().unwrap_or_default();
                limits.push((limit.option.into(), soft.parse().unwrap_or(u64::MAX)));
            }
        }
        limits
    }

    /// In the order of their addresses. There are none if we may not read them.
    pub fn mappings(&self) -> Vec<Mapping> {
        let table = std::fs::read(self.path("maps")).unwrap_or_default();
        table.split(|&byte| byte == b'\n').filter_map(mapping).collect()
    }

    /// The variables that it was started with. `None` if we may not read them.
    pub fn first_variables(&self) -> Option<Variables> {
        let block = std::fs::read(self.path("environ")).ok()?;
        Some(variables(block.split(|&byte| byte == 0)))
    }

    /// The lists among its first variables that a loader has cut up, put together again.
    ///
    /// NVIDIA's loader and older Khronos ones split a list where it lies, by writing a zero over
    /// each colon. The variable then seems to have only its first entry, and the others follow it
    /// as strings that assign nothing.
    pub fn lists_cut_by_loader(&self) -> Variables {
        let block = std::fs::read(self.path("environ")).unwrap_or_default();
        let strings: Vec<&[u8]> = block.split(|&byte| byte == 0).collect();
        let mut lists = Vec::new();
        for pieces in strings.chunk_by(|_, next| !next.is_empty() && !next.contains(&b'=')) {
            let is_loaders = [&b"OCL_ICD_FILENAMES="[..], b"OPENCL_LAYERS="]
                .iter()
                .any(|name| pieces[0].starts_with(name));
            if is_loaders && pieces.len() > 1 {
                lists.push(pieces.join(&b':'));
            }
        }
        variables(lists.iter().map(Vec::as_slice))
    }

    /// The C library's list of its variables, which has those that it has set since. `None` if it
    /// has no such library, or if we may not read its memory.
    pub fn environment(&self) -> Option<LiveEnvironment> {
        let (mappings, executable) = (self.mappings(), self.path("exe").read_link().ok()?);
        // An executable that names `environ` holds it in the C library's place. One that the dynamic
        // linker was told to run is not the process's executable.
        let mut holders: Vec<&Path> = vec![&executable];
        if is_linker(&executable) {
            let code = mappings.iter().filter(|mapping| mapping.is_code);
            let programs = code.filter(|mapping| !file_name(&mapping.file).contains(".so"));
            holders.extend(programs.map(|mapping| mapping.file.as_path()));
        }
        let files = mappings.iter().map(|mapping| mapping.file.as_path());
        holders.extend(files.filter(|file| is_c_library(file)).take(1));
        for holder in holders {
            let file = if holder == executable { self.path("exe") } else { self.reach(holder) };
            let Some(offset) = elf::offset_of(&file, "environ") else { continue };
            let start = mappings.iter().find(|mapping| mapping.file == holder)?.addresses.start;
            return Some(LiveEnvironment {
                memory: File::open(self.path("mem")).ok()?,
                address: start.checked_add(offset)?,
                word_size: Architecture::of_file(&file)?.word_size(),
                pointers: Vec::new(),
                variables: Variables::new(),
            });
        }
        None
    }
}

pub fn is_linker(file: &Path) -> bool {
    let name = file_name(file);
    ["ld-", "ld.so", "ld64.so"].iter().any(|start| name.starts_with(start)) && name.contains(".so")
}

pub fn is_c_library(file: &Path) -> bool {
    ["libc.so", "libc-2.", "ld-musl-"].iter().any(|start| file_name(file).starts_with(start))
}

fn mapping(line: &[u8]) -> Option<Mapping> {
    let (fields, file) = line.split_at(line.iter().position(|&byte| byte == b'/')?);
    let (range, rights) = std::str::from_utf8(fields).ok()?.split_once(' ')?;
    let (start, end) = range.split_once('-')?;
    Some(Mapping {
        addresses: u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?,
        is_code: rights.get(2..3) == Some("x"),
        file: os_string(file.strip_suffix(b" (deleted)").unwrap_or(file)).into(),
    })
}

/// As for `getenv`, the first of two with one name counts.
fn variables<'a>(assignments: impl Iterator<Item = &'a [u8]>) -> Variables {
    let mut all = Variables::new();
    for assignment in assignments {
        if let Some((name, value)) = lossless(os_string(assignment)).split_once('=') {
            all.entry(name.into()).or_insert(value.into());
        }
    }
    all
}

fn word(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(short) => u32::from_ne_bytes(short).into(),
        Err(_) => bytes.try_into().map_or(0, u64::from_ne_bytes),
    }
}

/// The variables of a running process, as `getenv` would give them to it.
pub struct LiveEnvironment {
    memory: File,
    /// That of `environ`.
    address: u64,
    word_size: usize,
    /// The list as we last read it. Each `setenv` changes it.
    pointers: Vec<u8>,
    variables: Variables,
}

impl LiveEnvironment {
    /// `None` while `environ` is null, as it is before the C library starts and after `clearenv`.
    pub fn read(&mut self) -> Option<&Variables> {
        let size = self.word_size;
        let mut list = vec![0; size];
        self.memory.seek(SeekFrom::Start(self.address)).ok()?;
        self.memory.read_exact(&mut list).ok()?;
        let pointers = self.read_until_zero(word(&list), size)?;
        if pointers != self.pointers {
            let mut assignments = Vec::new();
            for pointer in pointers.chunks_exact(size) {
                assignments.push(self.read_until_zero(word(pointer), 1)?);
            }
            self.variables = variables(assignments.iter().map(Vec::as_slice));
            self.pointers = pointers;
        }
        Some(&self.variables)
    }

    /// The items of this size at an address, up to one that is zero.
    fn read_until_zero(&mut self, address: u64, size: usize) -> Option<Vec<u8>> {
        self.memory.seek(SeekFrom::Start(address)).ok()?;
        let (mut bytes, mut piece) = (Vec::new(), [0; 1024]);
        while bytes.len() < MOST_VARIABLES * 8 {
            let count = self.memory.read(&mut piece).ok().filter(|&count| count > 0)?;
            for item in piece[..count].chunks_exact(size) {
                if item.iter().all(|&byte| byte == 0) {
                    return Some(bytes);
                }
                bytes.extend_from_slice(item);
            }
        }
        None
    }
}
