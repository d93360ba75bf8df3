//! The GPUs in Device Manager, and the OpenCL drivers that their own drivers name.

use super::text::nonempty;
use crate::model::value::PciAddress;
use crate::probe::sys::windows_setup::{
    Adapter, WindowsRegistration, WindowsSkipped, WindowsSource,
};
use std::ptr::{null, null_mut};
use windows_registry::{Key, Type};
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::*;
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Registry::KEY_QUERY_VALUE;
use windows_sys::core::GUID;

/// The value that names the driver for programs of our width. 32-bit Windows is not told apart.
pub const DRIVER_VALUE: &str =
    if cfg!(target_pointer_width = "64") { "OpenCLDriverName" } else { "OpenCLDriverNameWow" };

/// The list of every device that is present.
struct DeviceSet(HDEVINFO);

/// One device of that list.
struct DeviceNode<'a> {
    set: &'a DeviceSet,
    data: SP_DEVINFO_DATA,
}

/// The GPUs, and the OpenCL driver of each that names one.
pub fn list() -> (Vec<Adapter>, Vec<WindowsRegistration>) {
    let set = DeviceSet::present();
    let devices = set.all();
    let mut adapters = Vec::new();
    let mut registrations = Vec::new();
    for gpu in devices.iter().filter(|device| device.is_gpu()) {
        let adapter = gpu.describe();
        // Some vendors install OpenCL as a software component below the adapter.
        let components = devices.iter().filter(|device| device.is_component_of(gpu));
        for owner in [gpu].into_iter().chain(components) {
            let Some(library) = owner.driver_value(DRIVER_VALUE) else { continue };
            let needs_restart = adapter.needs_restart || owner.describe().needs_restart;
            let skipped = if needs_restart { Some(WindowsSkipped::NeedsRestart) } else { None };
            let source = WindowsSource::Adapter(adapter.name.clone());
            registrations.push(WindowsRegistration { source, library, skipped });
            break;
        }
        adapters.push(adapter);
    }
    (adapters, registrations)
}

impl DeviceSet {
    fn present() -> DeviceSet {
        // SAFETY: all but the flags may be null. After a failure the set lists nothing.
        DeviceSet(unsafe {
            SetupDiGetClassDevsW(null(), null(), null_mut(), DIGCF_ALLCLASSES | DIGCF_PRESENT)
        })
    }

    fn all(&self) -> Vec<DeviceNode<'_>> {
        let mut devices = Vec::new();
        loop {
            let size = size_of::<SP_DEVINFO_DATA>() as u32;
            let mut data = SP_DEVINFO_DATA { cbSize: size, ..Default::default() };
            // SAFETY: the record states its own size.
            if unsafe { SetupDiEnumDeviceInfo(self.0, devices.len() as u32, &mut data) } == 0 {
                return devices;
            }
            devices.push(DeviceNode { set: self, data });
        }
    }
}

impl Drop for DeviceSet {
    fn drop(&mut self) {
        // SAFETY: no device outlives its set.
        unsafe { SetupDiDestroyDeviceInfoList(self.0) };
    }
}

impl DeviceNode<'_> {
    fn is_in(&self, class: GUID) -> bool {
        let parts = |guid: GUID| (guid.data1, guid.data2, guid.data3, guid.data4);
        parts(self.data.ClassGuid) == parts(class)
    }

    /// A GPU without a driver has no device class yet, but its PCI class is 03.
    fn is_gpu(&self) -> bool {
        self.is_in(GUID_DEVCLASS_DISPLAY)
            || String::from_utf16_lossy(&self.strings(SPDRP_COMPATIBLEIDS)).contains(r"PCI\CC_03")
    }

    fn describe(&self) -> Adapter {
        let (mut status, mut problem) = (0, 0);
        // SAFETY: both pointers are to numbers, which a failure leaves at zero.
        unsafe { CM_Get_DevNode_Status(&mut status, &mut problem, self.data.DevInst, 0) };
        let problem = if status & DN_HAS_PROBLEM == 0 { None } else { Some(problem) };
        let text = |property| nonempty(&self.strings(property));
        Adapter {
            name: text(SPDRP_FRIENDLYNAME).or_else(|| text(SPDRP_DEVICEDESC)).unwrap_or_default(),
            hardware_id: text(SPDRP_HARDWAREID).unwrap_or_default(),
            service: text(SPDRP_SERVICE),
            driver_version: self.driver_value("DriverVersion"),
            needs_restart: status & DN_NEED_RESTART != 0 || problem == Some(CM_PROB_NEED_RESTART),
            problem,
            pci_address: self.pci_address(),
        }
    }

    /// The bus's number has the domain above its low byte, and the address has the device in its
    /// high half and the function in its low one.
    fn pci_address(&self) -> Option<PciAddress> {
        if nonempty(&self.strings(SPDRP_ENUMERATOR_NAME))? != "PCI" {
            return None;
        }
        let (bus, address) = (self.number(SPDRP_BUSNUMBER)?, self.number(SPDRP_ADDRESS)?);
        let (device, function) = (address >> 16, address & 0xffff);
        Some(PciAddress { domain: bus >> 8, bus: bus & 0xff, device, function })
    }

    fn is_component_of(&self, gpu: &DeviceNode) -> bool {
        if !self.is_in(GUID_DEVCLASS_SOFTWARECOMPONENT) {
            return false;
        }
        let mut parent = 0;
        // SAFETY: the pointer is to a number.
        let result = unsafe { CM_Get_Parent(&mut parent, self.data.DevInst, 0) };
        result == CR_SUCCESS && parent == gpu.data.DevInst
    }

    /// A property that is one string or a list of them. It is all NULs if the device lacks it.
    fn strings(&self, property: SETUP_DI_REGISTRY_PROPERTY) -> [u16; 2048] {
        self.property(property).unwrap_or([0; 2048])
    }

    fn number(&self, property: SETUP_DI_REGISTRY_PROPERTY) -> Option<u32> {
        let units = self.property(property)?;
        Some(u32::from(units[1]) << 16 | u32::from(units[0]))
    }

    fn property(&self, property: SETUP_DI_REGISTRY_PROPERTY) -> Option<[u16; 2048]> {
        let mut units = [0u16; 2048];
        let (buffer, size) = (units.as_mut_ptr().cast(), size_of_val(&units) as u32);
        // SAFETY: the buffer has that size.
        let result = unsafe {
            let (set, data) = (self.set.0, &self.data);
            SetupDiGetDeviceRegistryPropertyW(
                set,
                data,
                property,
                null_mut(),
                buffer,
                size,
                null_mut(),
            )
        };
        if result == 0 { None } else { Some(units) }
    }

    /// A string in the key of the device's driver. Of a list, the loader takes the first.
    fn driver_value(&self, name: &str) -> Option<String> {
        // SAFETY: the device is in the set, and a key that opens is ours to close.
        let key = unsafe {
            let (set, data) = (self.set.0, &self.data);
            let key =
                SetupDiOpenDevRegKey(set, data, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
            if key == INVALID_HANDLE_VALUE {
                return None;
            }
            Key::from_raw(key)
        };
        let value = key.get_value(name).ok()?;
        match value.ty() {
            Type::String | Type::MultiString => nonempty(value.as_wide()),
            _ => None,
        }
    }
}
