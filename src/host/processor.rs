//! The kinds of processor for which glibc's dynamic linker looks in other directories.
//!
//! The names are those of glibc's `dl-hwcaps-subdirs.c` and `sysdeps/x86/cpu-features.c`.

use super::architecture::Architecture;
use object::elf;

/// What the dynamic linker knows of the processor that it runs on.
#[derive(Clone, Copy)]
pub struct Processor {
    /// The directories in `glibc-hwcaps` whose libraries it can run, the best first.
    pub levels: &'static [&'static str],
    /// What `$PLATFORM` stands for.
    pub platform: &'static str,
}

impl Processor {
    /// One that has only what all processors of the architecture have.
    pub fn plain(architecture: Architecture) -> Processor {
        let name = architecture.triplets()[0].split('-').next().unwrap_or_default();
        Processor { levels: &[], platform: if name == "i386" { "i686" } else { name } }
    }

    /// One for each level of the architecture, the best first.
    pub fn with_levels(architecture: Architecture) -> Vec<Processor> {
        let levels: &[&str] = match architecture.machine {
            elf::EM_X86_64 => &["x86-64-v4", "x86-64-v3", "x86-64-v2"],
            elf::EM_PPC64 => &["power10", "power9"],
            elf::EM_S390 => &["z16", "z15", "z14", "z13"],
            _ => &[],
        };
        let plain = Processor::plain(architecture);
        (0..levels.len()).map(|best| Processor { levels: &levels[best..], ..plain }).collect()
    }

    /// Intel's since Haswell, which glibc calls by that name. AMD's remain `x86_64`.
    pub const HASWELL: Processor = Processor { levels: &[], platform: "haswell" };

    /// The subdirectories of some directories that it prefers to them.
    pub fn preferred(self, directories: &[String]) -> Vec<String> {
        let mut preferred = Vec::new();
        for level in self.levels {
            preferred.extend(directories.iter().map(|it| format!("{it}/glibc-hwcaps/{level}")));
        }
        preferred
    }
}

impl std::fmt::Display for Processor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.levels.first() {
            Some(level) => {
                write!(f, "a processor that takes the libraries in glibc-hwcaps/{level}")
            }
            None if self.platform == Processor::HASWELL.platform => {
                write!(f, "Intel's processors since Haswell, where $PLATFORM is haswell")
            }
            None => write!(f, "a processor that takes nothing from glibc-hwcaps"),
        }
    }
}
