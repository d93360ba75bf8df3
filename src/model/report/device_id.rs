//! `P:D`, a device's place.

use crate::model::{Error, ErrorKind};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A device's place in a report. It is displayed as `0:1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DeviceId {
    /// The index of its platform.
    pub platform: usize,
    /// Its index among that platform's devices.
    pub device: usize,
}

impl DeviceId {
    /// Whether `-d` selects this device. An empty selection stands for every device.
    pub(crate) fn is_among(self, selection: &[DeviceId]) -> bool {
        selection.is_empty() || selection.contains(&self)
    }
}

impl FromStr for DeviceId {
    type Err = Error;

    fn from_str(text: &str) -> Result<DeviceId, Self::Err> {
        let invalid = || {
            let message = "expected PLATFORM:DEVICE, such as 0:0; `clinfo -l` lists the numbers";
            Error::new(ErrorKind::InvalidDeviceId, message)
        };
        let (platform, device) = text.split_once(':').ok_or_else(invalid)?;
        Ok(DeviceId {
            platform: platform.trim().parse().map_err(|_| invalid())?,
            device: device.trim().parse().map_err(|_| invalid())?,
        })
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.platform, self.device))
    }
}
