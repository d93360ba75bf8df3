//! Where the Khronos loader looks for drivers on Windows, and what it finds there. These types
//! exist on every system, so that what `doctor` saved on Windows can be read anywhere.

use crate::model::value::PciAddress;

/// All that decides which drivers the loader tries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Above medium integrity the loader ignores the variables that name libraries.
    pub is_elevated: bool,
    /// Where display drivers install `OpenCL.dll`.
    pub system_directory: String,
    /// In the loader's order.
    pub registrations: Vec<WindowsRegistration>,
    pub adapters: Vec<Adapter>,
}

/// A driver's library, and the place that names it.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowsRegistration {
    pub source: WindowsSource,
    pub library: String,
    /// Why the loader does not even try the library.
    pub skipped: Option<WindowsSkipped>,
}

/// What names a library.
#[derive(Clone, Debug, PartialEq)]
pub enum WindowsSource {
    /// `OCL_ICD_FILENAMES`.
    Variable,
    /// The graphics kernel, which in a virtual machine also knows the host's drivers.
    GraphicsKernel,
    /// The `OpenCLDriverName` of the display adapter with this name.
    Adapter(String),
    /// Microsoft's compatibility pack, which brings OpenCLOn12.
    Package,
    /// A value under this key, which is spelt as PowerShell does.
    Registry(String),
}

/// Why the loader does not try a library.
#[derive(Clone, Debug, PartialEq)]
pub enum WindowsSkipped {
    /// A variable names it, and the process is elevated.
    Elevated,
    /// Its adapter waits for Windows to restart.
    NeedsRestart,
    /// Its registry value is this DWORD, and not 0.
    Disabled(u32),
    /// Its type, such as `REG_SZ`, is not `REG_DWORD`.
    WrongType(String),
    /// The loader stops at this earlier value, whose data is longer than a DWORD.
    After(String),
    /// The loader uses the ANSI functions, and the system's code page cannot spell the path.
    OutsideCodePage,
    /// It is the user's key, or that of 32-bit programs.
    WrongKey,
}

/// A display adapter or other GPU.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adapter {
    pub name: String,
    /// The most specific of its ids, such as `PCI\VEN_10DE&DEV_2684&SUBSYS_16F310DE&REV_A1`.
    pub hardware_id: String,
    /// Its kernel driver.
    pub service: Option<String>,
    pub driver_version: Option<String>,
    /// The code that Device Manager shows.
    pub problem: Option<u32>,
    pub needs_restart: bool,
    pub pci_address: Option<PciAddress>,
}

/// The key that the loader reads, below a hive.
pub const VENDORS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";

impl Setup {
    /// What the loader tries, each library once.
    pub fn tried(&self) -> Vec<&WindowsRegistration> {
        let mut seen = std::collections::HashSet::new();
        let tried = self.registrations.iter().filter(|entry| entry.skipped.is_none());
        tried.filter(|entry| seen.insert(entry.library.to_lowercase())).collect()
    }
}

impl std::fmt::Display for WindowsSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            WindowsSource::Variable => "OCL_ICD_FILENAMES".fmt(f),
            WindowsSource::GraphicsKernel => "The graphics kernel".fmt(f),
            WindowsSource::Adapter(name) => write!(f, "The driver of {name}"),
            WindowsSource::Package => "Microsoft's compatibility pack".fmt(f),
            WindowsSource::Registry(key) => key.fmt(f),
        }
    }
}
