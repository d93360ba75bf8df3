//! The calls into NVIDIA's management library. Each function returns 0 if it succeeds.

use crate::probe::sys::{Library, Linking};
use std::ffi::{CStr, c_void};
use std::mem::transmute;

/// Large enough for each text that `nvml.h` names a size for.
const TEXT_SIZE: usize = 96;

type NvmlInit = unsafe extern "C" fn() -> i32;
type GetCount = unsafe extern "C" fn(*mut u32) -> i32;
type GetHandle = unsafe extern "C" fn(u32, *mut *mut c_void) -> i32;
type GetPci = unsafe extern "C" fn(*mut c_void, *mut PciInfo) -> i32;
type GetText = unsafe extern "C" fn(*mut c_void, *mut u8, u32) -> i32;
type GetNumber = unsafe extern "C" fn(*mut c_void, *mut u32) -> i32;
type GetModes = unsafe extern "C" fn(*mut c_void, *mut u32, *mut u32) -> i32;

/// `nvmlPciInfo_t`.
#[repr(C)]
#[derive(Default)]
struct PciInfo {
    short_address: [u8; 16],
    numbers: [u32; 5],
    address: [u8; 32],
}

/// The library, once it has started.
pub struct Nvml(Library);

/// One of the library's cards.
pub struct NvmlHandle<'a> {
    nvml: &'a Nvml,
    handle: *mut c_void,
}

/// Is told the name of each function before it is called.
pub type Announce<'a> = &'a dyn Fn(&str);

// SAFETY, for the whole file: the signatures are those of nvml.h, a handle comes from the library,
// and each pointer is to as much memory as the function is told or declared to write.
impl Nvml {
    /// `None` if the library is absent, or finds no kernel driver that it can work with.
    pub fn start(announce: Announce) -> Option<Nvml> {
        announce("dlopen");
        let nvml = Nvml(Library::open("libnvidia-ml.so.1", Linking::Lazy).ok()?);
        let function = nvml.function("nvmlInit_v2", announce)?;
        succeeded(unsafe { transmute::<*const c_void, NvmlInit>(function)() })?;
        Some(nvml)
    }

    pub fn count(&self, announce: Announce) -> Option<u32> {
        let function = self.function("nvmlDeviceGetCount_v2", announce)?;
        let mut count = 0;
        succeeded(unsafe { transmute::<*const c_void, GetCount>(function)(&mut count) })?;
        Some(count)
    }

    /// `None` for a card that has fallen off the bus, or that this process may not open.
    pub fn card(&self, index: u32, announce: Announce) -> Option<NvmlHandle<'_>> {
        let function = self.function("nvmlDeviceGetHandleByIndex_v2", announce)?;
        let mut handle = std::ptr::null_mut();
        succeeded(unsafe { transmute::<*const c_void, GetHandle>(function)(index, &mut handle) })?;
        Some(NvmlHandle { nvml: self, handle })
    }

    /// Announces a function that is about to be called, if this release has it.
    fn function(&self, name: &str, announce: Announce) -> Option<*const c_void> {
        let address = self.0.symbol(name)?;
        announce(name);
        Some(address.get() as *const c_void)
    }
}

impl NvmlHandle<'_> {
    pub fn address(&self, announce: Announce) -> Option<String> {
        let function = self.nvml.function("nvmlDeviceGetPciInfo_v3", announce)?;
        let mut pci = PciInfo::default();
        succeeded(unsafe { transmute::<*const c_void, GetPci>(function)(self.handle, &mut pci) })?;
        text_in(&pci.address)
    }

    pub fn name(&self, announce: Announce) -> Option<String> {
        self.text("nvmlDeviceGetName", announce)
    }

    pub fn uuid(&self, announce: Announce) -> Option<String> {
        self.text("nvmlDeviceGetUUID", announce)
    }

    pub fn vbios(&self, announce: Announce) -> Option<String> {
        self.text("nvmlDeviceGetVbiosVersion", announce)
    }

    pub fn serial(&self, announce: Announce) -> Option<String> {
        self.text("nvmlDeviceGetSerial", announce)
    }

    pub fn minor(&self, announce: Announce) -> Option<u32> {
        let function = self.nvml.function("nvmlDeviceGetMinorNumber", announce)?;
        let mut minor = 0;
        let get = unsafe { transmute::<*const c_void, GetNumber>(function) };
        succeeded(unsafe { get(self.handle, &mut minor) })?;
        Some(minor)
    }

    pub fn has_mig_on(&self, announce: Announce) -> Option<bool> {
        let function = self.nvml.function("nvmlDeviceGetMigMode", announce)?;
        let (mut current, mut pending) = (0, 0);
        let get = unsafe { transmute::<*const c_void, GetModes>(function) };
        succeeded(unsafe { get(self.handle, &mut current, &mut pending) })?;
        Some(current != 0)
    }

    fn text(&self, name: &str, announce: Announce) -> Option<String> {
        let function = self.nvml.function(name, announce)?;
        let mut buffer = [0; TEXT_SIZE];
        let get = unsafe { transmute::<*const c_void, GetText>(function) };
        succeeded(unsafe { get(self.handle, buffer.as_mut_ptr(), TEXT_SIZE as u32) })?;
        text_in(&buffer)
    }
}

fn succeeded(status: i32) -> Option<()> {
    if status == 0 { Some(()) } else { None }
}

fn text_in(buffer: &[u8]) -> Option<String> {
    let text = CStr::from_bytes_until_nul(buffer).ok()?.to_string_lossy();
    if text.is_empty() { None } else { Some(text.into()) }
}
