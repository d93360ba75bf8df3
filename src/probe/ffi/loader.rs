//! Opens the OpenCL that the dynamic linker would have given an ordinary application.

use super::info::{LoaderInfo, LoaderInfoFunction};
use super::{Api, ClPlatform, Handle, Info, list_handles};
use crate::model::value::{Failure, Version};
use crate::probe::sys::{self, Library, Linking};
use std::ffi::c_void;
use std::num::NonZeroUsize;

/// Paths to try before the system's own loader, separated by `;`.
const PATH_VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// For each version, an entry point that came with it.
const ENTRY_POINTS: [(Version, &str); 7] = [
    (Version::V1_1, "clCreateSubBuffer"),
    (Version::V1_2, "clCreateImage"),
    (Version::V2_0, "clSVMAlloc"),
    (Version::V2_1, "clGetHostTimer"),
    (Version::V2_2, "clSetProgramSpecializationConstant"),
    (Version::V3_0, "clSetContextDestructorCallback"),
    (Version::V3_1, "clGetKernelSuggestedLocalWorkSize"),
];

/// An ICD loader, or a whole OpenCL in its place.
pub struct ClLoader {
    api: &'static Api,
    /// The file that serves OpenCL calls.
    pub path: Option<String>,
    /// The newest version whose entry points it has.
    pub version: Version,
}

/// Opens the first library that the variable names, or else the first of the system's. The error
/// is that of the system's usual name.
fn open_library() -> Result<Library, String> {
    let chosen = std::env::var(PATH_VARIABLE).unwrap_or_default();
    for name in chosen.split(';').filter(|name| !name.is_empty()) {
        if let Ok(library) = Library::open(name, Linking::Global) {
            return Ok(library);
        }
    }
    let mut first_error = None;
    for name in sys::LOADER_NAMES {
        match Library::open(name, Linking::Global) {
            Ok(library) => return Ok(library),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.expect("each system has a name"))
}

impl ClLoader {
    /// The error says why there is no loader, in the dynamic linker's words if it has any.
    pub fn open() -> Result<ClLoader, String> {
        let opened = open_library();
        // A preloaded library comes first, also one that replaces only some functions. One that
        // has them all needs no loader.
        let scope: Vec<_> = Library::preloaded().into_iter().chain(opened.clone()).collect();
        let find = move |name: &str| -> Option<NonZeroUsize> {
            scope.iter().find_map(|library| library.symbol(name))
        };
        let Some(entry) = find("clGetPlatformIDs") else {
            return Err(opened.err().unwrap_or("the library has no clGetPlatformIDs".into()));
        };
        let mut version = Version::V1_0;
        for (newer, entry_point) in ENTRY_POINTS {
            if find(entry_point).is_none() {
                break;
            }
            version = newer;
        }
        // SAFETY: a symbol with the name of an OpenCL function is one, and no library is closed.
        let api = unsafe { Api::new(move |name, _| find(name)) };
        Ok(ClLoader { api, path: sys::file_of(entry.get()), version })
    }

    pub fn platforms(&self) -> Result<Vec<ClPlatform>, Failure> {
        // SAFETY: `out` is null or has room for `room` handles.
        let listed = list_handles(|room, out, count| unsafe {
            self.api.clGetPlatformIDs(room, out.cast(), count)
        });
        Ok(listed?.into_iter().map(|raw| ClPlatform(Handle { raw, api: self.api })).collect())
    }

    /// Stands for the platform that the loader picks when an application names none.
    pub fn null_platform(&self) -> ClPlatform {
        ClPlatform(Handle { raw: std::ptr::null_mut(), api: self.api })
    }

    /// `None` for a loader that does not say who it is.
    pub fn info(&self) -> Option<Info<'static>> {
        let name = c"clGetICDLoaderInfoOCLICD".as_ptr();
        // SAFETY: the name is a C string, and the signature is that of the OpenCL headers.
        let function = unsafe {
            let address = self.api.clGetExtensionFunctionAddress(name)?;
            std::mem::transmute::<*mut c_void, Option<LoaderInfoFunction>>(address)?
        };
        Some(Info::Loader(LoaderInfo(function)))
    }
}
