//! A platform appears twice: in a block with its properties, and in a section with its devices.

use super::sections::DeviceSection;
use crate::model::catalog::{PlatformProperties, Properties, key};
use crate::model::value::Value;
use std::collections::{HashMap, HashSet};

type PlatformPair<'a> = (Option<PlatformProperties>, Option<DeviceSection<'a>>);

/// What the text shows of the order of its blocks and sections.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// It has the first of each, and the others in turn.
    FromFirst,
    /// It has lost its start.
    ToLast,
    /// It has every block, but an elision may hide sections.
    Gapped,
    /// Only names can tell.
    Broken,
}

/// Whether they are known to be of one platform, or of two.
fn are_same(block: &PlatformProperties, section: &DeviceSection) -> Option<bool> {
    let [one, other] = [block, &section.properties].map(|own| own.shown(&key::CL_PLATFORM_NAME));
    // Even what a cut has left of two names may differ.
    if let (Some(Value::Text(one)), Some(Value::Text(other))) = (one, other) {
        if !one.starts_with(other) && !other.starts_with(one) {
            return Some(false);
        }
    }
    let names = block.name.value().zip(section.properties.name.value());
    let suffixes =
        block.icd_suffix_khr.value().zip(Some(section.suffix).filter(|one| !one.is_empty()));
    names.or(suffixes).map(|(one, other)| one == other)
}

/// Blocks and sections come in the same order, but a cut text has only some of each.
pub fn pair(
    mut blocks: Vec<PlatformProperties>,
    mut sections: Vec<DeviceSection<'_>>,
    order: Order,
    claimed: Option<usize>,
) -> Vec<PlatformPair<'_>> {
    let is_in_step = match order {
        Order::FromFirst if sections.iter().all(DeviceSection::has_heading) => {
            sections.len() <= blocks.len()
        }
        Order::Broken => false,
        _ => sections.len() == blocks.len(),
    };
    let mut pairs = blocks.iter().zip(&sections);
    if is_in_step && pairs.all(|(block, section)| are_same(block, section) != Some(false)) {
        let mut sections = sections.into_iter();
        return blocks.into_iter().map(|block| (Some(block), sections.next())).collect();
    }
    let has_start = order != Order::ToLast;
    // Two platforms can share a name, so the pairing begins at the end that is there.
    if !has_start {
        blocks.reverse();
        sections.reverse();
    }
    let mut last_block = HashMap::new();
    for (index, block) in blocks.iter().enumerate() {
        for mark in [block.name.value(), block.icd_suffix_khr.value()].into_iter().flatten() {
            last_block.insert(mark.to_string(), index);
        }
    }
    let named: HashSet<_> =
        sections.iter().filter_map(|one| one.properties.name.value()).map(String::from).collect();
    let mut blocks = blocks.into_iter().enumerate().peekable();
    let mut pairs = Vec::new();
    for section in sections {
        let last = last_block.get(section.properties.name.value().unwrap_or(section.suffix));
        let is_earlier = |(index, block): &(usize, _)| {
            Some(index) < last && are_same(block, &section) != Some(true)
        };
        while let Some((_, block)) = blocks.next_if(is_earlier) {
            pairs.push((Some(block), None));
        }
        let is_only = blocks.len() == 1 && order != Order::Broken;
        let block = blocks.next_if(|(_, block)| {
            let is_free = block.name.value().is_none_or(|name| !named.contains(name));
            are_same(block, &section).unwrap_or(is_only && is_free)
        });
        pairs.push((block.map(|(_, block)| block), Some(section)));
    }
    pairs.extend(blocks.map(|(_, block)| (Some(block), None)));
    // A block that is left over may be of a section that is left over, unless both have names. It
    // may also repeat another block, unless the count or its name shows that it does not.
    let strays = || pairs.iter().filter(|pair| pair.0.is_none()).flat_map(|pair| &pair.1);
    let has_stray = strays().next().is_some();
    let may_be_strays = strays().any(|section| section.properties.name.value().is_none());
    let is_named = |block: &PlatformProperties| block.name.value().is_some();
    // One `grep` finds the name of every block, or of none.
    let has_other_query = !named.is_empty() && pairs.iter().flat_map(|pair| &pair.0).any(is_named);
    let is_another = |block: &PlatformProperties| match (block.name.value(), claimed) {
        (Some(name), None) => !named.contains(name),
        (None, None) => !has_stray && !has_other_query,
        (name, Some(_)) => !has_stray || name.is_some(),
    };
    pairs.retain(|(block, section)| {
        section.is_some() || !may_be_strays && block.as_ref().is_some_and(is_another)
    });
    if claimed.is_some_and(|claimed| pairs.len() > claimed) {
        pairs.retain(|(_, section)| section.is_some());
    }
    if !has_start {
        pairs.reverse();
    }
    pairs
}

pub fn platform_properties(
    block: Option<PlatformProperties>,
    section: &DeviceSection,
) -> PlatformProperties {
    let mut properties = block.unwrap_or_default();
    let (name, suffix) = (&key::CL_PLATFORM_NAME, &key::CL_PLATFORM_ICD_SUFFIX_KHR);
    if properties.answer(name).is_none() && section.properties.entry(name).is_some() {
        properties.set(name, section.properties.entry(name).cloned());
    }
    // A platform without a suffix has `P` and its index in its tags.
    let is_made_up =
        section.suffix.strip_prefix('P').is_some_and(|rest| rest.parse::<usize>().is_ok());
    if properties.entry(suffix).is_none() && !section.suffix.is_empty() && !is_made_up {
        properties.insert(suffix, Ok(Value::Text(section.suffix.into())));
    }
    properties
}
