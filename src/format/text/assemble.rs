//! Makes a report of what a run showed, and works out what it may lack.

use super::labels::Dialect;
use super::outline::DeviceList;
use super::pairing::{drop_repeated_names, pair, platform_properties};
use super::repair;
use super::run::TextRun;
use crate::model::catalog::{Properties, key};
use crate::model::report::{
    Device, DeviceId, MAX_PLACES, Platform, Problem, ProblemKind, Report, Scope,
};
use crate::model::value::Failure;

/// `None` if it has too many platforms and devices.
pub fn report(run: TextRun) -> Option<Report> {
    let TextRun { dialect, mut outline, mut provenance, has_elision, loss, .. } = run;
    let is_filtered = dialect == Dialect::Raw && outline.is_filtered();
    drop_repeated_names(&mut outline.sections);
    if !outline.has_count && !outline.has_ending && !is_filtered {
        // The rest of a block whose start is lost is the last platform's, and that may be lost too.
        outline.blocks.retain(|block| block.name.value().is_some() || outline.sections.is_empty());
    }
    // With `-d`, each platform has only its name, and nothing has a count.
    let is_selection = !outline.has_count
        && outline.blocks.is_empty()
        && outline
            .sections
            .iter()
            .all(|one| !one.has_count && one.properties.name.value().is_some());
    let has_all_blocks =
        outline.blocks.len() == outline.sections.len() && !outline.blocks.is_empty();
    let has_null_platform = has_all_blocks
        && outline.claimed.is_some_and(|claimed| claimed == outline.blocks.len() - 1)
        && outline
            .blocks
            .split_last()
            .is_some_and(|(last, others)| others.contains(last) || last.name.value().is_none());
    let is_list = dialect == Dialect::List;
    let expects_all = !is_list && !is_filtered;
    let mut is_cut = has_elision || expects_all && !is_selection && !outline.has_count;

    let mut report = Report { has_null_platform, ..Report::default() };
    let (mut room, mut has_holes) = (MAX_PLACES, false);
    for (block, section) in pair(outline.blocks, outline.sections, outline.has_count) {
        is_cut |= expects_all && !is_selection && (block.is_none() || section.is_none());
        let mut section = section.unwrap_or_default();
        while section.number > Some(report.platforms.len()) {
            (room, has_holes) = (room.checked_sub(1)?, true);
            report
                .platforms
                .push(Platform { may_lack_devices: true, ..Platform::new(Default::default()) });
        }
        let mut platform = Platform::new(platform_properties(block, &section));
        is_cut |= repair::compare_extensions(&mut platform.properties, has_elision);
        let shown = section.online.shown.len();
        platform.may_lack_devices = match &section.online.claimed {
            None => !is_list || has_elision || section.online.has_next,
            Some(claimed) => claimed.as_ref().is_ok_and(|&claimed| shown < claimed),
        };
        is_cut |= platform.may_lack_devices && (section.has_count || is_list);
        for shown in &mut section.online.shown {
            is_cut |= expects_all && !shown.is_whole;
            is_cut |= repair::compare_extensions(
                &mut shown.device.properties,
                has_elision || !shown.is_whole,
            );
        }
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
    report.may_lack_platforms = match outline.claimed {
        Some(claimed) => report.platforms.len() < claimed,
        None if is_list => has_elision || has_holes || report.may_lack_devices(),
        // Every section comes after the last block.
        None => outline.has_count || !has_all_blocks || has_elision || is_filtered,
    };
    provenance.is_cut_short |= is_cut || outline.has_count && report.may_lack_platforms;
    report.provenance = provenance;
    report.loader.properties = outline.loader;
    report.scope = scope(&report, dialect);
    if let Some(cause) = loss.filter(|_| report.problems.is_empty()) {
        report
            .problems
            .push(Problem::new(ProblemKind::Other, format!("answers are missing: {cause}")));
    }
    Some(report)
}

type Placed = (Result<Vec<Device>, Failure>, Vec<usize>);

/// The devices at their indices, with blanks for those left out, and the indices that are filled.
fn placed(list: DeviceList, dialect: Dialect, room: &mut usize) -> Option<Placed> {
    if let (Some(Err(failure)), true) = (list.claimed, list.shown.is_empty()) {
        return Some((Err(failure), Vec::new()));
    }
    let (mut devices, mut numbers) = (Vec::with_capacity(list.shown.len()), Vec::new());
    for mut shown in list.shown {
        let number = shown.number.unwrap_or(0).max(devices.len());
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
