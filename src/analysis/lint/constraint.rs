//! The tests that parse a string, or that compare one answer with others.

use super::subject::Subject;
use crate::format::inline::literal;
use crate::model::catalog::{Key, Predicate, Property, When, key};
use crate::model::report::Device;
use crate::model::value::constants::CL_DEVICE_TYPE_DEFAULT;
use crate::model::value::{Flags, NamedVersion, Typed, Value, Version};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub enum Relation {
    /// This prefix, then `major.minor`, a space, and whatever the vendor likes.
    Banner(&'static str),
    PublishedVersion,
    /// A numeric version has the major and minor of this string.
    NumberOf(&'static Key<str>),
    /// A version string is no newer than this one.
    NoNewerThan(&'static Key<str>),
    /// The version that a string states is in this list.
    ListedIn(&'static Key<[NamedVersion]>),
    IlNames,
    /// Every entry has this name.
    AllNamed(&'static str),
    /// The entries with these feature macros, where present, have version 3.0.0.
    FeaturesOf3_0(&'static [&'static str]),
    SameNamesAs(&'static Property),
    NoRepeats,
    /// Every name or bit is also in this property.
    Within(&'static Property),
    /// It has every name of this property.
    Covers(&'static Property),
    /// Each of these extensions that a platform lists is also listed by each of its devices.
    OnEveryDevice(&'static [&'static str]),
    /// A list is not empty on some device of the platform.
    SetOnSomeDevice,
    AtMost(&'static Key<u64>),
    /// A list has as many entries as this says.
    CountedBy(&'static Key<u64>),
    NoZeros,
    SingleType,
    /// A quarter of global memory, up to 1 GiB, and never less than this.
    AllocationFloor(u64),
}

pub struct Outcome {
    pub holds: bool,
    /// What to say was found, where that tells more than the whole value.
    pub found: Option<String>,
}

impl From<bool> for Outcome {
    fn from(holds: bool) -> Outcome {
        Outcome { holds, found: None }
    }
}

const PUBLISHED: [&str; 8] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];
const ALLOCATION_CAP: u64 = 1 << 30;

impl Relation {
    /// What follows "must be".
    pub fn wording(self) -> String {
        match self {
            Self::Banner(prefix) => format!("of the form \"{prefix}MAJOR.MINOR TEXT\""),
            Self::PublishedVersion => format!("one of the versions {}", PUBLISHED.join(", ")),
            Self::NumberOf(other) => format!("the version in {}", other.name),
            Self::NoNewerThan(other) => format!("no newer than {}", other.name),
            Self::ListedIn(other) => format!("a version in {}", other.name),
            Self::IlNames => "a list of NAME_MAJOR.MINOR, separated by spaces".into(),
            Self::AllNamed(name) => format!("a list of entries named \"{name}\""),
            Self::FeaturesOf3_0(_) => "at version 3.0.0 for each OpenCL C 3.0 feature".into(),
            Self::SameNamesAs(other) => format!("the same list as {}", other.name),
            Self::NoRepeats => "free of repeats".into(),
            Self::Within(other) => format!("a subset of {}", other.name),
            Self::Covers(other) => format!("a superset of {}", other.name),
            Self::OnEveryDevice(_) => "free of device extensions that a device lacks".into(),
            Self::SetOnSomeDevice => "non-empty on some device of the platform".into(),
            Self::AtMost(other) => format!("at most {}", other.name),
            Self::CountedBy(other) => format!("as long as {} says", other.name),
            Self::NoZeros => "at least 1 in each dimension".into(),
            Self::SingleType => "a single type other than CL_DEVICE_TYPE_DEFAULT".into(),
            Self::AllocationFloor(floor) => format!(
                "at least max({floor}, min({ALLOCATION_CAP}, CL_DEVICE_GLOBAL_MEM_SIZE / 4))"
            ),
        }
    }

    /// `None` if an answer that it depends on is missing or cannot be read.
    pub fn test(self, property: &Property, subject: Subject) -> Option<Outcome> {
        let value = subject.value(property)?;
        let own = || names(property, value);
        let stated = || Version::of_banner(str::within(value)?);
        let entries = || <[NamedVersion]>::within(value);
        let against = |holds: bool, other: &Property| {
            let (ours, theirs) = (literal(property, value), literal(other, subject.value(other)?));
            Some(Outcome {
                holds,
                found: Some(format!("is {ours} and {} is {theirs}", other.name)),
            })
        };
        Some(match self {
            Self::Banner(prefix) => {
                let rest = str::within(value)?.strip_prefix(prefix);
                // A text report may have lost the space that ends the string.
                let bare = rest.filter(|_| subject.provenance.from_text).map(|rest| (rest, ""));
                let number = rest.and_then(|rest| rest.split_once(' ')).or(bare);
                number.is_some_and(|(number, _)| is_major_minor(number)).into()
            }
            Self::PublishedVersion => PUBLISHED.contains(&&*stated()?.short()).into(),
            Self::NumberOf(other) => {
                let theirs = Version::of_banner(subject.get(other)?)?;
                against(Version::within(value)?.short() == theirs.short(), other)?
            }
            Self::NoNewerThan(other) => {
                against(stated()? <= Version::of_banner(subject.get(other)?)?, other)?
            }
            Self::ListedIn(other) if subject.may_have_lost_entries(other) => return None,
            Self::ListedIn(other) => {
                let stated = stated()?.short();
                against(subject.get(other)?.iter().any(|one| one.version.short() == stated), other)?
            }
            Self::IlNames => own().iter().all(|name| is_il_name(name)).into(),
            Self::AllNamed(name) => entries()?.iter().all(|one| one.name == name).into(),
            Self::FeaturesOf3_0(features) => {
                let wrong = entries()?.iter().filter(|one| {
                    let name = one.name.strip_prefix("__opencl_c_").unwrap_or_default();
                    features.contains(&name) && one.version != Version::V3_0
                });
                offenders("has", wrong.map(|one| format!("{} {}", one.name, one.version)))
            }
            Self::SameNamesAs(other) => {
                let (ours, theirs) = (own(), names(other, subject.value(other)?));
                let is_whole = !subject.may_have_lost_entries(property);
                let parts = [
                    offenders("lacks", difference(&theirs, &ours).into_iter().filter(|_| is_whole)),
                    offenders("adds", difference(&ours, &theirs)),
                ];
                let differences: Vec<_> = parts.into_iter().filter_map(|part| part.found).collect();
                Outcome { holds: differences.is_empty(), found: Some(differences.join(" and ")) }
            }
            Self::NoRepeats => {
                let mut seen = BTreeSet::new();
                let repeats = own().into_iter().filter(|name| !seen.insert(name.clone()));
                offenders("repeats", repeats.collect::<BTreeSet<_>>())
            }
            Self::Within(other) => {
                offenders("includes", difference(&own(), &names(other, subject.value(other)?)))
            }
            Self::Covers(other) => {
                offenders("lacks", difference(&names(other, subject.value(other)?), &own()))
            }
            Self::OnEveryDevice(extensions) => {
                let is_lacking = |name: &'static str| {
                    let has = |device: &Device| When::Extension(name).test(&device.properties);
                    subject.platform.online().iter().any(|device| has(device) == Some(false))
                };
                let listed =
                    extensions.iter().filter(|name| subject.properties.has_extension(name));
                offenders(
                    "includes",
                    listed.filter(|name| is_lacking(name)).map(|name| name.to_string()),
                )
            }
            Self::SetOnSomeDevice if !own().is_empty() => true.into(),
            Self::SetOnSomeDevice if subject.platform.may_lack_devices => return None,
            Self::SetOnSomeDevice => {
                let is_set = |device: &Device| Predicate::Set.test(property, &device.properties);
                let all: Option<Vec<_>> = subject.platform.online().iter().map(is_set).collect();
                all?.contains(&true).into()
            }
            Self::AtMost(other) => against(u64::within(value)? <= subject.get(other)?, other)?,
            Self::CountedBy(other) => {
                let length = <[u64]>::within(value).map_or_else(|| own().len(), <[u64]>::len);
                against(length as u64 == *subject.get(other)?, other)?
            }
            Self::NoZeros => (!<[u64]>::within(value)?.contains(&0)).into(),
            Self::SingleType => {
                let bits = Flags::within(value)?.bits;
                (bits.is_power_of_two() && bits != CL_DEVICE_TYPE_DEFAULT).into()
            }
            Self::AllocationFloor(floor) => {
                let memory = &key::CL_DEVICE_GLOBAL_MEM_SIZE;
                let least = (subject.get(memory)? / 4).min(ALLOCATION_CAP).max(floor);
                against(*u64::within(value)? >= least, memory)?
            }
        })
    }
}

/// The names of the members, without their versions. An intermediate language's version is part of
/// its name in the plain list, so there it stays.
fn names(property: &Property, value: &Value) -> Vec<String> {
    let members = property.members(value).into_iter().flatten();
    let named = members.map(|member| match member.version {
        Some(version) if *property == *key::CL_DEVICE_ILS_WITH_VERSION => {
            format!("{}_{}", member.name, version.short())
        }
        _ => member.name,
    });
    named.collect()
}

fn difference(these: &[String], without: &[String]) -> BTreeSet<String> {
    let without: BTreeSet<_> = without.iter().collect();
    these.iter().filter(|name| !without.contains(name)).cloned().collect()
}

/// Holds if there are none. A long list is cut short, since the finding is one line.
fn offenders(verb: &str, names: impl IntoIterator<Item = String>) -> Outcome {
    const SHOWN: usize = 5;
    let names: Vec<_> = names.into_iter().collect();
    let found = match names.len() {
        0 => None,
        1..=SHOWN => Some(format!("{verb} {}", names.join(", "))),
        count => Some(format!("{verb} {} and {} more", names[..SHOWN].join(", "), count - SHOWN)),
    };
    Outcome { holds: found.is_none(), found }
}

fn is_major_minor(text: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once('.').is_some_and(|(major, minor)| is_number(major) && is_number(minor))
}

fn is_il_name(text: &str) -> bool {
    text.rsplit_once('_').is_some_and(|(name, number)| !name.is_empty() && is_major_minor(number))
}
