//! The processors that a library can be built for.

use super::sysroot::open_regular;
use object::elf;
use std::io::Read;
use std::path::Path;

/// What the dynamic linker compares before it takes a library.
#[derive(Clone, Copy, PartialEq)]
pub struct Architecture {
    /// ELF's `e_machine`.
    pub machine: u16,
    pub is_64_bit: bool,
    pub is_little_endian: bool,
}

/// An architecture that we have names for.
struct NamedArchitecture {
    architecture: Architecture,
    name: &'static str,
    /// As `std::env::consts::ARCH` has it.
    rust_name: &'static str,
    /// Debian's multiarch names.
    triplets: &'static [&'static str],
}

const fn named(
    architecture: Architecture,
    name: &'static str,
    rust_name: &'static str,
    triplets: &'static [&'static str],
) -> NamedArchitecture {
    NamedArchitecture { architecture, name, rust_name, triplets }
}

const fn little(machine: u16, bits: u8) -> Architecture {
    Architecture { machine, is_64_bit: bits == 64, is_little_endian: true }
}

const fn big(machine: u16, bits: u8) -> Architecture {
    Architecture { is_little_endian: false, ..little(machine, bits) }
}

#[rustfmt::skip]
static KNOWN: [NamedArchitecture; 13] = [
    named(little(elf::EM_X86_64, 64), "x86-64", "x86_64", &["x86_64-linux-gnu"]),
    named(little(elf::EM_AARCH64, 64), "arm64", "aarch64", &["aarch64-linux-gnu"]),
    named(little(elf::EM_386, 32), "i386", "x86", &["i386-linux-gnu"]),
    named(little(elf::EM_ARM, 32), "32-bit Arm", "arm", &["arm-linux-gnueabihf", "arm-linux-gnueabi"]),
    named(little(elf::EM_PPC64, 64), "ppc64le", "powerpc64", &["powerpc64le-linux-gnu"]),
    named(big(elf::EM_PPC64, 64), "ppc64", "powerpc64", &["powerpc64-linux-gnu"]),
    named(big(elf::EM_PPC, 32), "PowerPC", "powerpc", &["powerpc-linux-gnu"]),
    named(little(elf::EM_RISCV, 64), "riscv64", "riscv64", &["riscv64-linux-gnu"]),
    named(big(elf::EM_S390, 64), "s390x", "s390x", &["s390x-linux-gnu"]),
    named(little(elf::EM_LOONGARCH, 64), "loong64", "loongarch64", &["loongarch64-linux-gnu"]),
    named(little(elf::EM_MIPS, 64), "mips64el", "mips64", &["mips64el-linux-gnuabi64"]),
    named(little(elf::EM_MIPS, 32), "mipsel", "mips", &["mipsel-linux-gnu"]),
    named(big(elf::EM_SPARCV9, 64), "sparc64", "sparc64", &["sparc64-linux-gnu"]),
];

impl Architecture {
    /// That of this program.
    pub fn native() -> Architecture {
        let is_little_endian = cfg!(target_endian = "little");
        for NamedArchitecture { architecture, rust_name, .. } in &KNOWN {
            if *rust_name == std::env::consts::ARCH
                && architecture.is_little_endian == is_little_endian
            {
                return *architecture;
            }
        }
        Architecture { machine: elf::EM_NONE, is_64_bit: usize::BITS == 64, is_little_endian }
    }

    /// `None` unless the bytes are the start of an ELF file.
    pub fn of_header(start: &[u8]) -> Option<Architecture> {
        let [0x7f, b'E', b'L', b'F', class, order, .., first, second] =
            *start.first_chunk::<20>()?
        else {
            return None;
        };
        let is_little_endian = order != elf::ELFDATA2MSB;
        let machine = if is_little_endian { [first, second] } else { [second, first] };
        let is_64_bit = class != elf::ELFCLASS32;
        Some(Architecture { machine: u16::from_le_bytes(machine), is_64_bit, is_little_endian })
    }

    /// `None` if it is no ELF file.
    pub fn of_file(path: &Path) -> Option<Architecture> {
        let mut start = [0; 20];
        open_regular(path).ok()?.read_exact(&mut start).ok()?;
        Architecture::of_header(&start)
    }

    /// The size of a pointer in bytes.
    pub fn word_size(self) -> usize {
        if self.is_64_bit { 8 } else { 4 }
    }

    /// Ours, and then all that we know.
    pub fn all() -> impl Iterator<Item = Architecture> {
        [Architecture::native()].into_iter().chain(KNOWN.iter().map(|known| known.architecture))
    }

    fn known(self) -> Option<&'static NamedArchitecture> {
        KNOWN.iter().find(|known| known.architecture == self)
    }

    /// Debian's multiarch names. There is at least one.
    pub fn triplets(self) -> &'static [&'static str] {
        self.known().map_or(&["unknown-linux-gnu"], |known| known.triplets)
    }
}

impl std::fmt::Display for Architecture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bits = if self.is_64_bit { 64 } else { 32 };
        match self.known() {
            Some(known) => f.write_str(known.name),
            None => write!(f, "{bits}-bit ELF machine {}", self.machine),
        }
    }
}
