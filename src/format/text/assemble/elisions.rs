//! Decides whose the lines after an elision are, which only the counts of the whole run can show.

use super::sections::{DeviceSection, ShownDevice};

/// What the whole run shows of the platforms that its elisions may hide.
pub struct Hidden {
    /// How many platforms have no section, if the text counts them.
    pub platforms: Option<usize>,
    /// The run has its ending and one elision, so all that it lacks stood there.
    pub is_in_one_place: bool,
    /// `grep` finds lines of every device, so its elisions hide none whole.
    pub is_by_grep: bool,
}

/// Joins each part after an elision to the section before, if it is shown to be more of that.
/// Returns whether every section that is left is known to be another platform's.
pub fn resolve(sections: &mut Vec<DeviceSection>, hidden: &Hidden) -> bool {
    let mut are_distinct = true;
    let (is_all_its, lacks_platform) = (hidden.platforms == Some(0), hidden.platforms > Some(0));
    let mut parts = std::mem::take(sections).into_iter().peekable();
    while let Some(mut section) = parts.next() {
        let (mut later, mut starts) = (Vec::new(), 0);
        while let Some(mut part) = parts.next_if(|part| part.is_after_elision) {
            starts += part.list().shown.iter().filter(|shown| !shown.record.is_fragment()).count();
            later.push(part);
        }
        // If no device has lost its start, each fragment is the rest of the one before it.
        let has_all_starts = is_all_its && section.list().room() == Some(starts);

        for mut part in later {
            let is_elsewhere = lacks_platform && hidden.is_in_one_place;
            if !is_elsewhere {
                place_fragment(&mut section, &mut part.list().shown, hidden, has_all_starts);
                if part.list().shown.is_empty() && !part.has_count {
                    continue;
                }
            }
            let (devices, room) = (&part.online.shown, section.list().room());
            let is_beyond = room.is_some_and(|room| room < devices.len());
            let is_again = !part.has_count && devices.iter().any(|shown| shown.is_like_earlier);
            if is_beyond && (is_all_its || is_again) {
                // They fit no count, so they and all that follows are another run's.
                sections.push(section);
                return are_distinct;
            }
            let may_be_elsewhere =
                is_beyond || part.has_count || lacks_platform && section.has_heading();
            if is_elsewhere || may_be_elsewhere && !is_all_its {
                are_distinct &= is_elsewhere || room == Some(0);
                sections.push(std::mem::replace(&mut section, part));
                continue;
            }
            if part.has_count {
                (section.has_count, section.online.claimed) = (true, part.online.claimed.take());
            }
            section.list().shown.append(&mut part.online.shown);
            section.offline = section.offline.or(part.offline);
        }
        sections.push(section);
    }
    are_distinct
}

/// Where the devices after an elision begin with the rest of one, leaves that among them if it is
/// shown to be another's, and joins it to the section's last if it is shown to be that one's.
fn place_fragment(
    section: &mut DeviceSection,
    devices: &mut Vec<ShownDevice>,
    hidden: &Hidden,
    has_all_starts: bool,
) {
    let Some(fragment) = devices.first().filter(|first| first.record.is_fragment()) else { return };
    let is_all_its = hidden.platforms == Some(0);
    let lacks_device = is_all_its && hidden.is_in_one_place && section.has_count;
    // If nothing counts the platforms, it may be of another than the one that is named above it.
    let is_named = section.is_named() && fragment.number().is_none();
    let may_be_its = is_all_its || hidden.is_by_grep || !is_named;
    let has_room = hidden.platforms > Some(0) || may_be_its && section.list().room() > Some(0);
    let Some(before) = section.list().shown.last_mut() else { return };
    let (rows, rows_before) = (&fragment.record.rows, &before.record.rows);
    if rows.overlaps(rows_before) || before.number() != fragment.number() {
        // Without a count, only the same first line shows that the same query goes on.
        if !has_room && rows.first() != rows_before.first() {
            devices.remove(0);
        }
    } else if has_all_starts || is_all_its && before.number().is_some() {
        before.join(devices.remove(0));
    } else if !lacks_device {
        devices.remove(0);
    }
}
