//! Why a DLL does not load. Windows gives one error for a missing DLL and for a missing
//! dependency, and names neither, so this reads the files.

use object::read::pe::{ImageNtHeaders, PeFile};
use object::{Architecture, LittleEndian, Object, ReadCache, pe};
use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub enum Defect {
    NotFound,
    /// The DLL itself, or one that it needs.
    Unfit {
        file: String,
        reason: String,
    },
    DependencyNotFound {
        name: String,
        needed_by: String,
    },
}

impl Defect {
    pub fn describe(&self, library: &str) -> String {
        match self {
            Defect::NotFound => format!("{library} does not exist"),
            Defect::Unfit { file, reason } => format!("{file} {reason}"),
            Defect::DependencyNotFound { name, needed_by } => {
                format!(
                    "{needed_by} imports {name}, which is not in any folder that Windows searches"
                )
            }
        }
    }
}

/// The folders in which Windows looks for a DLL that is named without one.
pub struct DllSearchPath {
    program: Option<PathBuf>,
    system: PathBuf,
}

impl DllSearchPath {
    pub fn new(system: &str) -> DllSearchPath {
        let program = std::env::current_exe().ok().and_then(|exe| Some(exe.parent()?.into()));
        DllSearchPath { program, system: system.into() }
    }

    /// Each file of this name, in Windows's order.
    pub fn find(&self, name: &str) -> Vec<PathBuf> {
        self.find_from(self.program.as_deref(), name)
    }

    fn find_from(&self, first: Option<&Path>, name: &str) -> Vec<PathBuf> {
        let fixed = [first, Some(&self.system), self.system.parent()].into_iter().flatten();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = fixed.map(PathBuf::from).chain(std::env::current_dir());
        let files = folders.chain(std::env::split_paths(&path)).map(|folder| folder.join(name));
        let mut seen = HashSet::new();
        files.filter(|file| file.is_file() && seen.insert(file.canonicalize().ok())).collect()
    }

    /// `None` if the DLL and all that it needs are there and fit this program.
    pub fn defect_of(&self, library: &str) -> Option<Defect> {
        let Some(file) = self.find(library).into_iter().next() else {
            return Some(Defect::NotFound);
        };
        // The loader has a driver's dependencies looked for beside it, not beside the program.
        let first = Path::new(library).parent().filter(|folder| folder.is_absolute());
        let first = first.or(self.program.as_deref());
        let (mut waiting, mut seen) = (VecDeque::from([file]), HashSet::new());
        while let Some(file) = waiting.pop_front() {
            let shown = file.display().to_string();
            let names = match imports(&file) {
                Ok(names) => names,
                Err(reason) => return Some(Defect::Unfit { file: shown, reason }),
            };
            for name in names.into_iter().filter(|name| seen.insert(name.to_lowercase())) {
                let found = self.find_from(first, &name);
                // Windows passes over a file for another processor.
                match found.iter().find(|file| imports(file).is_ok()).or(found.first()) {
                    None => return Some(Defect::DependencyNotFound { name, needed_by: shown }),
                    Some(file) if file.parent() == Some(&self.system) => {}
                    Some(file) => waiting.push_back(file.clone()),
                }
            }
        }
        None
    }
}

/// The files that a DLL needs at once, or why this program cannot load it.
fn imports(file: &Path) -> Result<Vec<String>, String> {
    let opened = std::fs::File::open(file).map_err(|error| format!("cannot be read: {error}"))?;
    let data = ReadCache::new(opened);
    let damaged = |_| "is not a DLL, or is damaged".to_string();
    let parsed = object::File::parse(&data).map_err(damaged)?;
    let (machine, words) = match parsed.architecture() {
        Architecture::I386 => ("x86", "is a 32-bit DLL"),
        Architecture::X86_64 => ("x86_64", "is a DLL for x64"),
        Architecture::Aarch64 => ("aarch64", "is a DLL for Arm64"),
        _ => ("", "is a DLL for another processor"),
    };
    if machine != std::env::consts::ARCH {
        return Err(format!("{words}, and this program is for {}", std::env::consts::ARCH));
    }
    let mut names = match &parsed {
        object::File::Pe32(dll) => imported_names::<pe::ImageNtHeaders32>(dll),
        object::File::Pe64(dll) => imported_names::<pe::ImageNtHeaders64>(dll),
        _ => Ok(Vec::new()),
    }
    .map_err(damaged)?;
    // These are no files: Windows maps them to its own.
    names.retain(|name| {
        !["api-ms-", "ext-ms-"].iter().any(|set| name.to_lowercase().starts_with(set))
    });
    Ok(names)
}

fn imported_names<'a, Headers: ImageNtHeaders>(
    dll: &PeFile<'a, Headers, &'a ReadCache<std::fs::File>>,
) -> object::Result<Vec<String>> {
    let Some(table) = dll.import_table()? else { return Ok(Vec::new()) };
    let name = |import: object::Result<&pe::ImageImportDescriptor>| {
        Ok(String::from_utf8_lossy(table.name(import?.name.get(LittleEndian))?).into())
    };
    table.descriptors()?.map(name).collect()
}
