//! Decides whose the lines after an elision are, which only the counts of the whole run can show.

use super::sections::{DeviceSection, ShownDevice};

/// What the whole run shows of the platforms that its elisions may hide.
pub struct Hidden {
    /// How many platforms have no section, if the text counts them.
    pub platforms: Option<usize>,
    /// The run has its ending and one elision, so all that it lacks stood there.
    pub is_in_one_place: bool,
}

/// Joins each part after an elision to the section before, if it is shown to be more of that.
/// Returns whether every section that is left is known to be another platform's.
pub fn resolve(sections: &mut Vec<DeviceSection>, hidden: &Hidden) -> bool {
    let mut are_distinct = true;
    let mut parts = std::mem::take(sections).into_iter().peekable();
    while let Some(mut section) = parts.next() {
        let mut later = Vec::new();
        while let Some(part) = parts.next_if(|part| part.is_after_elision) {
            later.push(part);
        }
        let is_all_its = hidden.platforms == Some(0);
        let starts = later
            .iter_mut()
            .flat_map(|part| &part.list().shown)
            .filter(|shown| !shown.is_fragment)
            .count();
        // If no device has lost its start, each fragment is the rest of the one before it.
        let has_all_starts = is_all_its && section.list().room() == Some(starts);

        for mut part in later {
            let lacks_platform = hidden.platforms > Some(0);
            if lacks_platform && hidden.is_in_one_place {
                sections.push(std::mem::replace(&mut section, part));
                continue;
            }
            let devices = &mut part.list().shown;
            if devices.first().is_some_and(|first| first.is_fragment) {
                let lacks_device = is_all_its && hidden.is_in_one_place && section.has_count;
                let fragment = devices.remove(0);
                let has_room = lacks_platform || section.list().room() > Some(0);
                match section.list().shown.last_mut() {
                    Some(before) if is_another(before, &fragment) => {
                        // Without a count, only the same first line shows that the same query goes on.
                        if has_room || before.rows.first() == fragment.rows.first() {
                            devices.insert(0, fragment);
                        }
                    }
                    Some(before) if has_all_starts || is_all_its && before.number.is_some() => {
                        before.join(fragment)
                    }
                    // It may be more of the device before, or of another.
                    Some(_) if !lacks_device => {}
                    _ => devices.insert(0, fragment),
                }
            }
            if devices.is_empty() && !part.has_count {
                continue;
            }
            let (count, room) = (part.list().shown.len(), section.list().room());
            let is_beyond = room.is_some_and(|room| room < count) || part.has_count;
            if !is_all_its && (is_beyond || lacks_platform && section.has_heading()) {
                are_distinct &= room == Some(0);
                sections.push(std::mem::replace(&mut section, part));
                continue;
            }
            if part.has_count {
                (section.has_count, section.online.claimed) = (true, part.online.claimed.take());
            }
            section.online.has_next = part.online.has_next;
            section.list().shown.append(&mut part.online.shown);
            section.offline = section.offline.or(part.offline);
        }
        sections.push(section);
    }
    are_distinct
}

fn is_another(before: &ShownDevice, fragment: &ShownDevice) -> bool {
    before.rows.overlaps(&fragment.rows) || before.number != fragment.number
}
