//! The little of a report that doctor needs.

use crate::knowledge::ReleaseNumber;
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Problem, ProblemKind};

#[derive(Clone, Default)]
pub struct Listing {
    pub platforms: Vec<PlatformFacts>,
    pub problems: Vec<Problem>,
    /// The newest OpenCL version whose entry points the loader of this run has.
    pub loader_version: Option<ReleaseNumber>,
    /// The run was to launch a kernel on each device. Otherwise it only asked them.
    pub has_launches: bool,
}

#[derive(Clone, Default)]
pub struct PlatformFacts {
    pub name: String,
    pub opencl_version: Option<ReleaseNumber>,
    /// The file that serves it, with links resolved.
    pub library: Option<String>,
    pub devices: Vec<DeviceFacts>,
}

#[derive(Clone, Default)]
pub struct DeviceFacts {
    /// `P:D`, as `clinfo -d` takes it.
    pub id: String,
    /// As the driver gives it. People are shown `title`.
    pub name: String,
    /// What the other commands call it. Facts that release 0.1 saved lack this.
    pub title: Option<String>,
    pub is_gpu: bool,
    pub vendor: Vendor,
    /// As in sysfs, but without the domain if the driver does not give it.
    pub pci_address: Option<String>,
    /// Equal for devices with one UUID, which itself would identify the machine.
    pub identity: Option<usize>,
    /// `None` if it was not asked or not answered, as is `has_images`.
    pub opencl_version: Option<ReleaseNumber>,
    pub has_images: Option<bool>,
    /// It has only the embedded profile.
    pub is_embedded: bool,
    pub is_unavailable: bool,
    /// A trivial kernel was built and launched, and it finished.
    pub has_run: bool,
    /// The driver's error, if it refused a context or did not build that kernel.
    pub build_error: Option<String>,
    pub build_log: Vec<String>,
    /// Its error in any other call that a launch needs.
    pub launch_error: Option<String>,
    /// The error is what a GPU gives while other programs hold it or its memory.
    pub is_busy: bool,
    /// The driver crashed or hung before the kernel had run.
    pub is_lost: bool,
    /// The OpenCL function with which the error, the crash or the hang came.
    pub failed_call: Option<String>,
}

impl Listing {
    pub fn devices(&self) -> impl Iterator<Item = &DeviceFacts> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    /// Whether the time ran out in a call that compiles our kernel. A driver for the CPU does part of
    /// that at the launch.
    pub fn may_be_compiling(&self) -> bool {
        let compiles = |device: &DeviceFacts| {
            device.is_lost
                && (!device.is_gpu || device.failed_call.as_deref() == Some("clBuildProgram"))
        };
        let is_late =
            |problem: &Problem| problem.kind == ProblemKind::Hang && problem.trial.is_some();
        self.problems.iter().any(is_late) && self.devices().any(compiles)
    }

    /// The usable devices that `other` lacks. A platform that is listed twice adds none. A busy
    /// device is not lacking: whether it is free has nothing to do with what we changed.
    pub fn beyond<'a>(&'a self, other: &Listing) -> Vec<(&'a PlatformFacts, &'a DeviceFacts)> {
        let mut found = Vec::new();
        for platform in &self.platforms {
            for (index, device) in platform.devices.iter().enumerate() {
                let is_alike =
                    |it: &&DeviceFacts| it.name == device.name && (it.is_usable() || it.is_busy);
                let rank = platform.devices[..index].iter().filter(is_alike).count();
                let has_it = |it: &PlatformFacts| {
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

impl DeviceFacts {
    /// For people, as in `Radeon 890M [gfx1150]`.
    pub fn title(&self) -> &str {
        self.title.as_ref().unwrap_or(&self.name)
    }

    /// Whether nothing was seen to stop it. Only `has_run` shows that it works.
    pub fn is_usable(&self) -> bool {
        !self.is_unavailable && !self.is_busy && !self.has_failed()
    }

    /// Whether the attempt to run a kernel on it failed, and not because it is taken.
    pub fn has_failed(&self) -> bool {
        !self.is_unavailable && !self.is_busy && (self.is_lost || self.error().is_some())
    }

    /// The error with which the driver ended that attempt.
    pub fn error(&self) -> Option<&String> {
        self.build_error.as_ref().or(self.launch_error.as_ref())
    }

    /// `None` if the device is no GPU.
    pub fn gpu_vendor(&self) -> Option<Vendor> {
        if self.is_gpu { Some(self.vendor) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(platforms: &[usize]) -> Listing {
        let platform = |&count| PlatformFacts {
            devices: vec![DeviceFacts::default(); count],
            ..PlatformFacts::default()
        };
        Listing { platforms: platforms.iter().map(platform).collect(), ..Listing::default() }
    }

    #[test]
    fn a_second_card_is_a_gain_and_a_repeated_platform_is_not() {
        assert_eq!(listing(&[2]).beyond(&listing(&[1])).len(), 1);
        assert_eq!(listing(&[1, 1]).beyond(&listing(&[1])).len(), 0);
    }
}
