//! Compares what was read from a text with the report that it was printed from.

use crate::model::catalog::{Entry, Gap, Layout, Properties, Property, key};
use crate::model::report::{FurtherRuns, Report};
use crate::model::value::{Value, ValueKind};

fn is_true_of(property: &Property, read: &Entry, real: Option<&Entry>) -> bool {
    let Some(real) = real else { return false };
    // A text keeps the words of a string, but not always the number of spaces between them.
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (Ok(part), Ok(whole)) = (&read.answer, &real.answer) else {
        return words(&format!("{:?}", read.answer)) == words(&format!("{:?}", real.answer));
    };
    match (part, whole, read.gap) {
        (Value::Text(part), Value::Text(whole), None) => words(part) == words(whole),
        (_, _, None) => part == whole,
        (Value::Flags(part), Value::Flags(whole), Some(Gap::Bits(unknown))) => {
            part.bits == whole.bits & !unknown
        }
        (Value::Text(part), Value::Text(whole), _) if property.kind == ValueKind::Text => {
            words(whole).starts_with(&words(part))
        }
        _ => property
            .members(part)
            .zip(property.members(whole))
            .is_some_and(|(part, whole)| part.iter().all(|member| whole.contains(member))),
    }
}

/// Each property that was misread. One that `real` does not show all of counts only if it is whole.
fn misread(read: &dyn Properties, real: &dyn Properties) -> Vec<String> {
    let mut errors = Vec::new();
    for (row, _) in read.iter() {
        // AMD's label for the queue properties gives either key, by the version of the device.
        let twin = || real.entry(crate::model::catalog::twin(row)?);
        let (entry, truth) = (read.entry(row).unwrap(), real.entry(row).or_else(twin));
        // A LUID is only corrected where the text has the line that calls it invalid.
        if !is_true_of(row, entry, truth) && *row != *key::CL_DEVICE_LUID_KHR {
            errors.push(format!("{}: {entry:?}\n  for {truth:?}", row.name));
        }
    }
    errors
}

/// Each of `read` must be true of another of `real`. Otherwise it gives the nearest miss.
fn check_each(
    read: &[Vec<&dyn Properties>],
    real: Vec<Vec<&dyn Properties>>,
) -> Result<(), String> {
    let Some((one, others)) = read.split_first() else { return Ok(()) };
    let mut nearest = (usize::MAX, format!("a {:?} too many", one[0].owner()));
    for index in 0..real.len() {
        let parts = one.iter().zip(&real[index]);
        let mut errors: Vec<_> = parts.flat_map(|(read, real)| misread(*read, *real)).collect();
        let count = errors.len();
        if count == 0 {
            // A part of one device may fit another too, so every choice is tried.
            let rest = [&real[..index], &real[index + 1..]].concat();
            let Err(error) = check_each(others, rest) else { return Ok(()) };
            errors.push(error);
        }
        nearest = nearest.min((count, errors.swap_remove(0)));
    }
    Err(nearest.1)
}

pub fn check_nothing_false(read: &Report, real: &Report) -> Result<(), String> {
    fn parts(report: &Report) -> [Vec<Vec<&dyn Properties>>; 3] {
        [
            report.platforms().map(|one| vec![one.properties() as _]).collect(),
            report
                .devices()
                .map(|one| vec![one.properties() as _, one.platform().properties() as _])
                .collect(),
            report.loader().map(|one| vec![one as _]).into_iter().collect(),
        ]
    }
    for (read, real) in parts(read).iter().zip(parts(real)) {
        check_each(read, real)?;
    }
    let counts = |report: &Report| (report.platforms().count(), report.devices().count());
    if !read.may_lack_devices() && counts(read) != counts(real) {
        return Err(format!("{:?} platforms and devices for {:?}", counts(read), counts(real)));
    }
    Ok(())
}

/// The lines of the original that look the same may mean something else.
fn is_ambiguous(property: &Property, real: &dyn Properties) -> bool {
    let is_yuv_width = *property == *key::CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL;
    let standard = real.get(&key::CL_DEVICE_PCI_BUS_INFO_KHR).map(|at| (at.device, at.function));
    let is_standard = real.nvidia_topology().map(|at| (at.device, at.function)) == standard;
    // A precision that the device lacks is `(n/a)`, even if the driver refused the query.
    let is_absent = property.name.ends_with("_FP_CONFIG") && !property.when.holds(real);
    is_absent && real.value(property).is_none()
        || is_yuv_width && real.value(property) == real.value(&key::CL_DEVICE_IMAGE2D_MAX_WIDTH)
        || *property == *key::CL_DEVICE_PCI_SLOT_ID_NV && (standard.is_none() || is_standard)
}

pub fn check_nothing_lost(read: &Report, real: &Report) -> Result<(), String> {
    let provenance = &read.provenance;
    if provenance.is_cut_short
        || provenance.further_runs != FurtherRuns::None
        || !provenance.unread_lines.is_empty()
        || read.may_lack_devices()
    {
        return Err(format!("{provenance:?}"));
    }
    let all = |report| Report::platforms(report).flat_map(|one| one.all_properties());
    for (read, real) in all(read).zip(all(real)) {
        for (property, answer) in real.iter().filter(|(property, _)| !is_ambiguous(property, real))
        {
            let is_kept = match (property.layout, answer, read.gap(property)) {
                // A checklist does not show that its other bits are clear.
                (Layout::Checklist(_), Ok(whole), Some(_)) => read.shown(property) == Some(whole),
                _ => read.answer(property) == Some(answer),
            };
            if !is_kept {
                return Err(format!(
                    "{}: {:?}\nfor {answer:?}",
                    property.name,
                    read.entry(property)
                ));
            }
        }
    }
    Ok(())
}
