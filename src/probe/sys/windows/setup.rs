//! Looks for drivers where the Khronos loader does, in its order.

use super::library::Library;
use super::text::{narrow, path_buffer, wide};
use super::{adapters, graphics_kernel};
use crate::probe::sys::Linking;
use crate::probe::sys::windows_setup::{
    Setup, VENDORS_KEY, WindowsRegistration, WindowsSkipped, WindowsSource,
};
use std::ffi::OsString;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE, Type, Value};
use windows_sys::Win32::Globalization::{CP_ACP, WC_NO_BEST_FIT_CHARS, WideCharToMultiByte};
use windows_sys::Win32::Security::{
    GetSidSubAuthority, GetSidSubAuthorityCount, GetTokenInformation, TOKEN_MANDATORY_LABEL,
    TOKEN_QUERY, TokenIntegrityLevel,
};
use windows_sys::Win32::System::SystemInformation::GetSystemDirectoryW;
use windows_sys::Win32::System::SystemServices::SECURITY_MANDATORY_MEDIUM_RID;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// What the loader finds in this process.
pub fn windows_setup() -> Option<Setup> {
    Some(read(std::env::var_os("OCL_ICD_FILENAMES")))
}

/// What the loader finds in a process that has this value of `OCL_ICD_FILENAMES`.
pub fn read(filenames: Option<OsString>) -> Setup {
    let is_elevated = integrity_level() > Some(SECURITY_MANDATORY_MEDIUM_RID as u32);
    let (adapters, of_adapters) = adapters::list();
    let mut registrations = Vec::new();

    let filenames = filenames.unwrap_or_default().into_string().unwrap_or_default();
    for library in filenames.split(';').filter(|library| !library.is_empty()) {
        let skipped = if is_elevated { Some(WindowsSkipped::Elevated) } else { None };
        registrations.push(WindowsRegistration {
            source: WindowsSource::Variable,
            library: library.into(),
            skipped,
        });
    }
    for library in graphics_kernel::libraries() {
        // Outside a virtual machine the graphics kernel repeats what the adapters say.
        let mut tried = of_adapters.iter().filter(|entry| entry.skipped.is_none());
        if !tried.any(|entry| entry.library.eq_ignore_ascii_case(&library)) {
            registrations.push(WindowsRegistration {
                source: WindowsSource::GraphicsKernel,
                library,
                skipped: None,
            });
        }
    }
    registrations.extend(of_adapters);
    if let Some(library) = opencl_on_12() {
        registrations.push(WindowsRegistration {
            source: WindowsSource::Package,
            library,
            skipped: None,
        });
    }
    registrations.extend(values("HKLM", LOCAL_MACHINE, VENDORS_KEY));
    registrations.extend(in_wrong_keys());

    for entry in &mut registrations {
        if entry.skipped.is_none() && !fits_code_page(&entry.library) {
            entry.skipped = Some(WindowsSkipped::OutsideCodePage);
        }
    }
    Setup { is_elevated, system_directory: system_directory(), registrations, adapters }
}

/// The values that would be good if they were under the key that the loader reads.
fn in_wrong_keys() -> Vec<WindowsRegistration> {
    let key_for_32_bits = VENDORS_KEY.replacen('\\', r"\WOW6432Node\", 1);
    let mut found = values("HKCU", CURRENT_USER, VENDORS_KEY);
    found.extend(values("HKLM", LOCAL_MACHINE, &key_for_32_bits));
    found.retain(|entry| entry.skipped.is_none());
    for entry in &mut found {
        entry.skipped = Some(WindowsSkipped::WrongKey);
    }
    found
}

/// The values under a key, as the loader would take them. Each value's name is a library.
fn values(hive_name: &str, hive: &Key, path: &str) -> Vec<WindowsRegistration> {
    let Ok(key) = hive.open(path) else { return Vec::new() };
    let Ok(values) = key.values() else { return Vec::new() };
    let mut found = Vec::new();
    // The loader's reading ends at the first value whose data does not fit a DWORD.
    let mut first_too_long: Option<String> = None;
    for (library, value) in values {
        let skipped =
            why_skipped(&value).or_else(|| first_too_long.clone().map(WindowsSkipped::After));
        if first_too_long.is_none() && size_in_ansi(&value) > size_of::<u32>() {
            first_too_long = Some(library.clone());
        }
        let source = WindowsSource::Registry(format!(r"{hive_name}:\{path}"));
        found.push(WindowsRegistration { source, library, skipped });
    }
    found
}

/// `None` for a DWORD of 0, which is all that the loader takes.
fn why_skipped(value: &Value) -> Option<WindowsSkipped> {
    let name = match value.ty() {
        Type::U32 => {
            let number = u32::try_from(value.clone()).unwrap_or_default();
            return if number == 0 { None } else { Some(WindowsSkipped::Disabled(number)) };
        }
        Type::U64 => "REG_QWORD".into(),
        Type::String => "REG_SZ".into(),
        Type::ExpandString => "REG_EXPAND_SZ".into(),
        Type::MultiString => "REG_MULTI_SZ".into(),
        Type::Bytes => "REG_BINARY".into(),
        Type::Other(number) => format!("type {number}"),
    };
    Some(WindowsSkipped::WrongType(name))
}

/// The size of a value's data for the ANSI functions, which give a byte for each letter.
fn size_in_ansi(value: &Value) -> usize {
    match value.ty() {
        Type::String | Type::ExpandString | Type::MultiString => value.as_wide().len(),
        _ => value.len(),
    }
}

/// Whether the system's ANSI code page has every letter of the text.
fn fits_code_page(text: &str) -> bool {
    let mut lacks_letter = 0;
    // SAFETY: the text ends with a NUL, and nothing is written but the flag. With UTF-8 as the
    // code page the call fails and leaves the flag, which is the right answer.
    unsafe {
        let (flags, text) = (WC_NO_BEST_FIT_CHARS, wide(text));
        WideCharToMultiByte(
            CP_ACP,
            flags,
            text.as_ptr(),
            -1,
            null_mut(),
            0,
            null(),
            &mut lacks_letter,
        )
    };
    lacks_letter == 0
}

fn system_directory() -> String {
    let mut path = path_buffer();
    // SAFETY: the buffer has that length.
    unsafe { GetSystemDirectoryW(path.as_mut_ptr(), path.len() as u32) };
    narrow(&path)
}

/// The integrity level of this process, which is above medium if it is elevated.
fn integrity_level() -> Option<u32> {
    // Words, for the alignment of the label, with room for the largest SID after it.
    let mut label = [0usize; 32];
    let (mut token, mut size) = (null_mut(), size_of_val(&label) as u32);
    // SAFETY: the token is ours to close, and on success the buffer holds a label and its SID.
    unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0 {
            return None;
        }
        let token = OwnedHandle::from_raw_handle(token);
        let buffer = label.as_mut_ptr().cast();
        let found = GetTokenInformation(
            token.as_raw_handle(),
            TokenIntegrityLevel,
            buffer,
            size,
            &mut size,
        );
        if found == 0 {
            return None;
        }
        // The level is the last part of the label's SID.
        let sid = (*buffer.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid;
        let last_part = u32::from(*GetSidSubAuthorityCount(sid)).checked_sub(1)?;
        Some(*GetSidSubAuthority(sid, last_part))
    }
}

type ListPackages =
    unsafe extern "system" fn(*const u16, *mut u32, *mut *mut u16, *mut u32, *mut u16) -> u32;
type PackagePath = unsafe extern "system" fn(*const u16, *mut u32, *mut u16) -> u32;

/// The driver in Microsoft's compatibility pack, if that is installed.
fn opencl_on_12() -> Option<String> {
    // Not imported, since Wine lacks these two functions.
    let kernel = Library::open("kernel32.dll", Linking::Eager).ok()?;
    let address = |name| kernel.symbol(name).map(usize::from);
    // SAFETY: the signatures are those of appmodel.h.
    let (list_packages, package_path) = unsafe {
        use std::mem::transmute;
        (
            transmute::<usize, ListPackages>(address("GetPackagesByPackageFamily")?),
            transmute::<usize, PackagePath>(address("GetPackagePathByFullName")?),
        )
    };
    let family = wide("Microsoft.D3DMappingLayers_8wekyb3d8bbwe");
    let mut packages = [null_mut(); 64];
    let mut count = packages.len() as u32;
    let mut names = path_buffer();
    let mut room = names.len() as u32;
    let mut path = path_buffer();
    let mut length = path.len() as u32;
    // SAFETY: each buffer has the length given for it, and `packages` then points into `names`.
    let found = unsafe {
        let (list, names) = (packages.as_mut_ptr(), names.as_mut_ptr());
        list_packages(family.as_ptr(), &mut count, list, &mut room, names) == 0
            && count > 0
            && package_path(packages[0], &mut length, path.as_mut_ptr()) == 0
    };
    if !found {
        return None;
    }
    let machine = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    Some(format!(r"{}\{machine}\OpenCLOn12.dll", narrow(&path)))
}
