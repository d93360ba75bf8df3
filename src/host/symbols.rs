//! The architecture of an ELF file, and the symbols that it exports.

use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{Endianness, ReadCache, StringTable, elf};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Opens only a regular file, since opening a pipe might never end.
fn open(path: &Path) -> Option<File> {
    if path.is_file() { File::open(path).ok() } else { None }
}

fn header(path: &Path) -> Option<[u8; 20]> {
    let mut start = [0; 20];
    open(path)?.read_exact(&mut start).ok()?;
    if start.starts_with(&elf::ELFMAG) { Some(start) } else { None }
}

/// The size of a pointer in bytes. `None` if it is no ELF file.
pub fn word_size(path: &Path) -> Option<usize> {
    Some(if header(path)?[4] == elf::ELFCLASS32 { 4 } else { 8 })
}

/// Such as `32-bit x86`. `None` if it is no ELF file.
pub fn architecture(path: &Path) -> Option<String> {
    let [_, _, _, _, class, order, .., first, second] = header(path)?;
    let machine = match order {
        elf::ELFDATA2MSB => u16::from_be_bytes([first, second]),
        _ => u16::from_le_bytes([first, second]),
    };
    let family = match machine {
        elf::EM_386 | elf::EM_X86_64 => "x86".into(),
        elf::EM_ARM | elf::EM_AARCH64 => "Arm".into(),
        other => format!("ELF machine {other}"),
    };
    Some(format!("{}-bit {family}", if class == elf::ELFCLASS32 { 32 } else { 64 }))
}

/// Where an exported symbol lies, counted from the start of the file's first mapping.
pub fn offset_of(path: &Path, symbol: &str) -> Option<u64> {
    let file = ReadCache::new(open(path)?);
    match word_size(path)? {
        4 => find::<elf::FileHeader32<Endianness>>(&file, symbol),
        _ => find::<elf::FileHeader64<Endianness>>(&file, symbol),
    }
}

pub fn exports(path: &Path, symbol: &str) -> bool {
    offset_of(path, symbol).is_some()
}

fn find<Header: FileHeader>(file: &ReadCache<File>, name: &str) -> Option<u64> {
    let header = Header::parse(file).ok()?;
    let order = header.endian().ok()?;
    let sections = header.section_headers(order, file).ok()?;
    let table = sections.iter().find(|section| section.sh_type(order) == elf::SHT_DYNSYM)?;
    let names = sections.get(table.sh_link(order) as usize)?.data(order, file).ok()?;
    let names = StringTable::new(names, 0, names.len() as u64);
    let symbols: &[Header::Sym] = table.data_as_array(order, file).ok()?;
    let symbol = symbols.iter().find(|symbol| {
        symbol.st_shndx(order) != elf::SHN_UNDEF && symbol.name(order, names) == Ok(name.as_bytes())
    })?;
    let segments = header.program_headers(order, file).ok()?;
    let first = segments.iter().find(|segment| segment.p_type(order) == elf::PT_LOAD)?;
    let start = first.p_vaddr(order).into().checked_sub(first.p_offset(order).into())?;
    symbol.st_value(order).into().checked_sub(start)
}
