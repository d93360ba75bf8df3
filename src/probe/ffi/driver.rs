//! Opens a driver without a loader, and does a loader's part of `cl_khr_icd`.

use super::headers::CL_PLATFORM_EXTENSIONS;
use super::{Api, ClPlatform, Handle, Info, list_handles};
use crate::model::value::Failure;
use crate::probe::sys::{self, Library, Linking};
use std::ffi::{CString, c_char, c_void};
use std::mem::transmute;
use std::num::NonZeroUsize;

/// `CL_ICD2_TAG_KHR`. In the first slot of a dispatch table, it says that the functions are to be
/// asked for by name.
const ICD2_TAG: usize =
    if usize::BITS == 32 { 0x434C_3331 } else { 0x4F50_454E_434C_3331_u64 as usize };
/// The other slot that has the tag.
const UNLOAD_COMPILER_SLOT: usize = 31;

const CL_PLATFORM_ICD_SUFFIX_KHR: u32 = 0x0920;
const EXTENSION_FUNCTION: &str = "clGetExtensionFunctionAddress";
const LIST_PLATFORMS: &str = "clIcdGetPlatformIDsKHR";
const FUNCTION_FOR_PLATFORM: &str = "clIcdGetFunctionAddressForPlatformKHR";

type ExtensionFunction = unsafe extern "system" fn(*const c_char) -> *mut c_void;
type PlatformFunction = unsafe extern "system" fn(*mut c_void, *const c_char) -> *mut c_void;
type PlatformIds = unsafe extern "system" fn(u32, *mut c_void, *mut u32) -> i32;

/// A driver's library, which stays open.
#[derive(Clone)]
pub struct Driver(Library);

impl Driver {
    /// The error is the dynamic linker's.
    pub fn open(library: &str, linking: Linking) -> Result<Driver, String> {
        Library::open(library, linking).map(Driver)
    }

    /// A function that the driver offers to loaders, through `clGetExtensionFunctionAddress`.
    fn offered(&self, name: &str) -> Option<NonZeroUsize> {
        let lookup = self.0.symbol(EXTENSION_FUNCTION)?.get() as *const c_void;
        let c_name = CString::new(name).ok()?;
        // SAFETY: the signature is that of the OpenCL headers, and the name is a C string.
        let offered =
            unsafe { transmute::<*const c_void, ExtensionFunction>(lookup)(c_name.as_ptr()) };
        NonZeroUsize::new(offered as usize)
    }

    /// A function that is offered or only exported, since ocl-icd takes either.
    fn available(&self, name: &str) -> Option<NonZeroUsize> {
        self.0.symbol(EXTENSION_FUNCTION)?;
        self.offered(name).or_else(|| self.0.symbol(name))
    }

    /// Whether it exports `clIcdGetPlatformIDsKHR` without offering it, which only ocl-icd accepts.
    pub fn only_exports_its_list(&self) -> bool {
        self.offered(LIST_PLATFORMS).is_none() && self.0.symbol(LIST_PLATFORMS).is_some()
    }

    /// Whether it has the tag of `cl_khr_icd` 2.0, but not all that must come with it.
    pub fn is_incomplete_icd2(&self, platform: ClPlatform) -> bool {
        let has_tag = |slot| peek_slot(platform, slot) == Some(ICD2_TAG);
        if !has_tag(0) {
            return false;
        }
        let is_complete = has_tag(UNLOAD_COMPILER_SLOT)
            && self.offered(FUNCTION_FOR_PLATFORM).is_some()
            && self.offered("clIcdSetPlatformDispatchDataKHR").is_some();
        !is_complete
    }

    /// The Khronos loader's checks of a listed platform. They are calls too, so a driver that fails
    /// in them fails here as it does under that loader.
    pub fn is_accepted(&self, platform: ClPlatform) -> bool {
        let answers = |id: u32| {
            !matches!(Info::Platform(platform).of_any_size(id, 0), Err(Failure::Refused(_)))
        };
        platform.address() != 0
            && sys::peek(platform.address()) != Some(0)
            && !self.is_incomplete_icd2(platform)
            && answers(CL_PLATFORM_EXTENSIONS)
            && answers(CL_PLATFORM_ICD_SUFFIX_KHR)
    }

    /// The path that the dynamic linker found the driver at.
    pub fn file(&self) -> Option<String> {
        sys::file_of(self.0.symbol(EXTENSION_FUNCTION)?.get())
    }

    /// `None` if the library lacks the entry points of an installable driver.
    pub fn platforms(&self) -> Option<Result<Vec<ClPlatform>, Failure>> {
        let function = self.available(LIST_PLATFORMS)?.get() as *const c_void;
        // SAFETY: the signature is that of the OpenCL headers, and `out` has `room` entries.
        let listed = list_handles(|room, out, count| unsafe {
            Some(transmute::<*const c_void, PlatformIds>(function)(room, out, count))
        });
        match listed {
            Ok(handles) => Some(Ok(handles.into_iter().map(|raw| self.platform(raw)).collect())),
            Err(failure) => Some(Err(failure)),
        }
    }

    /// The platform is not read until its first call, so a broken one faults in that call.
    fn platform(&self, raw: *mut c_void) -> ClPlatform {
        let (driver, platform) = (self.clone(), raw as usize);
        // SAFETY: the driver has listed the platform, and its library stays open.
        let api = unsafe { Api::new(move |name, slot| driver.function(platform, name, slot)) };
        ClPlatform(Handle { raw, api })
    }

    /// Finds a platform's function in its dispatch table, or by name under `cl_khr_icd` 2.0.
    ///
    /// # Safety
    ///
    /// `platform` must be one of this driver's.
    unsafe fn function(&self, platform: usize, name: &str, slot: usize) -> Option<NonZeroUsize> {
        // SAFETY: every object of an installable driver starts with the address of its table.
        let table = std::ptr::NonNull::new(unsafe { (platform as *const *mut usize).read() })?;
        // SAFETY: every table has a first slot.
        if unsafe { table.read() } != ICD2_TAG {
            // SAFETY: we call only functions of OpenCL 1.2 or older, which every table has room for.
            return NonZeroUsize::new(unsafe { table.add(slot).read() });
        }
        let lookup = self.offered(FUNCTION_FOR_PLATFORM)?.get() as *const c_void;
        let name = CString::new(name).ok()?;
        // SAFETY: the signature is that of the OpenCL headers, and the name is a C string.
        let function = unsafe {
            transmute::<*const c_void, PlatformFunction>(lookup)(platform as _, name.as_ptr())
        };
        NonZeroUsize::new(function as usize)
    }

    /// Asks as loaders do before they accept a platform: not through its table, but through the
    /// function that the driver offers. `None` if it offers none.
    pub fn info(&self, platform: ClPlatform) -> Option<Info<'static>> {
        let function = self.available("clGetPlatformInfo")?;
        let lookup =
            move |name: &str, _| if name == "clGetPlatformInfo" { Some(function) } else { None };
        // SAFETY: the address is that function's, and the library stays open.
        let api = unsafe { Api::new(lookup) };
        Some(Info::Platform(ClPlatform(Handle { api, ..platform.0 })))
    }
}

/// A slot of the platform's dispatch table. `None` if the platform or the table cannot be read.
fn peek_slot(platform: ClPlatform, slot: usize) -> Option<usize> {
    let table = sys::peek(platform.address())?;
    sys::peek(table.checked_add(slot * size_of::<usize>())?)
}
