//! Reads the headers and the dynamic tables of an ELF file.

use super::{ElfSymbol, LONGEST_NAME, SharedLibrary, SymbolVersion};
use super::{damaged, read_range, until_zero};
use crate::host::architecture::Architecture;
use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{Endian, Endianness, Pod, U32, pod};
use std::fs::File;
use std::ops::Range;

/// No real library has more segments, dependencies or versions.
const MOST_ENTRIES: usize = 1024;
/// Nor more symbols.
pub const MOST_SYMBOLS: u64 = 1 << 20;

/// A file, with what it takes to find an address in it.
struct MappedFile<'a> {
    file: &'a File,
    endian: Endianness,
    /// The address of each loaded segment, and its place in the file.
    segments: Vec<(u64, Range<u64>)>,
    /// The tags and values of the dynamic section.
    dynamic: Vec<(u64, u64)>,
}

/// The exports are not yet sorted.
pub fn library(file: &File) -> Result<SharedLibrary, String> {
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let header = read_range(file, 0..size.min(64))?;
    match header[..] {
        [] => Err("is empty".into()),
        [0x7f, b'E', b'L', b'F', elf::ELFCLASS32, ..] => {
            parse::<FileHeader32<Endianness>>(file, size, &header)
        }
        [0x7f, b'E', b'L', b'F', ..] => parse::<FileHeader64<Endianness>>(file, size, &header),
        _ if header.starts_with(b"!<arch>") => {
            Err("is a static archive, not a shared library".into())
        }
        _ => Err("is not a shared library: it is no ELF file".into()),
    }
}

fn entries<T: Pod>(bytes: &[u8]) -> &[T] {
    pod::slice_from_bytes(bytes, bytes.len() / size_of::<T>()).map_or(&[], |(entries, _)| entries)
}

fn span(start: u64, size: u64) -> Range<u64> {
    start..start.saturating_add(size)
}

fn parse<Header: FileHeader<Endian = Endianness>>(
    file: &File,
    size: u64,
    header: &[u8],
) -> Result<SharedLibrary, String> {
    let header = Header::parse(header).map_err(|_| damaged("its ELF header is not valid"))?;
    let endian = header.endian().map_err(|_| damaged("its ELF header is not valid"))?;
    match header.e_type(endian) {
        elf::ET_DYN | elf::ET_EXEC => {}
        elf::ET_REL => return Err("is an object file, not a shared library".into()),
        _ => return Err("is not a shared library".into()),
    }
    if ![elf::ELFOSABI_SYSV, elf::ELFOSABI_GNU].contains(&header.e_ident().os_abi) {
        return Err("is built for another operating system".into());
    }
    let (count, entry_size) = (header.e_phnum(endian), header.e_phentsize(endian));
    let is_regular = usize::from(entry_size) == size_of::<Header::ProgramHeader>();
    if header.e_version(endian) != 1 || !is_regular || usize::from(count) > MOST_ENTRIES {
        return Err(damaged("its ELF header is not valid"));
    }
    let table = span(header.e_phoff(endian).into(), u64::from(count) * u64::from(entry_size));

    let mut mapped = MappedFile { file, endian, segments: Vec::new(), dynamic: Vec::new() };
    let (mut dynamic, mut has_executable_stack, mut constants) = (None, false, Vec::new());
    let mut tls_size = 0;
    for segment in entries::<Header::ProgramHeader>(&read_range(file, table)?) {
        let range = span(segment.p_offset(endian).into(), segment.p_filesz(endian).into());
        let (address, flags) = (segment.p_vaddr(endian).into(), segment.p_flags(endian));
        match segment.p_type(endian) {
            elf::PT_LOAD if !range.is_empty() && range.end > size => {
                return Err(damaged("it is cut short"));
            }
            elf::PT_LOAD => {
                if flags & elf::PF_W == 0 {
                    constants.push(range.clone());
                }
                mapped.segments.push((address, range));
            }
            elf::PT_DYNAMIC if !range.is_empty() => {
                dynamic = Some((address, range.end - range.start))
            }
            elf::PT_TLS => tls_size = segment.p_memsz(endian).into(),
            elf::PT_GNU_STACK => has_executable_stack = flags & elf::PF_X != 0,
            _ => {}
        }
    }
    let Some((address, length)) = dynamic else {
        return Err("is not a shared library: it has no dynamic section".into());
    };
    for entry in entries::<Header::Dyn>(&mapped.read(address, length)?).iter().take(MOST_ENTRIES) {
        match entry.d_tag(endian).into() {
            0 => break,
            tag => mapped.dynamic.push((tag, entry.d_val(endian).into())),
        }
    }
    let architecture = Architecture {
        machine: header.e_machine(endian),
        is_64_bit: header.is_type_64(),
        is_little_endian: endian.is_little_endian(),
    };
    let mut library = mapped.library(architecture)?;
    library.is_program |= header.e_type(endian) == elf::ET_EXEC;
    library.has_executable_stack = has_executable_stack;
    library.tls_size = tls_size;
    library.constants = rodata(file, header, endian).map_or(constants, |section| vec![section]);

    let first = mapped.segments.first();
    let load_address = first.map_or(0, |(address, range)| address.wrapping_sub(range.start));
    let count = mapped.symbol_count(architecture)?;
    let symbols = mapped.table(elf::DT_SYMTAB, count * size_of::<Header::Sym>() as u64)?;
    let versions = mapped.table(elf::DT_VERSYM, count * 2)?;
    let versions = entries::<elf::Versym<Endianness>>(&versions);
    for (index, entry) in entries::<Header::Sym>(&symbols).iter().enumerate().skip(1) {
        let start = entry.st_name(endian);
        let length = name_at(&library.strings, start.into())?.len() as u32;
        let symbol = ElfSymbol {
            is_weak: entry.st_bind() == elf::STB_WEAK,
            is_preemptible: entry.st_visibility() == elf::STV_DEFAULT,
            name: start..start + length,
            version: versions.get(index).map_or(0, |it| it.0.get(endian) & elf::VERSYM_VERSION),
            index: index as u32,
            offset: entry.st_value(endian).into().wrapping_sub(load_address),
        };
        let is_hidden = [elf::STV_HIDDEN, elf::STV_INTERNAL].contains(&entry.st_visibility());
        if entry.st_bind() == elf::STB_LOCAL || is_hidden || length == 0 {
            continue;
        } else if entry.is_undefined(endian) {
            library.imports.push(symbol);
        } else {
            library.exports.push(symbol);
        }
    }
    Ok(library)
}

/// The place of `.rodata`, which is a small part of the segment that holds it.
fn rodata<Header: FileHeader<Endian = Endianness>>(
    file: &File,
    header: &Header,
    endian: Endianness,
) -> Option<Range<u64>> {
    let size = u64::from(header.e_shnum(endian)) * size_of::<Header::SectionHeader>() as u64;
    let table = read_range(file, span(header.e_shoff(endian).into(), size)).ok()?;
    let sections = entries::<Header::SectionHeader>(&table);
    let range = |section: &Header::SectionHeader| {
        span(section.sh_offset(endian).into(), section.sh_size(endian).into())
    };
    let names = sections.get(usize::from(header.e_shstrndx(endian)))?;
    let names = read_range(file, range(names)).ok()?;
    let is_rodata = |section: &&Header::SectionHeader| {
        name_at(&names, section.sh_name(endian).into()) == Ok(b".rodata")
    };
    sections.iter().find(is_rodata).map(range)
}

fn name_at(strings: &[u8], offset: u64) -> Result<&[u8], String> {
    let rest = usize::try_from(offset).ok().and_then(|offset| strings.get(offset..));
    let rest = rest.ok_or_else(|| damaged("a name lies outside its table"))?;
    Ok(until_zero(&rest[..rest.len().min(LONGEST_NAME)]))
}

fn text_at(strings: &[u8], offset: impl Into<u64>) -> Result<String, String> {
    Ok(String::from_utf8_lossy(name_at(strings, offset.into())?).into())
}

/// A place that the dynamic linker fills in.
pub struct Relocation {
    /// The index of the symbol, or 0 for a place in the library itself.
    pub symbol: u32,
    pub kind: u32,
}

pub fn relocation(architecture: Architecture, entry: &[u8]) -> Relocation {
    let endian = Endianness::from_little_endian(architecture.is_little_endian).unwrap_or_default();
    if architecture.is_64_bit {
        let entry = entries::<elf::Rel64<Endianness>>(entry)[0];
        Relocation { symbol: entry.r_sym(endian), kind: entry.r_type(endian) }
    } else {
        let entry = entries::<elf::Rel32<Endianness>>(entry)[0];
        Relocation { symbol: entry.r_sym(endian), kind: entry.r_type(endian) }
    }
}

impl MappedFile<'_> {
    fn value(&self, tag: u32) -> Option<u64> {
        self.dynamic.iter().rfind(|entry| entry.0 == u64::from(tag)).map(|entry| entry.1)
    }

    /// The part of the file from an address to the end of its segment.
    fn rest_from(&self, address: u64) -> Result<Range<u64>, String> {
        for (start, range) in &self.segments {
            if address >= *start && address - start < range.end - range.start {
                return Ok(range.start + (address - start)..range.end);
            }
        }
        Err(damaged("a table lies outside its segments"))
    }

    fn read(&self, address: u64, size: u64) -> Result<Vec<u8>, String> {
        let rest = self.rest_from(address)?;
        if size > rest.end - rest.start {
            return Err(damaged("a table lies outside its segments"));
        }
        read_range(self.file, span(rest.start, size))
    }

    fn record<T: Pod>(&self, address: u64) -> Result<T, String> {
        Ok(entries::<T>(&self.read(address, size_of::<T>() as u64)?)[0])
    }

    /// The table whose address has this tag. It is empty if there is none.
    fn table(&self, tag: u32, size: u64) -> Result<Vec<u8>, String> {
        self.value(tag).map_or(Ok(Vec::new()), |address| self.read(address, size))
    }

    /// All but the symbols, and what the program headers say.
    fn library(&self, architecture: Architecture) -> Result<SharedLibrary, String> {
        let has_flag = |tag, flag: u32| self.value(tag).unwrap_or(0) & u64::from(flag) != 0;
        if has_flag(elf::DT_FLAGS_1, elf::DF_1_NOOPEN) {
            return Err("was linked with -z nodlopen, so dlopen refuses it".into());
        }
        if self.value(elf::DT_SYMTAB).is_none() {
            return Err(damaged("it has no table of symbols"));
        }
        let strings = self.table(elf::DT_STRTAB, self.value(elf::DT_STRSZ).unwrap_or(0))?;
        let text = |tag| self.value(tag).map(|offset| text_at(&strings, offset)).transpose();
        let mut needed = Vec::new();
        // A filter takes its symbols from another library, and cannot do without that either.
        let tags = [elf::DT_NEEDED, elf::DT_FILTER].map(u64::from);
        for (_, offset) in self.dynamic.iter().filter(|entry| tags.contains(&entry.0)) {
            needed.push(text_at(&strings, *offset)?);
        }
        let runpath = text(elf::DT_RUNPATH)?;
        Ok(SharedLibrary {
            architecture,
            soname: text(elf::DT_SONAME)?,
            needed,
            rpath: if runpath.is_some() { None } else { text(elf::DT_RPATH)? },
            runpath,
            skips_default_directories: has_flag(elf::DT_FLAGS_1, elf::DF_1_NODEFLIB),
            is_symbolic: self.value(elf::DT_SYMBOLIC).is_some()
                || has_flag(elf::DT_FLAGS, elf::DF_SYMBOLIC),
            is_program: has_flag(elf::DT_FLAGS_1, elf::DF_1_PIE),
            has_executable_stack: false,
            tls_size: 0,
            defined_versions: self.defined_versions(&strings)?,
            needed_versions: self.needed_versions(&strings)?,
            strings,
            exports: Vec::new(),
            imports: Vec::new(),
            relocations: self.relocations(architecture),
            constants: Vec::new(),
        })
    }

    fn relocations(&self, architecture: Architecture) -> Vec<(Range<u64>, usize)> {
        let word = if architecture.is_64_bit { 8 } else { 4 };
        let calls_have_addends = self.value(elf::DT_PLTREL) == Some(elf::DT_RELA.into());
        let mut tables = Vec::new();
        for (address, size, words) in [
            (elf::DT_RELA, elf::DT_RELASZ, 3),
            (elf::DT_REL, elf::DT_RELSZ, 2),
            (elf::DT_JMPREL, elf::DT_PLTRELSZ, if calls_have_addends { 3 } else { 2 }),
        ] {
            if let Some(Ok(rest)) = self.value(address).map(|address| self.rest_from(address)) {
                tables.push((span(rest.start, self.value(size).unwrap_or(0)), words * word));
            }
        }
        tables
    }

    /// Only a hash table tells how many symbols there are.
    fn symbol_count(&self, architecture: Architecture) -> Result<u64, String> {
        let word = |address: u64| -> Result<u64, String> {
            Ok(self.record::<U32<Endianness>>(address)?.get(self.endian).into())
        };
        let count = match (self.value(elf::DT_GNU_HASH), self.value(elf::DT_HASH)) {
            (Some(address), _) => self.count_by_gnu_hash(address, architecture)?,
            // Only here does the table have entries of eight bytes.
            (_, Some(address))
                if architecture.machine == elf::EM_S390 && architecture.is_64_bit =>
            {
                word(address.saturating_add(12))?
            }
            (_, Some(address)) => word(address.saturating_add(4))?,
            _ => 0,
        };
        if count > MOST_SYMBOLS {
            return Err(damaged(&format!("it claims {count} symbols")));
        }
        Ok(count)
    }

    fn count_by_gnu_hash(&self, address: u64, architecture: Architecture) -> Result<u64, String> {
        let header: elf::GnuHashHeader<Endianness> = self.record(address)?;
        let number = |field: &U32<Endianness>| u64::from(field.get(self.endian));
        let filter_size = number(&header.bloom_count) * if architecture.is_64_bit { 8 } else { 4 };
        let buckets_address = address.saturating_add(16 + filter_size);
        let buckets = self.read(buckets_address, 4 * number(&header.bucket_count))?;
        let last_chain = entries(&buckets).iter().map(number).max().unwrap_or(0);
        let Some(skipped) = last_chain.checked_sub(number(&header.symbol_base)) else {
            return Ok(number(&header.symbol_base));
        };
        // The last symbol ends the last chain, with a hash whose lowest bit is set.
        let rest =
            self.rest_from(buckets_address.saturating_add(buckets.len() as u64 + 4 * skipped))?;
        let chain = read_range(self.file, rest.start..rest.end.min(rest.start + (1 << 16)))?;
        let end = entries(&chain).iter().position(|hash| number(hash) & 1 == 1);
        Ok(last_chain + end.ok_or_else(|| damaged("its hash table has no end"))? as u64 + 1)
    }

    fn defined_versions(&self, strings: &[u8]) -> Result<Vec<SymbolVersion>, String> {
        let (mut versions, mut next) = (Vec::new(), self.value(elf::DT_VERDEF));
        while let Some(address) = next {
            let entry: elf::Verdef<Endianness> = self.record(address)?;
            let name: elf::Verdaux<Endianness> = self.record(self.after(address, entry.vd_aux))?;
            let name = text_at(strings, name.vda_name.get(self.endian))?;
            let index = entry.vd_ndx.get(self.endian) & elf::VERSYM_VERSION;
            versions.push(SymbolVersion { name, library: String::new(), is_weak: false, index });
            next = self.next(address, entry.vd_next, &versions)?;
        }
        Ok(versions)
    }

    fn needed_versions(&self, strings: &[u8]) -> Result<Vec<SymbolVersion>, String> {
        let (mut versions, mut next_library) = (Vec::new(), self.value(elf::DT_VERNEED));
        while let Some(library_address) = next_library {
            let library: elf::Verneed<Endianness> = self.record(library_address)?;
            let mut next = Some(self.after(library_address, library.vn_aux));
            while let Some(address) = next {
                let entry: elf::Vernaux<Endianness> = self.record(address)?;
                versions.push(SymbolVersion {
                    name: text_at(strings, entry.vna_name.get(self.endian))?,
                    library: text_at(strings, library.vn_file.get(self.endian))?,
                    is_weak: entry.vna_flags.get(self.endian) & elf::VER_FLG_WEAK != 0,
                    index: entry.vna_other.get(self.endian) & elf::VERSYM_VERSION,
                });
                next = self.next(address, entry.vna_next, &versions)?;
            }
            next_library = self.next(library_address, library.vn_next, &versions)?;
        }
        Ok(versions)
    }

    fn after(&self, address: u64, distance: U32<Endianness>) -> u64 {
        address.saturating_add(distance.get(self.endian).into())
    }

    /// The address of the next record in a list of versions, which a distance of 0 ends.
    fn next(
        &self,
        address: u64,
        distance: U32<Endianness>,
        so_far: &[SymbolVersion],
    ) -> Result<Option<u64>, String> {
        if so_far.len() > MOST_ENTRIES {
            return Err(damaged("its list of versions has no end"));
        }
        let next = self.after(address, distance);
        Ok(if next == address { None } else { Some(next) })
    }
}
