//! The tests that lint's rules apply to a value, and how each is evaluated.

use super::subject::LintSubject;
use crate::format::inline::literal;
use crate::format::raw;
use crate::model::catalog::{Key, Predicate, Property, When, key};
use crate::model::value::constants::CL_DEVICE_TYPE_DEFAULT;
use crate::model::value::{Flags, ImageFormat, NamedVersion, Typed, Value, Version};
use std::collections::BTreeSet;

/// The versions of OpenCL that Khronos has published.
pub const PUBLISHED_VERSIONS: [&str; 8] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];
/// The specification never requires that a larger allocation be possible.
pub const ALLOCATION_CAP: u64 = 1 << 30;

/// A test of one property's value. Only the first two can be decided from a part of a value.
#[derive(Clone)]
pub enum Constraint {
    /// One of the tests that the catalog and requirements use too.
    Predicate(Predicate),
    /// A bit field has all the bits of one of these masks.
    EitherMask([u64; 2]),

    AtLeast(u64),
    PowerOfTwo,
    /// A number is no greater than this other property.
    AtMost(&'static Key<u64>),
    /// A size is at least a quarter of global memory, up to 1 GiB, and never less than this.
    AllocationFloor(u64),
    /// No number in a list is 0.
    NoZeros,
    /// The device's type has one bit, and that is not `CL_DEVICE_TYPE_DEFAULT`.
    SingleType,
    /// The value, as the raw report spells it, is one of these.
    OneOf(&'static [&'static str]),

    /// A string has this prefix, then `major.minor`, a space, and whatever the vendor likes.
    Banner(&'static str),
    /// A string states one of the [`PUBLISHED_VERSIONS`].
    PublishedVersion,
    /// A numeric version has the major and minor of this string.
    NumberOf(&'static Key<str>),
    /// A version string is no newer than this one.
    NoNewerThan(&'static Key<str>),
    /// The version that a string states is in this list.
    ListedIn(&'static Key<[NamedVersion]>),

    /// A list has this name with this major and minor version.
    ListsVersion(&'static str, Version),
    /// A list has all of these image formats.
    OffersFormats(Vec<ImageFormat>),
    /// Every name in a list has the form of an intermediate language: `SPIR-V_1.2`.
    IlNames,
    /// Every entry has this name.
    AllNamed(&'static str),
    /// The entries with these feature macros, where present, have version 3.0.0.
    FeaturesOf3_0(&'static [&'static str]),
    /// No name is in a list twice.
    NoRepeats,
    /// A list has just the names that this property has.
    SameNamesAs(&'static Property),
    /// Every name or bit is also in this property.
    Within(&'static Property),
    /// A list has every name of this property.
    Covers(&'static Property),
    /// A list has as many entries as this property says.
    CountedBy(&'static Key<u64>),
    /// Each of these extensions that a platform lists is also listed by each of its devices.
    OnEveryDevice(&'static [&'static str]),
    /// A list is not empty on some device of the platform.
    SetOnSomeDevice,
}

/// Whether a value meets a constraint.
pub struct Evaluation {
    pub holds: bool,
    /// If it does not, what is wrong, to follow the property's name: `repeats cl_khr_fp64`. This is
    /// `None` where the value says enough.
    pub fault: Option<String>,
}

impl From<bool> for Evaluation {
    fn from(holds: bool) -> Evaluation {
        Evaluation { holds, fault: None }
    }
}

impl Constraint {
    /// `None` if an answer that it depends on is missing or cannot be read.
    pub fn evaluate(&self, property: &Property, subject: LintSubject) -> Option<Evaluation> {
        // Each of these is read only by the constraints that need it.
        let value = || subject.value(property);
        let number = || u64::within(value()?).copied();
        let stated_version = || Version::from_version_string(str::within(value()?)?);
        let entries = || <[NamedVersion]>::within(value()?);
        let names_in = |list: &Property| Some(member_names(list, subject.value(list)?));
        let compared_with = |other: &Property, holds| comparison(property, other, holds, subject);

        Some(match *self {
            Self::Predicate(ref predicate) => subject.test(property, predicate)?.into(),
            Self::EitherMask(masks) => {
                let results = masks.map(|mask| subject.test(property, &Predicate::Bits(mask)));
                Predicate::any(results)?.into()
            }

            Self::AtLeast(least) => (number()? >= least).into(),
            Self::PowerOfTwo => number()?.is_power_of_two().into(),
            Self::AtMost(other) => compared_with(other, number()? <= *subject.get(other)?)?,
            Self::AllocationFloor(floor) => {
                let memory = &key::CL_DEVICE_GLOBAL_MEM_SIZE;
                let least = (subject.get(memory)? / 4).min(ALLOCATION_CAP).max(floor);
                compared_with(memory, number()? >= least)?
            }
            Self::NoZeros => (!<[u64]>::within(value()?)?.contains(&0)).into(),
            Self::SingleType => {
                let bits = Flags::within(value()?)?.bits;
                (bits.is_power_of_two() && bits != CL_DEVICE_TYPE_DEFAULT).into()
            }
            Self::OneOf(allowed) => {
                let spelling = raw::value(property, value()?);
                allowed.contains(&spelling.as_str()).into()
            }

            Self::Banner(prefix) => {
                is_banner(str::within(value()?)?, prefix, subject.provenance.from_text).into()
            }
            Self::PublishedVersion => {
                let stated = stated_version()?.short();
                PUBLISHED_VERSIONS.contains(&stated.as_str()).into()
            }
            Self::NumberOf(other) => {
                let stated = Version::from_version_string(subject.get(other)?)?;
                compared_with(other, Version::within(value()?)?.short() == stated.short())?
            }
            Self::NoNewerThan(other) => {
                let limit = Version::from_version_string(subject.get(other)?)?;
                compared_with(other, stated_version()? <= limit)?
            }
            Self::ListedIn(list) if subject.may_have_lost_entries(list) => return None,
            Self::ListedIn(list) => {
                let stated = stated_version()?.short();
                let listed = subject.get(list)?;
                compared_with(list, listed.iter().any(|entry| entry.version.short() == stated))?
            }

            Self::ListsVersion(..) if subject.may_have_lost_entries(property) => return None,
            Self::ListsVersion(name, version) => {
                let mut named = entries()?.iter().filter(|entry| entry.name == name);
                named.any(|entry| entry.version.short() == version.short()).into()
            }
            Self::OffersFormats(ref wanted) => absent_formats(wanted, value()?)?.is_empty().into(),
            Self::IlNames => names_in(property)?.iter().all(|name| is_il_name(name)).into(),
            Self::AllNamed(name) => entries()?.iter().all(|entry| entry.name == name).into(),
            Self::FeaturesOf3_0(features) => offenders("has", &not_at_3_0(entries()?, features)),
            Self::NoRepeats => offenders("repeats", &repeats(&names_in(property)?)),
            Self::SameNamesAs(other) => {
                let is_whole = !subject.may_have_lost_entries(property);
                same_names(&names_in(property)?, &names_in(other)?, is_whole)
            }
            Self::Within(other) => {
                offenders("includes", &difference(&names_in(property)?, &names_in(other)?))
            }
            Self::Covers(other) => {
                offenders("lacks", &difference(&names_in(other)?, &names_in(property)?))
            }
            Self::CountedBy(other) => {
                let length = match <[u64]>::within(value()?) {
                    Some(numbers) => numbers.len(),
                    None => names_in(property)?.len(),
                };
                compared_with(other, length as u64 == *subject.get(other)?)?
            }
            Self::OnEveryDevice(extensions) => {
                let listed = str::within(value()?)?;
                offenders("includes", &lacking_on_a_device(listed, extensions, subject))
            }
            Self::SetOnSomeDevice if !names_in(property)?.is_empty() => true.into(),
            Self::SetOnSomeDevice => is_set_on_some_device(property, subject)?.into(),
        })
    }
}

/// The result of comparing two properties. A fault gives both values, since either may be wrong.
fn comparison(
    property: &Property,
    other: &Property,
    holds: bool,
    subject: LintSubject,
) -> Option<Evaluation> {
    if holds {
        return Some(true.into());
    }
    let own_value = literal(property, subject.value(property)?);
    let other_value = literal(other, subject.value(other)?);
    let fault = format!("is {own_value} and {} is {other_value}", other.name);
    Some(Evaluation { holds, fault: Some(fault) })
}

/// The evaluation for these offending names, which holds if there are none. A long list is cut
/// short, since the finding is one line.
fn offenders(verb: &str, names: &[String]) -> Evaluation {
    const SHOWN: usize = 5;
    let fault = match names.len() {
        0 => return true.into(),
        1..=SHOWN => format!("{verb} {}", names.join(", ")),
        count => format!("{verb} {} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    };
    Evaluation { holds: false, fault: Some(fault) }
}

/// A name that `own` lacks counts only if that list is known to be whole.
fn same_names(own: &[String], other: &[String], is_whole: bool) -> Evaluation {
    let mut faults = Vec::new();
    if is_whole {
        faults.extend(offenders("lacks", &difference(other, own)).fault);
    }
    faults.extend(offenders("adds", &difference(own, other)).fault);
    if faults.is_empty() {
        return true.into();
    }
    Evaluation { holds: false, fault: Some(faults.join(" and ")) }
}

/// The names of the members, without their versions. An intermediate language's version is part of
/// its name in the plain list, so there it stays.
fn member_names(property: &Property, value: &Value) -> Vec<String> {
    let keeps_version = *property == *key::CL_DEVICE_ILS_WITH_VERSION;
    let mut names = Vec::new();
    for member in property.members(value).unwrap_or_default() {
        names.push(match member.version {
            Some(version) if keeps_version => format!("{}_{}", member.name, version.short()),
            _ => member.name,
        });
    }
    names
}

/// The `names` that are not among the `others`, sorted and each once.
fn difference(names: &[String], others: &[String]) -> Vec<String> {
    let names: BTreeSet<_> = names.iter().collect();
    let others: BTreeSet<_> = others.iter().collect();
    names.difference(&others).map(|name| name.to_string()).collect()
}

/// The names that are there more than once, sorted.
fn repeats(names: &[String]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut repeated = BTreeSet::new();
    for name in names {
        if !seen.insert(name) {
            repeated.insert(name);
        }
    }
    repeated.into_iter().cloned().collect()
}

/// The entries for these features whose version is not 3.0.0, each with the version that it has.
fn not_at_3_0(entries: &[NamedVersion], features: &[&str]) -> Vec<String> {
    let mut wrong = Vec::new();
    for NamedVersion { name, version } in entries {
        let feature = name.strip_prefix("__opencl_c_").unwrap_or_default();
        if features.contains(&feature) && *version != Version::V3_0 {
            wrong.push(format!("{name} {version}"));
        }
    }
    wrong
}

/// The `wanted` formats that a list of formats does not have.
pub fn absent_formats(wanted: &[ImageFormat], list: &Value) -> Option<Vec<ImageFormat>> {
    let offered = <[ImageFormat]>::within(list)?;
    Some(wanted.iter().filter(|format| !offered.contains(format)).copied().collect())
}

/// Those of the `extensions` that the platform has `listed`, and that one of its devices is shown
/// to lack.
fn lacking_on_a_device(
    listed: &str,
    extensions: &[&'static str],
    subject: LintSubject,
) -> Vec<String> {
    let devices = subject.platform.online();
    let mut lacking = Vec::new();
    for &name in extensions {
        let is_listed = listed.split_ascii_whitespace().any(|word| word == name);
        let results = devices.iter().map(|device| When::Extension(name).test(&device.properties));
        if is_listed && Predicate::all(results) == Some(false) {
            lacking.push(name.to_string());
        }
    }
    lacking
}

/// `None` unless the report shows the property for every device of the platform.
fn is_set_on_some_device(property: &Property, subject: LintSubject) -> Option<bool> {
    if subject.platform.may_lack_devices {
        return None;
    }
    let mut is_set = false;
    for device in subject.platform.online() {
        is_set |= Predicate::Set.test(property, &device.properties)?;
    }
    Some(is_set)
}

fn is_banner(text: &str, prefix: &str, is_from_text_report: bool) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else { return false };
    match rest.split_once(' ') {
        Some((number, _)) => is_major_minor(number),
        // A text report may have lost the space that ends the string.
        None => is_from_text_report && is_major_minor(rest),
    }
}

fn is_il_name(text: &str) -> bool {
    let Some((name, number)) = text.rsplit_once('_') else { return false };
    !name.is_empty() && is_major_minor(number)
}

fn is_major_minor(text: &str) -> bool {
    let Some((major, minor)) = text.split_once('.') else { return false };
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_number(major) && is_number(minor)
}
