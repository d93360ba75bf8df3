//! Finds each device and platform of the old report again in the new one. Indices change with the
//! order of a directory's `.icd` files, so they count only where a report has no names.

use super::values::without_spaces;
use super::{may_lack_devices, may_lack_platforms};
use crate::model::report::matching::Pairing;
use crate::model::report::naming::stable_name;
use crate::model::report::{DeviceId, DeviceRef, Report};
use crate::model::value::PciAddress;
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Something as the old report has it and as the new one has it. If it was added or removed, one
/// side is `None`.
pub type OldAndNew<T> = (Option<T>, Option<T>);

/// Gives equal names equal numbers, so that a long name is hashed once and not in every pass.
struct NameNumbers {
    numbers: HashMap<String, usize>,
    /// A text report may have lost spaces.
    ignore_spaces: bool,
}

impl NameNumbers {
    fn new(old: &Report, new: &Report) -> NameNumbers {
        let ignore_spaces = old.provenance.from_text || new.provenance.from_text;
        NameNumbers { numbers: HashMap::new(), ignore_spaces }
    }

    fn number(&mut self, name: Option<&str>) -> Option<usize> {
        let name = if self.ignore_spaces { without_spaces(name?) } else { name?.into() };
        let next = self.numbers.len();
        Some(*self.numbers.entry(name).or_insert(next))
    }

    /// The number of each platform's name, by the platform's index.
    fn of_platforms(&mut self, report: &Report) -> Vec<Option<usize>> {
        let names = report.platforms.iter().map(|platform| platform.properties.name.value());
        names.map(|name| self.number(name)).collect()
    }
}

/// What a report shows of which device this is. Names are numbers from [`NameNumbers`].
struct DeviceEvidence<'a> {
    id: DeviceId,
    platform: Option<usize>,
    /// The other report is shown to have no platform of that name.
    is_platform_unmatched: bool,
    name: Option<usize>,
    stable_name: Option<usize>,
    uuid: Option<&'a str>,
    pci: Option<PciAddress>,
    is_cpu: bool,
    kind: Option<DeviceKind>,
    compute_units: Option<u64>,
}

/// What stays of a device that has no address or UUID, when a driver renames it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DeviceKind {
    platform: usize,
    vendor_id: u32,
    type_bits: u64,
}

impl DeviceKind {
    /// `None` where the report leaves devices of its platform out, since the one that another report
    /// has may then be among those.
    fn of(report: &Report, device: DeviceRef, platform: Option<usize>) -> Option<DeviceKind> {
        if may_lack_devices(report, Some(&device.id.platform)) {
            return None;
        }
        Some(DeviceKind {
            platform: platform?,
            vendor_id: device.device.vendor_id()?,
            type_bits: device.properties().device_type.value()?.bits,
        })
    }
}

/// The evidence on each device, in the order of `Report::devices`.
fn evidence<'a>(
    report: &'a Report,
    other: &Report,
    names: &mut NameNumbers,
) -> Vec<DeviceEvidence<'a>> {
    let platforms = names.of_platforms(report);
    let other_platforms: HashSet<_> = names.of_platforms(other).into_iter().collect();
    let mut all = Vec::new();
    for device in report.devices() {
        let properties = device.properties();
        let platform = platforms[device.id.platform];
        let (name, device_type) = (properties.name.value(), properties.device_type.value());
        all.push(DeviceEvidence {
            id: device.id,
            platform,
            is_platform_unmatched: !may_lack_platforms(other)
                && !other_platforms.contains(&platform),
            name: names.number(name),
            stable_name: names.number(name.map(stable_name)),
            uuid: device.device.uuid(),
            pci: device.pci_address(),
            is_cpu: device_type.is_some_and(|flags| flags.contains(CL_DEVICE_TYPE_CPU)),
            kind: DeviceKind::of(report, device, platform),
            compute_units: properties.max_compute_units.value().copied(),
        });
    }
    all
}

/// The evidence that must be equal for two devices to be paired in one pass.
#[derive(PartialEq, Eq, Hash)]
enum MatchKey<'a> {
    PlatformUuidPci(usize, &'a str, PciAddress),
    PlatformUuidName(usize, &'a str, usize),
    PlatformUuid(usize, &'a str),
    PlatformPci(usize, PciAddress),
    UuidPci(&'a str, PciAddress),
    Uuid(&'a str),
    PlatformName(usize, usize),
    Pci(PciAddress),
    CpuOfPlatform(usize),
    NameId(usize, DeviceId),
    Name(usize),
    PlatformIndex(usize, usize),
    KindUnits(DeviceKind, u64),
    Kind(DeviceKind),
}

/// One pass of the pairing. It gives a device's key, or `None` if the device lacks a part of it.
type Pass = for<'a> fn(&DeviceEvidence<'a>) -> Option<MatchKey<'a>>;

/// The passes that every device takes part in, the surest evidence first.
const PASSES: [Pass; 10] = [
    // Some drivers give one UUID to every card of a model, and two drivers may list one card.
    |device| Some(MatchKey::PlatformUuidPci(device.platform?, device.uuid?, device.pci?)),
    |device| Some(MatchKey::PlatformUuidName(device.platform?, device.uuid?, device.name?)),
    |device| Some(MatchKey::PlatformUuid(device.platform?, device.uuid?)),
    |device| Some(MatchKey::PlatformPci(device.platform?, device.pci?)),
    // A platform may have been renamed, or the card may have another driver.
    |device| Some(MatchKey::UuidPci(device.uuid?, device.pci?)),
    |device| Some(MatchKey::Uuid(device.uuid?)),
    |device| Some(MatchKey::PlatformName(device.platform?, device.name?)),
    |device| Some(MatchKey::PlatformName(device.platform?, device.stable_name?)),
    |device| Some(MatchKey::Pci(device.pci?)),
    // A CPU has no address, and its name carries the version of LLVM or of the driver.
    |device| if device.is_cpu { Some(MatchKey::CpuOfPlatform(device.platform?)) } else { None },
];

/// Pairs the devices of two reports. The old ones come in their order, and then the added ones.
pub fn devices<'a>(
    old_report: &'a Report,
    new_report: &'a Report,
) -> Vec<OldAndNew<DeviceRef<'a>>> {
    let mut names = NameNumbers::new(old_report, new_report);
    let old = evidence(old_report, new_report, &mut names);
    let new = evidence(new_report, old_report, &mut names);
    let mut pairing = Pairing::new(old.len(), new.len());
    for key in PASSES {
        pairing.join_by_key(&|position| key(&old[position]), &|position| key(&new[position]));
    }
    join_unnamed(&mut pairing, &old, &new);
    join_by_id(&mut pairing, &old, &new);
    join_renamed(&mut pairing, &old, &new);
    let old_devices: Vec<_> = old_report.devices().collect();
    let new_devices: Vec<_> = new_report.devices().collect();
    pairs(&pairing, &old_devices, &new_devices)
}

/// A pass that pairs two devices only if at least one of them lacks some better evidence.
fn join_lacking(
    pairing: &mut Pairing,
    [old, new]: [&[DeviceEvidence]; 2],
    lacks: fn(&DeviceEvidence) -> bool,
    key: &dyn for<'a> Fn(&DeviceEvidence<'a>) -> Option<MatchKey<'a>>,
) {
    pairing.join_by_key(
        &|position| if lacks(&old[position]) { key(&old[position]) } else { None },
        &|position| key(&new[position]),
    );
    pairing.join_by_key(&|position| key(&old[position]), &|position| {
        if lacks(&new[position]) { key(&new[position]) } else { None }
    });
}

/// After `--prop`, or in a text that is cut short, the name of a device or of its platform may be
/// missing.
fn join_unnamed(pairing: &mut Pairing, old: &[DeviceEvidence], new: &[DeviceEvidence]) {
    let mut pass = |lacks, key: Pass| join_lacking(pairing, [old, new], lacks, &key);
    let lacks_platform = |device: &DeviceEvidence| device.platform.is_none();
    let lacks_name = |device: &DeviceEvidence| device.name.is_none();
    pass(lacks_platform, |device| Some(MatchKey::NameId(device.name?, device.id)));
    pass(lacks_platform, |device| Some(MatchKey::Name(device.name?)));
    pass(lacks_name, |device| Some(MatchKey::PlatformIndex(device.platform?, device.id.device)));
}

fn is_unmarked(device: &DeviceEvidence) -> bool {
    device.pci.is_none() && device.uuid.is_none()
}

/// A new driver may give a card or its platform any new name. These passes pair what is left, unless
/// addresses or UUIDs have shown that they are different cards.
fn join_renamed(pairing: &mut Pairing, old: &[DeviceEvidence], new: &[DeviceEvidence]) {
    join_lacking(pairing, [old, new], is_unmarked, &|device| {
        if device.is_platform_unmatched { Some(MatchKey::Name(device.stable_name?)) } else { None }
    });
    join_lacking(pairing, [old, new], is_unmarked, &|device| {
        Some(MatchKey::KindUnits(device.kind?, device.compute_units?))
    });

    // Other compute units under another name are another card. Where the units are not shown, only
    // the order tells the cards of a kind apart, and that shows nothing if one came or went.
    let lacks_units =
        |device: &DeviceEvidence| is_unmarked(device) && device.compute_units.is_none();
    let mut surplus: HashMap<_, isize> = HashMap::new();
    for position in pairing.unpaired_old() {
        *surplus.entry(old[position].kind).or_default() += 1;
    }
    for position in pairing.unpaired_new() {
        *surplus.entry(new[position].kind).or_default() -= 1;
    }
    join_lacking(pairing, [old, new], lacks_units, &|device| {
        if surplus[&device.kind] == 0 { Some(MatchKey::Kind(device.kind?)) } else { None }
    });
}

/// Devices with the same `P:D` are paired, unless a name shows that they differ.
fn join_by_id(pairing: &mut Pairing, old: &[DeviceEvidence], new: &[DeviceEvidence]) {
    for (old_position, device) in old.iter().enumerate() {
        let Ok(new_position) = new.binary_search_by_key(&device.id, |other| other.id) else {
            continue;
        };
        let other = &new[new_position];
        if may_agree(device.platform, other.platform) && may_agree(device.name, other.name) {
            pairing.join(old_position, new_position);
        }
    }
}

fn may_agree(old_name: Option<usize>, new_name: Option<usize>) -> bool {
    old_name.is_none() || new_name.is_none() || old_name == new_name
}

/// Pairs the platforms of two reports, given the pairs of their devices. A platform is named by
/// its index.
pub fn platforms(
    old_report: &Report,
    new_report: &Report,
    devices: &[OldAndNew<DeviceRef>],
) -> Vec<OldAndNew<usize>> {
    let mut names = NameNumbers::new(old_report, new_report);
    let old_names = names.of_platforms(old_report);
    let new_names = names.of_platforms(new_report);
    // A report saved with `-d` lacks some platforms, so a position in these lists is not an index.
    let old: Vec<usize> = old_report.saved_platforms().map(|(index, _)| index).collect();
    let new: Vec<usize> = new_report.saved_platforms().map(|(index, _)| index).collect();
    let old_name = |position: usize| old_names[old[position]];
    let new_name = |position: usize| new_names[new[position]];

    let mut sharing_a_device = BTreeSet::new();
    for pair in devices {
        let (Some(old_device), Some(new_device)) = pair else { continue };
        let old_position = old.binary_search(&old_device.id.platform);
        let new_position = new.binary_search(&new_device.id.platform);
        if let (Ok(old_position), Ok(new_position)) = (old_position, new_position) {
            sharing_a_device.insert((old_position, new_position));
        }
    }

    let mut pairing = Pairing::new(old.len(), new.len());
    // Two platforms can have one name, so a shared device goes before the name alone.
    for &(old_position, new_position) in &sharing_a_device {
        if old_name(old_position) == new_name(new_position) {
            pairing.join(old_position, new_position);
        }
    }
    pairing.join_by_key(&old_name, &new_name);
    // What is left and shares a device has been renamed.
    for &(old_position, new_position) in &sharing_a_device {
        pairing.join(old_position, new_position);
    }
    // The index counts only if one side has no name.
    for (old_position, index) in old.iter().enumerate() {
        let Ok(new_position) = new.binary_search(index) else { continue };
        if may_agree(old_name(old_position), new_name(new_position)) {
            pairing.join(old_position, new_position);
        }
    }
    pairs(&pairing, &old, &new)
}

/// The old members in their order, each with its partner, and then the new members that have none.
pub fn pairs<T: Copy>(pairing: &Pairing, old: &[T], new: &[T]) -> Vec<OldAndNew<T>> {
    let mut pairs = Vec::new();
    for (&member, partner) in old.iter().zip(pairing.partners()) {
        pairs.push((Some(member), partner.map(|position| new[position])));
    }
    for position in pairing.unpaired_new() {
        pairs.push((None, Some(new[position])));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Each platform is its name and those of its devices. An empty name is left out.
    fn report(platforms: &[(&str, &[&str])]) -> Report {
        let named =
            |key: &str, name: &str| if name.is_empty() { json!({}) } else { json!({ key: name }) };
        let online = |names: &[&str]| json!({ "online": names.iter().map(|name| named("CL_DEVICE_NAME", name)).collect::<Vec<_>>() });
        let (platforms, devices): (Vec<_>, Vec<_>) = (platforms.iter())
            .map(|(name, devices)| (named("CL_PLATFORM_NAME", name), online(devices)))
            .unzip();
        json!({ "platforms": platforms, "devices": devices }).to_string().parse().unwrap()
    }

    fn pairs(old: &[(&str, &[&str])], new: &[(&str, &[&str])]) -> String {
        let id = |at: Option<DeviceRef>| at.map_or("-".into(), |at| at.id.to_string());
        let (old, new) = (report(old), report(new));
        let pairs = devices(&old, &new).into_iter().map(|(a, b)| format!("{}>{}", id(a), id(b)));
        pairs.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn names_come_before_places() {
        let (a, b) = (("A", &["x", "x"][..]), ("B", &["y"][..]));
        assert_eq!(pairs(&[a, b], &[b, a]), "0:0>1:0 0:1>1:1 1:0>0:0");
        assert_eq!(pairs(&[("", &["y"])], &[a, b]), "0:0>1:0 ->0:0 ->0:1");
        assert_eq!(pairs(&[a, b], &[("B", &[""])]), "0:0>- 0:1>- 1:0>0:0");
    }

    #[test]
    fn a_place_counts_only_where_no_name_speaks_against_it() {
        let nameless = [("", &[""][..]), ("", &[""])];
        assert_eq!(pairs(&nameless, &[("A", &["x", "x"]), ("B", &["y"])]), "0:0>0:0 1:0>1:0 ->0:1");
        assert_eq!(pairs(&[("", &["x"])], &[("A", &["y"])]), "0:0>- ->0:0");
    }
}
