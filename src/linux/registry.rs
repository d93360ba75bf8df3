//! The drivers that a loader would try, by that loader's own rules.

use std::path::{Path, PathBuf};

pub const STANDARD_DIRECTORY: &str = "/etc/OpenCL/vendors";

/// How a loader finds drivers. It is read from the strings in the loader's file: asking the
/// loader would load the drivers, and distributions patch these details without renaming it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoaderRules {
    /// Otherwise it is the Khronos loader or one made from it, as NVIDIA's and ROCm's are.
    pub is_ocl_icd: bool,
    pub reads_filenames: bool,
    pub directory: PathBuf,
    /// conda-forge's ocl-icd does.
    pub reads_subdirectories: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Registration {
    /// The `.icd` file, or the variable, that names the library.
    pub source: String,
    /// As the loader will pass it to `dlopen`, stray bytes included.
    pub library: String,
}

impl LoaderRules {
    /// `None` if the file is no ICD loader, such as a preloaded OpenCL.
    pub fn of(loader: &Path) -> Option<LoaderRules> {
        let bytes = std::fs::read(loader).ok()?;
        let strings = || bytes.split(|&byte| byte == 0).filter_map(|s| std::str::from_utf8(s).ok());
        let has = |name| strings().any(|string| string == name);
        let is_ocl_icd = has("OPENCL_VENDOR_PATH");
        let is_directory =
            |s: &&str| s.starts_with('/') && s.trim_end_matches('/').ends_with("/OpenCL/vendors");
        let directory = PathBuf::from(strings().find(is_directory).unwrap_or(STANDARD_DIRECTORY));
        let in_conda = directory.ancestors().any(|prefix| prefix.join("conda-meta").is_dir());
        (has("OCL_ICD_VENDORS") || directory.is_dir() && has("clIcdGetPlatformIDsKHR")).then(|| {
            LoaderRules {
                is_ocl_icd,
                reads_filenames: has("OCL_ICD_FILENAMES"),
                reads_subdirectories: is_ocl_icd && in_conda,
                directory,
            }
        })
    }

    /// In the order in which the loader tries them.
    pub fn registrations(&self) -> Vec<Registration> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let named = |source: &str, library: &str| Registration {
            source: source.into(),
            library: library.into(),
        };
        let filenames =
            variable("OCL_ICD_FILENAMES").filter(|_| self.reads_filenames).unwrap_or_default();
        let listed = filenames.split(':').filter(|library| !library.is_empty());
        let mut found: Vec<_> = listed.map(|library| named("OCL_ICD_FILENAMES", library)).collect();
        let vendor_path = variable("OPENCL_VENDOR_PATH").filter(|_| self.is_ocl_icd);
        let directory = vendor_path.map_or(self.directory.clone(), PathBuf::from);
        match variable("OCL_ICD_VENDORS") {
            None => found.extend(self.read_directory(&directory)),
            Some(path) if Path::new(&path).is_dir() => {
                found.extend(self.read_directory(path.as_ref()))
            }
            Some(_) if !self.is_ocl_icd => {}
            Some(file) if file.ends_with(".icd") => {
                let beside_others =
                    (!file.contains('/')).then(|| self.read_file(&directory.join(&file)));
                found.extend(beside_others.flatten().or_else(|| self.read_file(file.as_ref())));
            }
            Some(library) => found.push(named("OCL_ICD_VENDORS", &library)),
        }
        found
    }

    fn read_directory(&self, directory: &Path) -> Vec<Registration> {
        let mut found = Vec::new();
        for entry in std::fs::read_dir(directory).into_iter().flatten().flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "icd") {
                found.extend(self.read_file(&path));
            } else if self.reads_subdirectories && path.is_dir() {
                found.extend(self.read_directory(&path));
            }
        }
        found
    }

    fn read_file(&self, file: &Path) -> Option<Registration> {
        let bytes = std::fs::read(Some(file).filter(|file| file.is_file())?).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let library = if self.is_ocl_icd {
            text.split('\n').next()?
        } else {
            text.strip_suffix('\n').unwrap_or(&text)
        };
        (!library.is_empty())
            .then(|| Registration { source: file.display().to_string(), library: library.into() })
    }
}
