//! Finds a platform or device again in a later worker's lists, where a driver that has crashed may
//! list fewer of them, or list them in another order.

use super::{DriverId, Reply, Step, TaskSubject, Transcript};
use crate::model::catalog::{Owner, Property, key};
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
        let steps = [Step::Identify, Step::Query].map(|step| step(property.name.into()));
        steps.into_iter().find_map(|step| match self.get(subject, step)? {
            Ok(Reply::Bytes(bytes)) => decode(property.kind, bytes).ok(),
            _ => None,
        })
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
        let both = self.0.iter().zip(&other.0).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
        both.map(|(a, b)| (a == b).then_some(1)).sum()
    }
}

/// Whether any two platforms, or two devices of a platform, cannot be told apart.
pub fn has_twins(known: &Transcript) -> bool {
    let any_alike = |all: Vec<Fingerprint>| {
        (0..all.len()).any(|index| all[..index].iter().any(|it| it.likeness(&all[index]).is_some()))
    };
    let mut devices = (0..=known.libraries().len()).filter_map(|it| known.device_identities(it));
    any_alike(known.platform_identities()) || devices.any(any_alike)
}

/// For each of the old, its place among the new.
fn places(old: &[Fingerprint], new: &[Fingerprint]) -> Vec<Option<usize>> {
    let is_same_count = old.len() == new.len();
    if is_same_count && old.iter().zip(new).all(|(old, new)| old.likeness(new).is_some()) {
        return (0..old.len()).map(Some).collect();
    }
    let mut places = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    // If none has come or gone, one that fits a single place is there.
    for index in (0..old.len()).filter(|_| is_same_count) {
        let mut fitting =
            (0..new.len()).filter(|&n| !is_taken[n] && old[index].likeness(&new[n]).is_some());
        if let (Some(place), None) = (fitting.next(), fitting.next()) {
            (places[index], is_taken[place]) = (Some(place), true);
        }
    }
    // The best evidence goes first. No evidence is enough only if none has come or gone.
    let most = old.first().map_or(0, |identity| identity.0.len());
    for likeness in (usize::from(!is_same_count)..=most).rev() {
        let is_alike = |o: usize, n: usize| old[o].likeness(&new[n]) == Some(likeness);
        for index in 0..old.len() {
            let free = (0..new.len()).filter(|&n| places[index].is_none() && !is_taken[n]);
            let candidates: Vec<_> = free.filter(|&n| is_alike(index, n)).collect();
            let Some(&first) = candidates.first() else { continue };
            let rivals: Vec<_> =
                (0..old.len()).filter(|&o| places[o].is_none() && is_alike(o, first)).collect();
            // Twins keep their order. If one of them is gone, there is no telling which.
            if rivals.len() == candidates.len() {
                for (o, n) in rivals.into_iter().zip(candidates).filter(|&(o, n)| is_alike(o, n)) {
                    (places[o], is_taken[n]) = (Some(n), true);
                }
            }
        }
    }
    places
}

/// From one worker's indices to a later one's. What the later has not listed yet stays in place.
#[derive(Default)]
pub struct Renumbering {
    platforms: Option<Vec<Option<usize>>>,
    devices: Vec<Option<Vec<Option<usize>>>>,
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
        let devices = platforms.iter().enumerate().map(|(index, place)| {
            Some(compare(old.device_identities(index)?, new.device_identities((*place)?)?))
        });
        Renumbering { devices: devices.collect(), platforms: Some(platforms), has_changed }
    }

    pub fn is_identity(&self) -> bool {
        !self.has_changed
    }

    pub fn platform(&self, index: usize) -> Option<usize> {
        self.platforms.as_ref().map_or(Some(index), |places| *places.get(index)?)
    }

    pub fn driver(&self, driver: DriverId) -> Option<DriverId> {
        match driver {
            DriverId::OfPlatform(index) => self.platform(index).map(DriverId::OfPlatform),
            DriverId::Library(_) => Some(driver),
        }
    }

    pub fn device(&self, DeviceId { platform, device }: DeviceId) -> Option<DeviceId> {
        let places = self.devices.get(platform).and_then(Option::as_ref);
        let device = places.map_or(Some(device), |places| *places.get(device)?)?;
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
