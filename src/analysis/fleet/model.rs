//! The model of a device: its name, without what a new driver changes in it.

use crate::model::report::DeviceRef;
use crate::model::report::naming::stable_name;
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;

/// What a report does not show is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Model {
    pub name: Option<String>,
    pub platform: Option<String>,
    /// It tells two cards apart that a driver gives one name.
    pci_id: Option<u64>,
    /// It has only a part of the compute units of its model.
    pub is_part: bool,
}

impl Model {
    pub fn of(at: DeviceRef) -> Model {
        let properties = at.properties();
        Model {
            pci_id: properties.pcie_id_amd.value().or(properties.id_intel.value()).copied(),
            is_part: false,
            name: at.device.properties.name.value().map(|name| stable_name(name).into()),
            platform: at.platform.properties.name.value().map(|name| name.trim().into()),
        }
    }

    pub fn is_known(&self) -> bool {
        self.name.is_some() && self.platform.is_some()
    }

    /// Nothing that both reports show tells them apart.
    pub fn may_be(&self, other: &Model) -> bool {
        let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        agree(&self.name, &other.name)
            && agree(&self.platform, &other.platform)
            && self.pci_id.zip(other.pci_id).is_none_or(|(own, theirs)| own == theirs)
            && (self.is_part == other.is_part || self.name.is_none() || other.name.is_none())
    }
}

/// `None` if the report does not show it.
pub fn is_cpu(at: DeviceRef) -> Option<bool> {
    let properties = &at.device.properties;
    if let Some(device_type) = properties.device_type.value() {
        return Some(device_type.contains(CL_DEVICE_TYPE_CPU));
    }
    // `clinfo -l` has only the name.
    let name = properties.name.value()?;
    let is_named_so = ["pthread", "cpu", "llvmpipe"].iter().any(|driver| name.starts_with(driver))
        || [" CPU", "Processor", "Xeon", "EPYC"].iter().any(|word| name.contains(word));
    if is_named_so { Some(true) } else { None }
}

/// The name that people know it by.
pub fn label(at: DeviceRef) -> String {
    let name = at.device.model().map_or("unnamed device", stable_name);
    name.replace("(R)", "").replace("(TM)", "")
}
