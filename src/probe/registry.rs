//! Reads `.icd` files and variables as a given loader would, to learn which drivers it tries.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Where loaders look for `.icd` files, unless they were built for another place.
pub const STANDARD_DIRECTORY: &str = "/etc/OpenCL/vendors";

/// How a loader finds drivers. It is read from the strings in the loader's file: asking the
/// loader would load the drivers, and distributions patch these details without renaming it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoaderRules {
    /// If not, it is the Khronos loader or one made from it, as NVIDIA's and ROCm's are.
    pub is_ocl_icd: bool,
    /// Whether it reads `OCL_ICD_FILENAMES`.
    pub reads_filenames: bool,
    /// The directory of `.icd` files that it was built for.
    pub directory: PathBuf,
    /// conda-forge's ocl-icd also reads the directories within that one.
    pub reads_subdirectories: bool,
    /// NVIDIA's and ROCm's loaders join a directory and a file name with nothing between.
    pub needs_final_slash: bool,
    variables: LoaderVariables,
}

/// The environment variables that tell a loader where its drivers are.
#[derive(Clone, Debug, PartialEq)]
struct LoaderVariables {
    /// `OCL_ICD_VENDORS`. Unlike the others, it may be empty.
    vendors: Option<String>,
    /// `OCL_ICD_FILENAMES`.
    filenames: Option<String>,
    /// `OPENCL_VENDOR_PATH`.
    vendor_path: Option<String>,
}

/// An `.icd` file or an entry in a variable, and the driver that it names.
#[derive(Clone, Debug, PartialEq)]
pub struct Registration {
    pub source: IcdSource,
    /// As the loader will pass it to `dlopen`, stray bytes included.
    pub library: String,
    /// Why the loader gets no name from the file.
    pub skipped: Option<IcdSkipped>,
}

/// What names a library.
#[derive(Clone, Debug, PartialEq)]
pub enum IcdSource {
    File(PathBuf),
    Variable(&'static str),
}

/// Why a loader passes over an `.icd` file.
#[derive(Clone, Debug, PartialEq)]
pub enum IcdSkipped {
    /// With the system's error message.
    Unreadable(String),
    Empty,
    /// Its extension is in the wrong case, such as `.ICD`.
    Misnamed,
}

impl std::fmt::Display for IcdSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            IcdSource::File(file) => file.display().fmt(f),
            IcdSource::Variable(name) => name.fmt(f),
        }
    }
}

impl Registration {
    fn in_variable(name: &'static str, library: &str) -> Registration {
        Registration { source: IcdSource::Variable(name), library: library.into(), skipped: None }
    }

    /// The libraries in `OCL_ICD_FILENAMES`, whether or not the loader reads it.
    pub fn in_filenames() -> Vec<Registration> {
        Registration::in_list(&variable("OCL_ICD_FILENAMES").unwrap_or_default())
    }

    fn in_list(filenames: &str) -> Vec<Registration> {
        let libraries = filenames.split(':').filter(|library| !library.is_empty());
        libraries.map(|library| Registration::in_variable("OCL_ICD_FILENAMES", library)).collect()
    }
}

/// A variable of this process, or `None` if it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl LoaderVariables {
    fn read(lookup: &dyn Fn(&str) -> Option<OsString>) -> LoaderVariables {
        let text = |name| lookup(name)?.into_string().ok();
        LoaderVariables {
            vendors: text("OCL_ICD_VENDORS"),
            filenames: text("OCL_ICD_FILENAMES").filter(|value| !value.is_empty()),
            vendor_path: text("OPENCL_VENDOR_PATH").filter(|value| !value.is_empty()),
        }
    }

    fn nonempty_vendors(&self) -> Option<&str> {
        self.vendors.as_deref().filter(|value| !value.is_empty())
    }
}

/// The C strings in a binary file.
fn strings(bytes: &[u8]) -> impl Iterator<Item = &str> {
    bytes.split(|&byte| byte == 0).filter_map(|piece| std::str::from_utf8(piece).ok())
}

fn is_vendors_directory(text: &str) -> bool {
    text.starts_with('/') && text.trim_end_matches('/').ends_with("/OpenCL/vendors")
}

impl LoaderRules {
    /// The rules of this loader under this process's variables. `None` if the file is no ICD
    /// loader, such as a preloaded OpenCL.
    pub fn of(loader: &Path) -> Option<LoaderRules> {
        LoaderRules::of_bytes(&std::fs::read(loader).ok()?)
    }

    /// The same, from the content of the loader's file.
    pub fn of_bytes(bytes: &[u8]) -> Option<LoaderRules> {
        let has = |wanted| strings(bytes).any(|string| string == wanted);
        let built_in = strings(bytes).find(|string| is_vendors_directory(string));
        let is_loader =
            has("OCL_ICD_VENDORS") || (built_in.is_some() && has("clIcdGetPlatformIDsKHR"));
        if !is_loader {
            return None;
        }
        let is_ocl_icd = has("OPENCL_VENDOR_PATH");
        let directory = PathBuf::from(built_in.unwrap_or(STANDARD_DIRECTORY));
        let is_in_conda = directory.ancestors().any(|prefix| prefix.join("conda-meta").is_dir());
        Some(LoaderRules {
            is_ocl_icd,
            reads_filenames: has("OCL_ICD_FILENAMES"),
            reads_subdirectories: is_ocl_icd && is_in_conda,
            // These are the formats with which it makes a file's path.
            needs_final_slash: !is_ocl_icd && has("%s%s") && !has("%s/%s"),
            directory,
            variables: LoaderVariables::read(&|name| std::env::var_os(name)),
        })
    }

    /// The libraries that the loader tries, in its order, and the files meant for it that it skips.
    pub fn entries(&self) -> Vec<Registration> {
        let mut found = Vec::new();
        if self.reads_filenames {
            found = Registration::in_list(self.variables.filenames.as_deref().unwrap_or_default());
        }
        if let Some(directory) = self.directory_in_use() {
            found.extend(self.read_directory(&directory));
        } else if self.is_ocl_icd {
            found.extend(self.single_driver());
        }
        found
    }

    /// The [`entries`](Self::entries) in a process whose variables `lookup` gives.
    pub fn entries_with(&self, lookup: &dyn Fn(&str) -> Option<OsString>) -> Vec<Registration> {
        LoaderRules { variables: LoaderVariables::read(lookup), ..self.clone() }.entries()
    }

    /// For ocl-icd, `OCL_ICD_VENDORS` may also name one `.icd` file or one library.
    fn single_driver(&self) -> Option<Registration> {
        let value = self.variables.nonempty_vendors()?;
        if !value.ends_with(".icd") {
            return Some(Registration::in_variable("OCL_ICD_VENDORS", value));
        }
        let in_default_directory = self.default_directory().join(value);
        if !value.contains('/') && in_default_directory.exists() {
            return Some(self.read_file(&in_default_directory));
        }
        Some(self.read_file(value.as_ref()))
    }

    /// The directory that the loader reads unless `OCL_ICD_VENDORS` is set.
    pub fn default_directory(&self) -> PathBuf {
        match &self.variables.vendor_path {
            Some(chosen) if self.is_ocl_icd => chosen.into(),
            _ => self.directory.clone(),
        }
    }

    /// ocl-icd ignores an empty `OCL_ICD_VENDORS`, and the others take it for the directory.
    pub fn has_empty_directory_name(&self) -> bool {
        !self.is_ocl_icd && self.variables.vendors.as_deref() == Some("")
    }

    /// `None` if `OCL_ICD_VENDORS` names anything but a directory that this loader can use.
    pub fn directory_in_use(&self) -> Option<PathBuf> {
        if self.has_empty_directory_name() {
            return None;
        }
        let Some(value) = self.variables.nonempty_vendors() else {
            return Some(self.default_directory());
        };
        let lacks_slash = self.needs_final_slash && !value.ends_with('/');
        if lacks_slash || !Path::new(value).is_dir() {
            return None;
        }
        Some(value.into())
    }

    /// The `.icd` files in a directory, with those that the loader skips.
    pub fn read_directory(&self, directory: &Path) -> Vec<Registration> {
        let mut found = Vec::new();
        for path in entries(directory) {
            let extension = path.extension().unwrap_or_default();
            if extension.eq_ignore_ascii_case("icd") {
                let mut registration = self.read_file(&path);
                if extension != "icd" {
                    registration.skipped = Some(IcdSkipped::Misnamed);
                }
                found.push(registration);
            } else if self.reads_subdirectories && path.is_dir() {
                found.extend(self.read_directory(&path));
            }
        }
        found
    }

    /// What the loader makes of one `.icd` file.
    pub fn read_file(&self, file: &Path) -> Registration {
        let (library, skipped) = match self.library_named_in(file) {
            Err(error) => (String::new(), Some(IcdSkipped::Unreadable(error.to_string()))),
            Ok(library) if library.is_empty() => (library, Some(IcdSkipped::Empty)),
            Ok(library) => (library, None),
        };
        Registration { source: IcdSource::File(file.into()), library, skipped }
    }

    fn library_named_in(&self, file: &Path) -> io::Result<String> {
        // Reading a pipe or a device might never end.
        if !std::fs::metadata(file)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(library_named(&std::fs::read(file)?, self.is_ocl_icd))
    }
}

/// The name that a loader takes from the content of an `.icd` file.
pub fn library_named(bytes: &[u8], is_ocl_icd: bool) -> String {
    let text = String::from_utf8_lossy(bytes);
    // ocl-icd takes the first line, and the others all but a final newline.
    let name = if is_ocl_icd {
        text.split('\n').next().unwrap_or_default()
    } else {
        text.strip_suffix('\n').unwrap_or(&text)
    };
    // The loader holds the name as a C string.
    name.split('\0').next().unwrap_or_default().into()
}

/// The paths in a directory, in its own order, which is the one that loaders follow.
pub fn entries(directory: &Path) -> Vec<PathBuf> {
    let Ok(listing) = std::fs::read_dir(directory) else { return Vec::new() };
    listing.flatten().map(|entry| entry.path()).collect()
}
