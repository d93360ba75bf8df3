//! What the drivers answered. Everything that prints or judges starts from a [`Report`].

mod card_state;
mod cards;
mod device_id;
mod host;
pub(crate) mod matching;
pub(crate) mod naming;
mod null_behavior;
mod problem;
mod provenance;

pub use card_state::CardState;
pub(crate) use cards::count_cards;
pub use device_id::DeviceId;
pub use host::{Card, Excuse, HostFacts};
pub use null_behavior::{CONTEXT_TYPES, FoundDevices, NullBehavior};
pub use problem::{Fault, Problem, ProblemKind};
pub use provenance::{Asked, FurtherRuns, Provenance, Writer};

use crate::model::catalog::{
    DeviceProperties, FieldState, LoaderProperties, PlatformProperties, Properties, Property,
    UnknownKeys, key,
};
use crate::model::value::constants::CL_DEVICE_TYPE_GPU;
use crate::model::value::{Answer, Failure, PciAddress, Version};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most platforms and devices, together, that a saved report may have. No machine comes near
/// it, and it bounds the memory that a small file can take.
pub const MAX_PLACES: usize = 1 << 16;

/// Which properties are asked for, and shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Those that a version or an extension promises.
    #[default]
    Promised,
    /// Also any other that the driver answers: `-a`.
    Answered,
    /// All, with their errors: `-A`.
    Everything,
}

/// The platforms and devices of one machine, with what their drivers answered.
///
/// With serde, it is written and read as the JSON report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub(crate) platforms: Vec<Platform>,
    /// The last platform is the NULL platform, which stands for one of the others.
    pub(crate) has_null_platform: bool,
    pub(crate) null_behavior: Option<NullBehavior>,
    pub(crate) loader: Loader,
    pub(crate) scope: Scope,
    /// The devices of a report that was saved with `-d`, sorted. Blank platforms and devices fill
    /// the other places, so that indices stay the same. It is empty for a whole report.
    pub(crate) saved_devices: Vec<DeviceId>,
    /// The machine may have more platforms, as when the text of the report was cut short.
    pub(crate) may_lack_platforms: bool,
    pub(crate) provenance: Provenance,
    pub(crate) problems: Vec<Problem>,
    /// What the system said, if it was asked.
    pub(crate) host: Option<HostFacts>,
    pub(crate) unknown: UnknownKeys,
}

/// An OpenCL platform: one driver's set of devices.
#[derive(Clone, Debug, PartialEq)]
pub struct Platform {
    pub(crate) properties: PlatformProperties,
    pub(crate) devices: Result<Vec<Device>, Failure>,
    /// The platform may have more devices, as when the text of the report was cut short.
    pub(crate) may_lack_devices: bool,
    /// AMD's compilation targets, if they were asked for.
    pub(crate) offline: Option<Result<Vec<Device>, Failure>>,
    /// The driver's file. A saved report does not have it.
    pub(crate) library: Option<String>,
}

/// One device of a platform. Programs see it through a [`DeviceRef`].
#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    /// Its place, for [`Platform::devices`]. Only [`Report::for_library`] fills it in.
    id: Option<DeviceId>,
    pub(crate) properties: DeviceProperties,
    /// The start and end of the build log, if our kernel did not compile.
    pub(crate) build_log: Vec<String>,
    /// By their keys, the answers that were accepted despite their size, as a strict reading has
    /// them. A saved report does not have them.
    pub(crate) outdated_answers: BTreeMap<&'static str, Answer>,
    /// What the kernels of `selftest` gave, by their names.
    pub(crate) trials: BTreeMap<String, crate::model::launch::TrialOutcome>,
}

/// The OpenCL library that applications link to, which passes their calls on to the drivers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loader {
    /// Its file. A saved report does not have it.
    pub(crate) path: Option<String>,
    /// Missing if the loader does not say who it is.
    pub(crate) properties: Option<LoaderProperties>,
    /// The newest OpenCL version whose entry points it has.
    pub(crate) detected_version: Option<Version>,
}

/// A device of a [`Report`], with its place there.
#[derive(Clone, Copy)]
pub struct DeviceRef<'a> {
    pub(crate) id: DeviceId,
    pub(crate) platform: &'a Platform,
    pub(crate) device: &'a Device,
}

impl Report {
    /// Finishes a report for a caller of the library. Every public function that returns a report
    /// ends with this.
    ///
    /// Each device learns its id, since a `&Platform` does not know its own place. The notes that
    /// only the commands read are dropped: they are not saved, so a report would not equal its
    /// saved copy.
    pub(crate) fn for_library(mut self) -> Report {
        let ids: Vec<DeviceId> = self.devices().map(|device| device.id).collect();
        for id in ids {
            if let Ok(devices) = &mut self.platforms[id.platform].devices {
                devices[id.device].id = Some(id);
                devices[id.device].build_log.clear();
                devices[id.device].outdated_answers.clear();
            }
        }
        for platform in &mut self.platforms {
            platform.library = None;
        }
        for problem in &mut self.problems {
            problem.stack.clear();
        }
        self.loader.path = None;
        self.provenance.further_runs = FurtherRuns::None;
        self.provenance.unread_lines.clear();
        self
    }

    /// The platforms that the loader lists, which are all but the NULL platform.
    pub(crate) fn listed_platforms(&self) -> &[Platform] {
        match self.platforms.split_last() {
            Some((_, listed)) if self.has_null_platform => listed,
            _ => &self.platforms,
        }
    }

    /// The platforms, in the loader's order.
    pub fn platforms(&self) -> impl Iterator<Item = &Platform> {
        self.saved_platforms().map(|(_, platform)| platform)
    }

    /// The platforms with their indices, without the blank ones of a report saved with `-d`.
    pub(crate) fn saved_platforms(&self) -> impl Iterator<Item = (usize, &Platform)> {
        let all = self.listed_platforms().iter().enumerate();
        all.filter(|(index, _)| {
            self.saved_devices.is_empty()
                || self.saved_devices.binary_search_by_key(index, |id| id.platform).is_ok()
        })
    }

    /// What made the report incomplete: a missing loader, or drivers that crashed or hung.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether the machine may have more platforms or devices: the text that the report was read
    /// from was cut short, or the probe's time ran out before they were listed.
    pub fn may_lack_devices(&self) -> bool {
        self.may_lack_platforms || self.platforms.iter().any(|platform| platform.may_lack_devices)
    }

    /// Whether it is sure to have all the machine's devices. One that was saved with `-d` is not.
    pub(crate) fn lists_all_devices(&self) -> bool {
        self.saved_devices.is_empty() && !self.may_lack_devices()
    }

    /// What the ICD loader says of itself, if it says anything.
    pub fn loader(&self) -> Option<&LoaderProperties> {
        self.loader.properties.as_ref()
    }

    /// The devices of all platforms, in the order of their ids.
    pub fn devices(&self) -> impl Iterator<Item = DeviceRef<'_>> {
        let platforms = self.listed_platforms().iter().enumerate();
        let all = platforms.flat_map(|(index, platform)| platform.numbered_devices(index));
        all.filter(|device| {
            self.saved_devices.is_empty() || self.saved_devices.binary_search(&device.id).is_ok()
        })
    }

    /// The devices that `-d` names, or all if it names none.
    pub(crate) fn selected<'a>(
        &'a self,
        ids: &'a [DeviceId],
    ) -> impl Iterator<Item = DeviceRef<'a>> {
        self.devices().filter(|device| device.id.is_among(ids))
    }

    /// Whether `-d` may name this place. An offline device counts too.
    pub(crate) fn has_device(&self, id: DeviceId) -> bool {
        let Some(platform) = self.platforms.get(id.platform) else { return false };
        let device_count = platform.online().len().max(platform.offline().len());
        id.device < device_count && id.is_among(&self.saved_devices)
    }
}

impl<'a> DeviceRef<'a> {
    /// Its place, as `clinfo -d` takes it.
    pub fn id(&self) -> DeviceId {
        self.id
    }

    /// What it says of itself.
    pub fn properties(&self) -> &'a DeviceProperties {
        &self.device.properties
    }

    /// The platform that lists it.
    pub fn platform(&self) -> &'a Platform {
        self.platform
    }

    /// Whether its type is shown to include `CL_DEVICE_TYPE_GPU`.
    ///
    /// It is false where the report lacks the type; `properties().device_type` tells the two apart.
    ///
    /// ```
    /// # let report: clinfo::Report = r#"{ "platforms": [{}], "devices": [{ "online": [
    /// #     { "CL_DEVICE_TYPE": { "raw": 2 } }, { "CL_DEVICE_TYPE": { "raw": 5 } }, {}
    /// # ] }] }"#.parse()?;
    /// let gpus: Vec<_> = report.devices().filter(|device| device.is_gpu()).collect();
    /// assert_eq!(gpus.len(), 1);
    /// assert_eq!(gpus[0].id().to_string(), "0:1");
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn is_gpu(&self) -> bool {
        match self.properties().device_type.state() {
            FieldState::Value(flags) | FieldState::Partial(flags) => {
                flags.contains(CL_DEVICE_TYPE_GPU)
            }
            _ => false,
        }
    }

    /// Its address, from whichever extension gives one. AMD's has no domain, and says 0.
    pub fn pci_address(&self) -> Option<PciAddress> {
        self.device.pci_address()
    }
}

impl std::fmt::Debug for DeviceRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("DeviceRef");
        fields.field("id", &self.id).field("properties", self.properties()).finish_non_exhaustive()
    }
}

impl Platform {
    /// A platform with no device yet.
    pub(crate) fn new(properties: PlatformProperties) -> Platform {
        Platform {
            properties,
            devices: Ok(Vec::new()),
            may_lack_devices: false,
            offline: None,
            library: None,
        }
    }

    /// What it says of itself.
    pub fn properties(&self) -> &PlatformProperties {
        &self.properties
    }

    /// Its devices, as [`Report::devices`] gives them.
    ///
    /// ```
    /// let report: clinfo::Report = r#"{
    ///     "platforms": [{ "CL_PLATFORM_NAME": "Idle" }, { "CL_PLATFORM_NAME": "Busy" }],
    ///     "devices": [{ "online": [] }, { "online": [{ "CL_DEVICE_NAME": "Example GPU" }] }]
    /// }"#.parse()?;
    /// let mut lines = Vec::new();
    /// for platform in report.platforms() {
    ///     for device in platform.devices() {
    ///         lines.push(format!("{} {}", device.id(), device.properties().name.value().unwrap()));
    ///     }
    /// }
    /// assert_eq!(lines, ["1:0 Example GPU"]);
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn devices(&self) -> impl Iterator<Item = DeviceRef<'_>> {
        // The blank places of a report saved with `-d` have no id.
        let devices = self.online().iter();
        devices.filter_map(|device| Some(DeviceRef { id: device.id?, platform: self, device }))
    }

    /// Its ordinary devices, given its own index in the report.
    fn numbered_devices(&self, platform_index: usize) -> impl Iterator<Item = DeviceRef<'_>> {
        self.online().iter().enumerate().map(move |(device_index, device)| {
            let id = DeviceId { platform: platform_index, device: device_index };
            DeviceRef { id, platform: self, device }
        })
    }

    /// Its ordinary devices, or none if listing them failed.
    pub(crate) fn online(&self) -> &[Device] {
        self.devices.as_deref().unwrap_or_default()
    }

    /// AMD's compilation targets, or none if they were not asked for or listing them failed.
    pub(crate) fn offline(&self) -> &[Device] {
        match &self.offline {
            Some(Ok(devices)) => devices,
            _ => &[],
        }
    }

    /// Its own properties, and then those of each online device.
    pub(crate) fn all_properties(&self) -> impl Iterator<Item = &dyn Properties> {
        let of_devices = self.online().iter().map(|device| &device.properties as &dyn Properties);
        std::iter::once(&self.properties as &dyn Properties).chain(of_devices)
    }

    /// Whether a crash or a hang cost it its list of devices, or any answer.
    pub(crate) fn has_lost_answers(&self) -> bool {
        let mut answers = self.all_properties().flat_map(Properties::iter);
        let mut trials = self.online().iter().flat_map(|device| device.trials.values());
        matches!(self.devices, Err(Failure::Lost(_)))
            || trials.any(|outcome| outcome.as_ref().is_err_and(|failure| failure.is_lost()))
            || answers.any(|(_, answer)| matches!(answer, Err(Failure::Lost(_))))
    }

    pub(crate) fn name(&self) -> &str {
        self.properties.name.value().unwrap_or("(unnamed platform)")
    }
}

impl Device {
    pub(crate) fn new(properties: DeviceProperties) -> Device {
        Device {
            id: None,
            properties,
            build_log: Vec::new(),
            outdated_answers: BTreeMap::new(),
            trials: BTreeMap::new(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.properties.name.value().unwrap_or("(unnamed device)")
    }

    /// Its UUID, unless that is all zeros, as it is with some drivers.
    pub(crate) fn uuid(&self) -> Option<&str> {
        let uuid = self.properties.uuid_khr.value()?;
        if uuid.chars().all(|c| c == '0' || c == '-') { None } else { Some(uuid) }
    }

    /// The properties that `pci_address` reads, for a plan to ask for.
    pub(crate) fn pci_inputs() -> [&'static Property; 5] {
        [
            &key::CL_DEVICE_PCI_BUS_INFO_KHR,
            &key::CL_DEVICE_TOPOLOGY_AMD,
            &key::CL_DEVICE_PCI_BUS_ID_NV,
            &key::CL_DEVICE_PCI_SLOT_ID_NV,
            &key::CL_DEVICE_PCI_DOMAIN_ID_NV,
        ]
    }

    /// Its address from the standard extension, or else AMD's, or else NVIDIA's. AMD's has no
    /// domain, and says 0.
    pub(crate) fn pci_address(&self) -> Option<PciAddress> {
        let standard = self.properties.pci_bus_info_khr.value();
        let amd = self.properties.topology_amd.value();
        standard.or(amd).copied().or_else(|| self.properties.nvidia_topology())
    }
}
