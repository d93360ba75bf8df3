//! A platform appears twice: in a block with its properties, and in a section with its devices.

use super::outline::DeviceSection;
use crate::model::catalog::{PlatformProperties, Properties, key};
use crate::model::value::Value;
use std::collections::{HashMap, HashSet};

type PlatformPair<'a> = (Option<PlatformProperties>, Option<DeviceSection<'a>>);

/// `clinfo | grep Name` has the names of the NULL platform's section too, without its heading.
pub fn drop_repeated_names(sections: &mut Vec<DeviceSection>) {
    let (mut platforms, mut devices) = (HashSet::new(), HashSet::new());
    sections.retain_mut(|section| {
        let claimed = section.online.claimed.clone().and_then(Result::ok).unwrap_or(0);
        let mut index = 0;
        section.online.shown.retain(|shown| {
            index += 1;
            devices.insert(shown.device.name().to_string())
                || index <= claimed
                || !shown.has_only_name
                || shown.number.is_some()
        });
        platforms.insert(section.properties.name.value().map(String::from))
            || section.has_count
            || section.number.is_some()
            || !section.online.shown.is_empty()
    });
}

/// Whether they are known to be of one platform, or of two.
fn are_same(block: &PlatformProperties, section: &DeviceSection) -> Option<bool> {
    let names = block.name.value().zip(section.properties.name.value());
    let suffixes =
        block.icd_suffix_khr.value().zip(Some(section.suffix).filter(|one| !one.is_empty()));
    names.or(suffixes).map(|(one, other)| one == other)
}

/// Blocks and sections come in the same order, but a cut text has only some of each.
pub fn pair(
    mut blocks: Vec<PlatformProperties>,
    mut sections: Vec<DeviceSection<'_>>,
    has_start: bool,
) -> Vec<PlatformPair<'_>> {
    if blocks.len() == sections.len()
        && blocks
            .iter()
            .zip(&sections)
            .all(|(block, section)| are_same(block, section) != Some(false))
    {
        return blocks.into_iter().map(Some).zip(sections.into_iter().map(Some)).collect();
    }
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
        let is_only = blocks.len() == 1;
        let block = blocks.next_if(|(_, block)| {
            let is_free = block.name.value().is_none_or(|name| !named.contains(name));
            are_same(block, &section).unwrap_or(is_only && is_free)
        });
        pairs.push((block.map(|(_, block)| block), Some(section)));
    }
    // Devices of no known platform may be those of any that is left, which would then count twice.
    let has_stray = pairs.iter().any(
        |pair| matches!(pair, (None, Some(section)) if section.properties.name.value().is_none()),
    );
    pairs.extend(blocks.filter(|_| !has_stray).map(|(_, block)| (Some(block), None)));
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
