//! Finds a platform or device again in a later worker's lists, where a driver that has crashed may
//! list fewer of them, or list them in another order.

use super::{DriverId, Reply, Step, TaskSubject, Transcript};
use crate::model::catalog::{Owner, Property, key};
use crate::model::report::matching::Pairing;
use crate::model::report::{Device, DeviceId};
use crate::model::value::{Value, decode};

/// The properties that tell one platform or device from another, the name first.
pub fn identifying_properties(owner: Owner) -> Vec<&'static Property> {
    if owner == Owner::Platform {
        return vec![&key::CL_PLATFORM_NAME];
    }
    let plain = [&*key::CL_DEVICE_NAME, &*key::CL_DEVICE_VENDOR_ID, &*key::CL_DEVICE_UUID_KHR];
    plain.into_iter().chain(Device::pci_inputs()).collect()
}

impl Transcript {
    /// The answer to an identifying query.
    pub fn identifier(&self, subject: TaskSubject, property: &Property) -> Option<Value> {
        for step in [Step::Identify, Step::Query] {
            if let Some(Ok(Reply::Bytes(bytes))) = self.get(subject, step(property.name.into())) {
                if let Ok(value) = decode(property.kind, bytes) {
                    return Some(value);
                }
            }
        }
        None
    }

    fn platform_identities(&self) -> Vec<Fingerprint> {
        let identity = |(index, library): (usize, &Option<String>)| {
            let name = self.identifier(TaskSubject::Platform(index), &key::CL_PLATFORM_NAME);
            Fingerprint(vec![library.clone().map(Value::Text), name])
        };
        self.libraries().iter().enumerate().map(identity).collect()
    }

    fn device_identities(&self, platform: usize) -> Option<Vec<Fingerprint>> {
        let properties = identifying_properties(Owner::Device);
        let identity = |device| {
            let subject = TaskSubject::Device(DeviceId { platform, device });
            Fingerprint(
                properties.iter().map(|property| self.identifier(subject, property)).collect(),
            )
        };
        Some((0..self.device_count(platform)?).map(identity).collect())
    }
}

/// The answers that identify something, as far as they are known.
struct Fingerprint(Vec<Option<Value>>);

impl Fingerprint {
    /// The number of answers that agree, or `None` if any two differ.
    fn likeness(&self, other: &Fingerprint) -> Option<usize> {
        let mut agreeing = 0;
        for answers in self.0.iter().zip(&other.0) {
            let (Some(ours), Some(theirs)) = answers else { continue };
            if ours != theirs {
                return None;
            }
            agreeing += 1;
        }
        Some(agreeing)
    }

    /// Whether nothing that is known tells the two apart.
    fn may_be(&self, other: &Fingerprint) -> bool {
        self.likeness(other).is_some()
    }
}

/// Whether any two platforms, or two devices of a platform, cannot be told apart.
pub fn has_twins(known: &Transcript) -> bool {
    // The range takes in the NULL platform, which comes last.
    let mut device_lists =
        (0..=known.libraries().len()).filter_map(|platform| known.device_identities(platform));
    any_two_alike(&known.platform_identities()) || device_lists.any(|list| any_two_alike(&list))
}

fn any_two_alike(list: &[Fingerprint]) -> bool {
    for (index, fingerprint) in list.iter().enumerate() {
        if list[..index].iter().any(|earlier| earlier.may_be(fingerprint)) {
            return true;
        }
    }
    false
}

/// For each member of an old list, its index in the new list, or `None` if that is not certain.
type Places = Vec<Option<usize>>;

fn places(old: &[Fingerprint], new: &[Fingerprint]) -> Places {
    let is_same_count = old.len() == new.len();
    if is_same_count && old.iter().zip(new).all(|(old, new)| old.may_be(new)) {
        return (0..old.len()).map(Some).collect();
    }
    let mut pairing = Pairing::new(old.len(), new.len());
    // If none has come or gone, a member that fits only one place must be there.
    if is_same_count {
        for (index, member) in old.iter().enumerate() {
            let mut fitting = pairing.unpaired_new();
            fitting.retain(|&place| member.may_be(&new[place]));
            if let [only] = fitting[..] {
                pairing.join(index, only);
            }
        }
    }
    // The matches with the most agreeing answers go first. A match with none at all is enough
    // only if none has come or gone.
    let least = if is_same_count { 0 } else { 1 };
    let most = old.first().map_or(0, |fingerprint| fingerprint.0.len());
    for likeness in (least..=most).rev() {
        let is_alike =
            |index: usize, place: usize| old[index].likeness(&new[place]) == Some(likeness);
        for index in 0..old.len() {
            if pairing.partners()[index].is_some() {
                continue;
            }
            let mut candidates = pairing.unpaired_new();
            candidates.retain(|&place| is_alike(index, place));
            let Some(&first) = candidates.first() else { continue };
            let mut twins = pairing.unpaired_old();
            twins.retain(|&twin| is_alike(twin, first));
            // Twins keep their order. If one of them is gone, there is no telling which.
            if twins.len() != candidates.len() {
                continue;
            }
            for (twin, place) in twins.into_iter().zip(candidates) {
                if is_alike(twin, place) {
                    pairing.join(twin, place);
                }
            }
        }
    }
    pairing.partners().to_vec()
}

/// Turns one worker's indices into a later one's. Its methods give `None` for what is no longer
/// listed. What the later worker has not listed yet keeps its index.
#[derive(Default)]
pub struct Renumbering {
    platforms: Option<Places>,
    /// By the old index of the platform.
    devices: Vec<Option<Places>>,
    has_changed: bool,
}

impl Renumbering {
    pub fn between(old: &Transcript, new: &Transcript) -> Renumbering {
        if old.platforms().is_none() || new.platforms().is_none() {
            return Renumbering::default();
        }
        let mut has_changed = false;
        let mut compare = |old: Vec<Fingerprint>, new: Vec<Fingerprint>| {
            let places = places(&old, &new);
            has_changed |= !places.iter().copied().eq((0..new.len()).map(Some));
            places
        };
        let mut platforms = compare(old.platform_identities(), new.platform_identities());
        // The NULL platform comes last.
        platforms.push(Some(new.libraries().len()));
        let mut devices = Vec::new();
        for (index, place) in platforms.iter().enumerate() {
            let before = old.device_identities(index);
            let after = place.and_then(|place| new.device_identities(place));
            devices.push(before.zip(after).map(|(before, after)| compare(before, after)));
        }
        Renumbering { platforms: Some(platforms), devices, has_changed }
    }

    /// Whether the lists are as they were.
    pub fn is_identity(&self) -> bool {
        !self.has_changed
    }

    pub fn platform(&self, index: usize) -> Option<usize> {
        match &self.platforms {
            Some(places) => *places.get(index)?,
            None => Some(index),
        }
    }

    pub fn driver(&self, driver: DriverId) -> Option<DriverId> {
        match driver {
            DriverId::OfPlatform(index) => self.platform(index).map(DriverId::OfPlatform),
            DriverId::Library(_) => Some(driver),
        }
    }

    pub fn device(&self, DeviceId { platform, device }: DeviceId) -> Option<DeviceId> {
        let device = match self.devices.get(platform) {
            Some(Some(places)) => (*places.get(device)?)?,
            _ => device,
        };
        Some(DeviceId { platform: self.platform(platform)?, device })
    }

    pub fn subject(&self, subject: TaskSubject) -> Option<TaskSubject> {
        Some(match subject {
            TaskSubject::Loader => subject,
            TaskSubject::Platform(index) => TaskSubject::Platform(self.platform(index)?),
            TaskSubject::Device(id) => TaskSubject::Device(self.device(id)?),
            TaskSubject::Offline(id) => {
                TaskSubject::Offline(DeviceId { platform: self.platform(id.platform)?, ..id })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a name and a serial number, a letter each, with `?` for an unknown one.
    fn found(old: &str, new: &str) -> String {
        let identities = |words: &str| -> Vec<_> {
            let answer = |letter: char| (letter != '?').then(|| Value::Text(letter.into()));
            words
                .split_whitespace()
                .map(|it| Fingerprint(it.chars().map(answer).collect()))
                .collect()
        };
        let places = places(&identities(old), &identities(new));
        places.iter().map(|place| place.map_or("-".into(), |place| place.to_string())).collect()
    }

    #[test]
    fn what_has_not_changed_keeps_its_place() {
        assert_eq!(found("a1 a? ??", "a1 a2 b3"), "012");
        assert_eq!(found("a? a?", "a? a?"), "01");
    }

    #[test]
    fn a_device_is_followed_to_its_new_place() {
        assert_eq!(found("a1 b2", "b2"), "-0");
        assert_eq!(found("a1 a2", "a2 a1"), "10");
        assert_eq!(found("a1 ??", "b2 a1"), "10");
        assert_eq!(found("a1 a?", "a2 a1"), "10");
        assert_eq!(found("a? a? b?", "b? a? a?"), "120");
        assert_eq!(found("a1", "b2 a1"), "1");
        assert_eq!(found("a1 b1", "b? ?1"), "10");
    }

    #[test]
    fn nothing_is_carried_over_on_a_guess() {
        assert_eq!(found("a? a?", "a?"), "--");
        assert_eq!(found("a1 a2", "a?"), "--");
        assert_eq!(found("?? ??", "b2"), "--");
        assert_eq!(found("a1 ??", "b2"), "--");
        assert_eq!(found("a1", "b1"), "-");
    }
}
