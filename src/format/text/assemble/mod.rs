//! Makes a report of a run's statements, and works out what it may lack.
//!
//! `outline` gathers the statements into records, one for each platform and device, and `store`
//! reads their values. `elisions` and `pairing` then settle which device is whose.

mod elisions;
mod lists;
mod outline;
mod pairing;
mod record;
mod repair;
mod sections;
mod store;

use super::parse::Statements;
use super::syntax::labels::Dialect;
use crate::format::json::Wanted;
use crate::model::catalog::{PlatformProperties, Properties, key};
use crate::model::report::{
    Device, DeviceId, MAX_PLACES, Platform, Problem, ProblemKind, Report, Scope,
};
use crate::model::value::Failure;
use crate::model::{Error, ErrorKind, Result};
use outline::{Block, Outline};
use sections::DeviceList;

/// The report of the first run, and the number of the line at which the statements go on with
/// another, if they do.
pub fn report<'a>(
    statements: &mut Statements<'a>,
    wanted: Wanted,
) -> Result<(Report, Option<usize>)> {
    let too_large = || {
        let message =
            format!("more than {MAX_PLACES} platforms and devices, the limit for a report");
        Error::new(ErrorKind::TooLarge, message)
    };
    let (outline, next_run) = Outline::read(statements, wanted).ok_or_else(too_large)?;
    for &line in &outline.unread {
        statements.note_unread(line);
    }
    let mut provenance = std::mem::take(&mut statements.provenance);
    provenance.unread_lines.retain(|&(number, _)| next_run.is_none_or(|next| number < next));
    provenance.unread_lines.sort_unstable();
    provenance.is_cut_short |= outline.has_cut_value;

    let report = Report { provenance, ..Report::default() };
    let report = fill(report, outline, statements);
    Ok((report.ok_or_else(too_large)?, next_run))
}

/// `None` if it has too many platforms and devices.
fn fill(mut report: Report, mut outline: Outline, statements: &Statements) -> Option<Report> {
    let (claimed, has_count, is_filtered) =
        (outline.claimed(), outline.count.is_some(), outline.is_filtered());
    let (dialect, has_elision) = (statements.dialect(), statements.elisions > 0);
    let is_list = dialect == Dialect::List;
    outline.drop_stray_blocks();
    let mut blocks = join_blocks(outline.blocks, claimed);
    let mut sections = outline.sections.all;
    let hidden = elisions::Hidden {
        platforms: claimed.map(|claimed| claimed.saturating_sub(outline.sections.distinct)),
        is_in_one_place: statements.elisions == 1 && outline.has_ending,
        is_by_grep: statements.seams.has_separator,
    };
    let are_distinct = elisions::resolve(&mut sections, &hidden);
    // The rest of a block whose start is lost is the last platform's, and that may be lost too.
    let may_lack_last = !outline.has_ending && !is_filtered && !sections.is_empty();
    // A `grep` may find a value in any one of the blocks.
    let mut devices = sections.iter().flat_map(|section| &section.online.shown);
    let lacks_block = blocks.len() < sections.len().max(claimed.unwrap_or(0));
    let may_be_any = lacks_block && !has_elision && devices.any(|shown| !shown.record.is_whole());
    if !has_count && may_lack_last || may_be_any {
        blocks.retain(|block| block.entry(&key::CL_PLATFORM_NAME).is_some());
    }
    // With `-d`, each platform has only its name, and nothing has a count.
    let is_selection = !has_count
        && blocks.is_empty()
        && sections.iter().all(|one| !one.has_count && one.properties.name.value().is_some());
    let has_all_blocks = blocks.len() == sections.len() && !blocks.is_empty();
    report.has_null_platform = has_all_blocks
        && claimed == Some(blocks.len() - 1)
        && blocks
            .split_last()
            .is_some_and(|(last, others)| others.contains(last) || last.name.value().is_none());
    let expects_all = !is_list && !is_filtered;
    let mut is_cut = has_elision || expects_all && !is_selection && !has_count;

    let lacks_blocks = has_elision && claimed.is_none_or(|claimed| blocks.len() < claimed);
    let is_over_count = claimed.is_some_and(|claimed| blocks.len() > claimed);
    let order = if !are_distinct || lacks_blocks || is_over_count && !has_all_blocks {
        pairing::Order::Broken
    } else if !has_count {
        pairing::Order::ToLast
    } else if has_elision {
        pairing::Order::Gapped
    } else {
        pairing::Order::FromFirst
    };
    let pairs = pairing::pair(blocks, sections, order, claimed);
    let (mut room, mut has_holes) = (MAX_PLACES, false);
    for (block, section) in pairs {
        is_cut |= expects_all && !is_selection && (block.is_none() || section.is_none());
        let mut section = section.unwrap_or_default();
        while section.number > Some(report.platforms.len()) {
            (room, has_holes) = (room.checked_sub(1)?, true);
            let blank = Platform::new(Default::default());
            report.platforms.push(Platform { may_lack_devices: true, ..blank });
        }
        let mut platform = Platform::new(pairing::platform_properties(block, &section));
        let shown = section.online.shown.len();
        let last = section.list().shown.last().and_then(|last| last.record.place());
        platform.may_lack_devices = match section.online.room() {
            Some(room) => room > 0,
            None => !is_list || has_elision || last.is_some_and(|place| place.has_next),
        };
        is_cut |= platform.may_lack_devices && (section.has_count || is_list);
        is_cut |= expects_all && section.online.shown.iter().any(|shown| !shown.record.is_whole());

        let index = report.platforms.len();
        let (devices, numbers) = placed(section.online, dialect, &mut room)?;
        if devices.as_ref().is_ok_and(|devices| devices.len() > shown) {
            (has_holes, platform.may_lack_devices) = (true, true);
        }
        report
            .saved_devices
            .extend(numbers.into_iter().map(|device| DeviceId { platform: index, device }));
        if let Err(failure) = &devices {
            let message = format!("{} could not list its devices: {failure}", platform.name());
            report.problems.push(Problem::new(ProblemKind::ListFailed, message));
        }
        platform.devices = devices;
        if let Some(offline) = section.offline {
            platform.offline = Some(placed(offline, dialect, &mut room)?.0);
        }
        room = room.checked_sub(1)?;
        report.platforms.push(platform);
    }
    if !has_holes {
        report.saved_devices.clear();
    }
    report.may_lack_platforms = match claimed {
        Some(claimed) => report.platforms.len() < claimed,
        None if is_list => has_elision || has_holes || report.may_lack_devices(),
        // Every section comes after the last block.
        None => has_count || !has_all_blocks || has_elision || is_filtered,
    };
    is_cut |= has_count && report.may_lack_platforms;

    let is_damaged = is_cut || has_count && report.may_lack_devices();
    for platform in &mut report.platforms {
        is_cut |= lists::settle(&mut platform.properties, is_damaged);
        for device in platform.devices.iter_mut().flatten() {
            is_cut |= lists::settle(&mut device.properties, is_damaged);
        }
    }
    report.provenance.is_cut_short |= is_cut;
    report.loader.properties = outline.loader;
    report.scope = scope(&report, dialect);
    if let (Some(cause), []) = (outline.loss, &report.problems[..]) {
        let message = format!("answers are missing: {cause}");
        report.problems.push(Problem::new(ProblemKind::Other, message));
    }
    Some(report)
}

/// The lines after an elision are more of the block before only if no block has lost its start.
fn join_blocks(blocks: Vec<Block>, claimed: Option<usize>) -> Vec<PlatformProperties> {
    let starts = blocks.iter().filter(|block| !block.is_fragment).count();
    let mut joined: Vec<Block> = Vec::new();
    for block in blocks {
        match joined.last_mut() {
            Some(before) if block.is_fragment && !before.rows.overlaps(&block.rows) => {
                if claimed == Some(starts) {
                    sections::join(&mut before.properties, &block.properties);
                    before.rows.add_all(&block.rows);
                }
            }
            _ => joined.push(block),
        }
    }
    joined.into_iter().map(|block| block.properties).collect()
}

type Placed = (Result<Vec<Device>, Failure>, Vec<usize>);

/// The devices at their indices, with blanks for those left out, and the indices that are filled.
fn placed(list: DeviceList, dialect: Dialect, room: &mut usize) -> Option<Placed> {
    if let (Some(Err(failure)), true) = (list.claimed, list.shown.is_empty()) {
        return Some((Err(failure), Vec::new()));
    }
    let (mut devices, mut numbers) = (Vec::with_capacity(list.shown.len()), Vec::new());
    for mut shown in list.shown {
        let number = shown.number().unwrap_or(0).max(devices.len());
        *room = room.checked_sub(number - devices.len())?.checked_sub(1)?;
        devices.resize_with(number, || Device::new(Default::default()));
        repair::device(&mut shown.device.properties, dialect);
        devices.push(*shown.device);
        numbers.push(number);
    }
    Some((Ok(devices), numbers))
}

/// Only `-a` and `-A` show the queue properties under both their names.
fn scope(report: &Report, dialect: Dialect) -> Scope {
    let of_device = |properties: &dyn Properties| {
        let names = [&key::CL_DEVICE_QUEUE_PROPERTIES, &key::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES];
        if dialect == Dialect::Amd || names.iter().any(|name| properties.entry(name).is_none()) {
            return Scope::Promised;
        }
        let mut refused = properties.iter().filter(|(_, answer)| answer.is_err());
        match refused.any(|(property, _)| !property.is_expected(properties)) {
            true => Scope::Everything,
            false => Scope::Answered,
        }
    };
    report.devices().map(|device| of_device(device.properties())).max().unwrap_or_default()
}
