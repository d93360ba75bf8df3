//! The little of a report that doctor needs.

use crate::knowledge::Version;
use crate::knowledge::vendor::Vendor;
use crate::model::report::Problem;

#[derive(Clone, Default)]
pub struct Listing {
    pub platforms: Vec<Platform>,
    pub problems: Vec<Problem>,
    /// The newest OpenCL version whose entry points the loader of this run has.
    pub loader_version: Option<Version>,
}

#[derive(Clone, Default)]
pub struct Platform {
    pub name: String,
    pub opencl_version: Option<Version>,
    /// The file that serves it, with links resolved.
    pub library: Option<String>,
    pub devices: Vec<Device>,
}

#[derive(Clone, Default)]
pub struct Device {
    /// `P:D`, as `clinfo -d` takes it.
    pub id: String,
    pub name: String,
    pub is_gpu: bool,
    pub vendor: Vendor,
    /// As in sysfs, but without the domain if the driver does not give it.
    pub pci_address: Option<String>,
    /// Equal for devices with one UUID, which itself would identify the machine.
    pub identity: Option<usize>,
    /// `None` if it was not asked or not answered, as is `has_images`.
    pub opencl_version: Option<Version>,
    pub has_images: Option<bool>,
    /// It has only the embedded profile.
    pub is_embedded: bool,
    pub is_unavailable: bool,
    /// How the building of a trivial kernel ended, if the driver refused.
    pub build_error: Option<String>,
    pub build_log: Vec<String>,
    /// The driver crashed or hung before the kernel was built.
    pub is_lost: bool,
}

impl Listing {
    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    /// The usable devices that `other` lacks. A platform that is listed twice adds none.
    pub fn beyond<'a>(&'a self, other: &Listing) -> Vec<(&'a Platform, &'a Device)> {
        let mut found = Vec::new();
        for platform in &self.platforms {
            for (index, device) in platform.devices.iter().enumerate() {
                let is_alike = |it: &&Device| it.name == device.name && it.is_usable();
                let rank = platform.devices[..index].iter().filter(is_alike).count();
                let has_it = |it: &Platform| {
                    it.name == platform.name && it.devices.iter().filter(is_alike).count() > rank
                };
                if device.is_usable() && !other.platforms.iter().any(has_it) {
                    found.push((platform, device));
                }
            }
        }
        found
    }
}

impl Device {
    pub fn is_usable(&self) -> bool {
        !self.is_unavailable && !self.is_lost && self.build_error.is_none()
    }

    /// `None` if the device is no GPU.
    pub fn gpu_vendor(&self) -> Option<Vendor> {
        self.is_gpu.then_some(self.vendor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(platforms: &[usize]) -> Listing {
        let platform =
            |&count| Platform { devices: vec![Device::default(); count], ..Platform::default() };
        Listing { platforms: platforms.iter().map(platform).collect(), ..Listing::default() }
    }

    #[test]
    fn a_second_card_is_a_gain_and_a_repeated_platform_is_not() {
        assert_eq!(listing(&[2]).beyond(&listing(&[1])).len(), 1);
        assert_eq!(listing(&[1, 1]).beyond(&listing(&[1])).len(), 0);
    }
}
