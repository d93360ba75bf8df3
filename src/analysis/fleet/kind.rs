//! Describes a kind of host. The fields of [`HostKind`] are its JSON.

use super::difference::Difference;
use super::lineup::{Lineup, State};
use super::model;
use super::variants::Variant;
use serde::Serialize;

#[derive(Serialize)]
pub struct HostKind {
    pub count: usize,
    pub hosts: Vec<String>,
    pub devices: Vec<DeviceGroup>,
    /// No report of the kind shows whether its hosts have more devices.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The position of a larger kind that has the same devices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant_of: Option<usize>,
    /// From that kind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
}

#[derive(Serialize)]
pub struct DeviceGroup {
    count: usize,
    name: String,
    platform: Option<String>,
    driver_version: Option<String>,
}

/// The GPUs first, from whichever report of the kind shows the most.
pub fn devices(variant: &Variant) -> Vec<DeviceGroup> {
    let driver = |state: &State| {
        let version = state.profile.device().device.properties.driver_version.value();
        version.map(|version| version.trim().to_string())
    };
    let shown = |lineup: &Lineup| {
        (lineup.is_known(), lineup.states.iter().filter_map(|state| driver(state)).count())
    };
    let fullest = variant.0.iter().rev().max_by_key(|lineup| shown(lineup));
    let mut all: Vec<_> = fullest
        .iter()
        .flat_map(|lineup| &lineup.states)
        .map(|state| {
            (
                state.is_cpu,
                model::label(state.profile.device()),
                &state.model.platform,
                driver(state),
            )
        })
        .collect();
    all.sort();
    let devices = |same: &[(bool, String, &Option<String>, Option<String>)]| {
        let (_, name, platform, driver_version) = same[0].clone();
        DeviceGroup { count: same.len(), name, platform: platform.clone(), driver_version }
    };
    all.chunk_by(PartialEq::eq).map(devices).collect()
}

impl HostKind {
    /// Such as `4 x NVIDIA H200 (580.178.04), 1 x AMD EPYC 9654 (PoCL 5.0)`.
    pub fn summary(&self) -> String {
        let describe = |DeviceGroup { count, name, platform, driver_version }: &DeviceGroup| {
            let is_pocl = platform.as_deref() == Some("Portable Computing Language");
            let driver = [is_pocl.then_some("PoCL"), driver_version.as_deref()];
            match Vec::from_iter(driver.into_iter().flatten()).join(" ").as_str() {
                "" => format!("{count} x {name}"),
                driver => format!("{count} x {name} ({driver})"),
            }
        };
        let unknown = self.partial.then(|| "perhaps devices that are not shown".into());
        let all: Vec<_> = self.devices.iter().map(describe).chain(unknown).collect();
        if all.is_empty() { "no device".into() } else { all.join(", ") }
    }
}
