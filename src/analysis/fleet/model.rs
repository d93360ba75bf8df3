//! The model of a device: its name, without what a new driver changes in it.

use crate::model::report::DeviceRef;
use crate::model::report::naming::stable_name;
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;

/// What a report does not show is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Model {
    pub name: Option<String>,
    pub platform: Option<String>,
}

impl Model {
    pub fn of(at: DeviceRef) -> Model {
        Model {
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
        agree(&self.name, &other.name) && agree(&self.platform, &other.platform)
    }
}

/// `None` if the report does not show it.
pub fn is_cpu(at: DeviceRef) -> Option<bool> {
    let properties = &at.device.properties;
    let stated = properties.device_type.value().map(|kind| kind.contains(CL_DEVICE_TYPE_CPU));
    // `clinfo -l` has only the name.
    let is_named_so = |name: &str| {
        ["pthread", "cpu", "llvmpipe"].iter().any(|driver| name.starts_with(driver))
            || [" CPU", "Processor", "Xeon", "EPYC"].iter().any(|word| name.contains(word))
    };
    stated.or_else(|| properties.name.value().is_some_and(is_named_so).then_some(true))
}

/// The name that people know it by. AMD's drivers give that of the architecture.
pub fn label(at: DeviceRef) -> String {
    let properties = &at.device.properties;
    let board = properties.board_name_amd.value().filter(|board| !board.trim().is_empty());
    let name = board.or(properties.name.value()).map_or("unnamed device", stable_name);
    name.replace("(R)", "").replace("(TM)", "")
}
