//! What the dynamic linker reads of a shared library.
//!
//! Like the dynamic linker, this goes by the program headers, so a file needs no sections. It reads
//! only the tables that it needs, and refuses one that is larger than any real library's.

mod parse;

use super::architecture::Architecture;
use super::overlay::OverlayFile;
use super::sysroot::open_regular;
use object::elf;
use std::ffi::CStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

/// libLLVM's largest table has 5 MB.
const LARGEST_TABLE: u64 = 64 << 20;
/// A longer name is cut, so that names which overlap cannot cost more than the table does.
const LONGEST_NAME: usize = 4096;

/// A shared library, or a program, that the dynamic linker would map.
pub struct SharedLibrary {
    pub architecture: Architecture,
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// `None` if there is a RUNPATH too, as the dynamic linker then ignores it.
    pub rpath: Option<String>,
    pub runpath: Option<String>,
    /// It was linked with `-z nodefaultlib`.
    pub skips_default_directories: bool,
    /// It was linked with `-Bsymbolic`, so it prefers its own symbols.
    pub is_symbolic: bool,
    pub has_executable_stack: bool,
    /// The bytes that its thread-local variables take in each thread.
    pub tls_size: u64,
    is_program: bool,
    pub defined_versions: Vec<SymbolVersion>,
    pub needed_versions: Vec<SymbolVersion>,
    /// The dynamic string table.
    strings: Vec<u8>,
    /// Sorted by name.
    exports: Vec<ElfSymbol>,
    imports: Vec<ElfSymbol>,
    /// Where in the file the relocations are, and the size of each.
    relocations: Vec<(Range<u64>, usize)>,
    /// Where in the file the constant data is.
    constants: Vec<Range<u64>>,
}

/// A version of symbols, such as `GLIBC_2.34`.
pub struct SymbolVersion {
    pub name: String,
    /// The library that has to define it. It is empty in a definition.
    pub library: String,
    /// The dynamic linker goes on without it.
    pub is_weak: bool,
    /// The number by which symbols refer to it.
    index: u16,
}

/// An entry of the dynamic symbol table.
pub struct ElfSymbol {
    pub is_weak: bool,
    /// A symbol of the same name in the program, or in its libraries, takes its place.
    pub is_preemptible: bool,
    name: Range<u32>,
    version: u16,
    /// Its place in the table, by which relocations refer to it.
    index: u32,
    /// Where it lies, counted from the start of the file's first mapping.
    offset: u64,
}

fn damaged(what: &str) -> String {
    format!("is damaged: {what}")
}

fn read_range(mut file: &File, range: Range<u64>) -> Result<Vec<u8>, String> {
    let size = range.end.saturating_sub(range.start);
    if size > LARGEST_TABLE {
        return Err(damaged(&format!("it claims a table of {size} bytes")));
    }
    let mut bytes = vec![0; size as usize];
    let read = file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes));
    read.map_err(|_| damaged("it is cut short"))?;
    Ok(bytes)
}

/// The bytes before the first zero.
fn until_zero(bytes: &[u8]) -> &[u8] {
    CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes)
}

/// Where a symbol that the file exports lies, counted from the start of its first mapping.
pub fn offset_of(path: &Path, name: &str) -> Option<u64> {
    let library = parse::library(&open_regular(path).ok()?).ok()?;
    let symbol = library.exports.iter().find(|symbol| library.name(symbol) == name.as_bytes())?;
    Some(symbol.offset)
}

/// The error says why the dynamic linker could not use the file, as that of `SharedLibrary::read`.
pub fn soname_of(file: &File) -> Result<Option<String>, String> {
    Ok(parse::library(file)?.soname)
}

pub fn exports(path: &Path, name: &str) -> bool {
    offset_of(path, name).is_some()
}

impl SharedLibrary {
    /// The error goes on from the file's name, as "is no ELF file" does.
    pub fn read(file: &OverlayFile) -> Result<SharedLibrary, String> {
        let library = SharedLibrary::read_program(file)?;
        if library.is_program {
            return Err("is a program, not a shared library".into());
        }
        Ok(library)
    }

    /// As `read`, but it takes a dynamically linked program too.
    pub fn read_program(file: &OverlayFile) -> Result<SharedLibrary, String> {
        let opened = file.open().map_err(|error| format!("cannot be read: {error}"))?;
        let mut library = parse::library(&opened)?;
        let mut exports = std::mem::take(&mut library.exports);
        exports.sort_unstable_by(|a, b| library.name(a).cmp(library.name(b)));
        Ok(SharedLibrary { exports, ..library })
    }

    /// About the memory that it holds, in bytes.
    pub fn weight(&self) -> usize {
        let versions = self.defined_versions.iter().chain(&self.needed_versions);
        let names = versions.map(|version| version.name.len() + version.library.len());
        let names: usize = names.chain(self.needed.iter().map(String::len)).sum();
        let symbols = self.exports.len() + self.imports.len();
        self.strings.len() + names + symbols * size_of::<ElfSymbol>()
    }

    pub fn name(&self, symbol: &ElfSymbol) -> &[u8] {
        &self.strings[symbol.name.start as usize..symbol.name.end as usize]
    }

    pub fn imports(&self) -> &[ElfSymbol] {
        &self.imports
    }

    /// The version that a symbol has, or that an import asks for.
    pub fn version(&self, symbol: &ElfSymbol) -> Option<&str> {
        let mut versions = self.needed_versions.iter().chain(&self.defined_versions);
        // Number 1 stands for the library itself.
        let version =
            versions.find(|version| symbol.version > 1 && version.index == symbol.version);
        Some(&version?.name)
    }

    /// The exports whose names start so.
    pub fn exports_from(&self, start: &[u8]) -> &[ElfSymbol] {
        let first = self.exports.partition_point(|symbol| self.name(symbol) < start);
        let rest = &self.exports[first..];
        &rest[..rest.partition_point(|symbol| self.name(symbol).starts_with(start))]
    }

    /// Whether a reference to this name binds here. A symbol with no version suits any reference.
    pub fn exports(&self, name: &[u8], version: Option<&str>) -> bool {
        // No symbol has more versions than this, and a damaged table must not cost more.
        let candidates = self.exports_from(name).iter().take(32);
        candidates.take_while(|symbol| self.name(symbol) == name).any(|symbol| {
            version.is_none() || self.version(symbol).is_none_or(|own| Some(own) == version)
        })
    }

    /// Those of its symbols that the library itself leaves to the dynamic linker to look up.
    pub fn relocated<'a>(
        &self,
        file: &OverlayFile,
        symbols: &[&'a ElfSymbol],
    ) -> Vec<&'a ElfSymbol> {
        let mut is_relocated = vec![false; parse::MOST_SYMBOLS as usize];
        self.visit_relocations(file, &mut |relocation| {
            if let Some(flag) = is_relocated.get_mut(relocation.symbol as usize) {
                *flag = true;
            }
        });
        symbols.iter().copied().filter(|symbol| is_relocated[symbol.index as usize]).collect()
    }

    /// Whether it reaches thread-local variables of its own by the initial-exec model. They then
    /// have to fit in the block that each thread got when it started.
    pub fn has_static_tls(&self, file: &OverlayFile) -> bool {
        let kind = match self.architecture.machine {
            elf::EM_X86_64 => elf::R_X86_64_TPOFF64,
            elf::EM_AARCH64 => elf::R_AARCH64_TLS_TPREL,
            elf::EM_386 => elf::R_386_TLS_TPOFF,
            _ => return false,
        };
        // The imports are in the order of the table.
        let is_import = |index| self.imports.binary_search_by_key(&index, |it| it.index).is_ok();
        let mut found = false;
        self.visit_relocations(file, &mut |relocation| {
            found |= relocation.kind == kind && !is_import(relocation.symbol);
        });
        found
    }

    fn visit_relocations(&self, file: &OverlayFile, visit: &mut dyn FnMut(parse::Relocation)) {
        let Ok(file) = file.open() else { return };
        for (range, entry_size) in &self.relocations {
            let table = read_range(&file, range.clone()).unwrap_or_default();
            for entry in table.chunks_exact(*entry_size) {
                visit(parse::relocation(self.architecture, entry));
            }
        }
    }

    /// The C strings among its constants, one a line. They show what it opens later.
    pub fn constant_strings(&self, file: &OverlayFile) -> String {
        let mut text = String::from("\n");
        let Ok(file) = file.open() else { return text };
        let mut allowance = 2 * LARGEST_TABLE;
        for range in &self.constants {
            for start in range.clone().step_by(LARGEST_TABLE as usize) {
                let size = (range.end - start).min(LARGEST_TABLE).min(allowance);
                if size == 0 {
                    return text;
                }
                allowance -= size;
                push_strings(
                    &read_range(&file, start..start + size).unwrap_or_default(),
                    &mut text,
                );
            }
        }
        text
    }
}

/// Appends each run of three or more characters of text, with a newline.
fn push_strings(bytes: &[u8], text: &mut String) {
    let mut start = 0;
    for (end, &byte) in bytes.iter().enumerate() {
        if byte >= b' ' {
            continue;
        }
        if end - start >= 3 {
            // Other data may lie just before a string.
            let run = bytes[start..end].utf8_chunks().last();
            text.push_str(run.map_or("", |chunk| chunk.valid()));
            text.push('\n');
        }
        start = end + 1;
    }
}
