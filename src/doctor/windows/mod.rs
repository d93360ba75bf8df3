//! The facts about Windows, where the Khronos loader finds drivers through the registry and the
//! display adapters.

mod dll;
mod gather;

pub use dll::Defect;
pub use gather::find_drivers;

use crate::probe::windows_setup::{Adapter, Setup, WindowsRegistration, WindowsSource};

/// The facts that only Windows has.
#[derive(Default)]
pub struct WindowsHost {
    /// Its adapters are in the order of `Facts::gpus`.
    pub setup: Setup,
    /// Every `OpenCL.dll` on the search path, in its order.
    pub loaders: Vec<String>,
    /// What is wrong with the files of loaders and registered drivers.
    pub defects: Vec<(String, Defect)>,
}

impl WindowsHost {
    pub fn description(&self) -> String {
        if self.setup.is_elevated { "Windows, elevated" } else { "Windows" }.into()
    }

    pub fn defect_of(&self, library: &str) -> Option<&Defect> {
        self.defects.iter().find(|(name, _)| name == library).map(|(_, defect)| defect)
    }

    /// Whether the path is that of the loader in System32.
    pub fn is_systems_loader(&self, path: &str) -> bool {
        path.eq_ignore_ascii_case(&format!(r"{}\OpenCL.dll", self.setup.system_directory))
    }

    /// The entry in which the adapter's graphics driver names its OpenCL driver.
    pub fn registration_by(&self, adapter: &Adapter) -> Option<&WindowsRegistration> {
        let source = WindowsSource::Adapter(adapter.name.clone());
        self.setup.registrations.iter().find(|entry| entry.source == source)
    }
}
