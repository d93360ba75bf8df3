//! Any report, printed and read back, keeps what the text carries and gains nothing false.

mod damage;
mod random;

use crate::format::{Format, raw};
use crate::model::ErrorKind;
use crate::model::catalog::{Entry, Gap, Layout, Properties, Property, key};
use crate::model::report::Report;
use crate::model::value::{Value, ValueKind};
use fastrand::Rng;

/// `CLINFO_TEST_SEEDS=500` makes a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CLINFO_TEST_SEEDS").map_or(2, |count| count.parse().unwrap())
}

fn printed(report: &Report, format: Format) -> String {
    let mut bytes = Vec::new();
    report.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn is_true_of(property: &Property, read: &Entry, real: Option<&Entry>) -> bool {
    let Some(real) = real else { return false };
    let (Ok(part), Ok(whole), Some(gap)) = (&read.answer, &real.answer, read.gap) else {
        return read.answer == real.answer;
    };
    match (part, whole, gap) {
        (Value::Flags(part), Value::Flags(whole), Gap::Bits(unknown)) => {
            part.bits == whole.bits & !unknown
        }
        (Value::Text(part), Value::Text(whole), _) if property.kind == ValueKind::Text => {
            whole.starts_with(part)
        }
        _ => property
            .members(part)
            .zip(property.members(whole))
            .is_some_and(|(part, whole)| part.iter().all(|member| whole.contains(member))),
    }
}

/// The first property that was misread.
fn misread(read: &dyn Properties, real: &dyn Properties) -> Option<String> {
    let is_false = |row: &&Property| !is_true_of(row, read.entry(row).unwrap(), real.entry(row));
    let row = read.iter().map(|(row, _)| row).find(is_false)?;
    Some(format!("{}: {:?}\nfor {:?}", row.name, read.entry(row), real.entry(row)))
}

/// What was read is true of the platform or device of its name, or without a name, of some.
fn check_one_of<'a>(
    read: &dyn Properties,
    real: impl Iterator<Item = &'a dyn Properties>,
) -> Result<(), String> {
    let name = read.owner().properties().next().unwrap();
    let named = real.filter(|real| {
        read.answer(name).is_none_or(|_| raw::of(read, name) == raw::of(*real, name))
    });
    let errors: Option<Vec<_>> = named.map(|real| misread(read, real)).collect();
    errors.map_or(Ok(()), |errors| Err(format!("{:?}: {errors:#?}", raw::of(read, name))))
}

fn check_nothing_false(read: &Report, real: &Report) -> Result<(), String> {
    for platform in read.platforms() {
        check_one_of(platform.properties(), real.platforms().map(|one| one.properties() as _))?;
    }
    for device in read.devices() {
        let name = device.platform().properties().name.value();
        let beside =
            real.devices().filter(|one| name.is_none_or(|name| one.platform().name() == name));
        check_one_of(device.properties(), beside.map(|one| one.properties() as _))?;
    }
    read.loader().map_or(Ok(()), |loader| {
        check_one_of(loader, real.loader().map(|one| one as _).into_iter())
    })?;
    let counts = |report: &Report| (report.platforms().count(), report.devices().count());
    let (found, all) = (counts(read), counts(real));
    let fits = found == all || read.may_lack_devices() && found.0 <= all.0 && found.1 <= all.1;
    if fits { Ok(()) } else { Err(format!("{found:?} platforms and devices for {all:?}")) }
}

/// The lines of the original that look the same may mean something else.
fn is_ambiguous(property: &Property, real: &dyn Properties) -> bool {
    let is_yuv_width = *property == *key::CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL;
    let standard = real.get(&key::CL_DEVICE_PCI_BUS_INFO_KHR).map(|at| (at.device, at.function));
    let is_standard = real.nvidia_topology().map(|at| (at.device, at.function)) == standard;
    is_yuv_width && real.value(property) == real.value(&key::CL_DEVICE_IMAGE2D_MAX_WIDTH)
        || *property == *key::CL_DEVICE_PCI_SLOT_ID_NV && (standard.is_none() || is_standard)
}

fn check_nothing_lost(read: &Report, real: &Report) -> Result<(), String> {
    let provenance = &read.provenance;
    if provenance.is_cut_short
        || provenance.further_runs != crate::model::report::FurtherRuns::None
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

fn try_each(
    damages: &[(&str, damage::Damage)],
    repeats: usize,
    check: impl Fn(&Report, &Report) -> Result<(), String>,
) {
    let mut failures = std::collections::BTreeMap::new();
    for seed in seeds() {
        let real = random::report(seed);
        let random = &mut Rng::with_seed(seed);
        for format in [Format::Human, Format::Raw] {
            let text = printed(&real, format);
            for (name, damage) in damages.iter().cycle().take(damages.len() * repeats) {
                let damaged = damage(&text, random);
                let result = match damaged.parse::<Report>() {
                    Ok(read) => check_nothing_false(&read, &real).and(check(&read, &real)),
                    Err(error)
                        if repeats > 1
                            && [ErrorKind::NotAReport, ErrorKind::Empty]
                                .contains(&error.kind()) =>
                    {
                        Ok(())
                    }
                    Err(error) => Err(error.to_string()),
                };
                if let Err(error) = result {
                    failures
                        .entry(format!("{format:?}, {name}"))
                        .or_insert(format!("seed {seed}: {error}"));
                }
            }
        }
    }
    let failures: Vec<_> =
        failures.iter().map(|(case, error)| format!("{case}, {error}")).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_report_reads_back_however_it_was_pasted() {
    try_each(damage::HARMLESS, 1, check_nothing_lost);
}

#[test]
fn a_damaged_report_gives_no_wrong_value() {
    try_each(damage::LOSSY, 2, |_, _| Ok(()));
}

#[test]
fn what_a_damaged_report_is_printed_as_gives_no_wrong_value() {
    try_each(damage::LOSSY, 2, |read, real| {
        [Format::Human, Format::Raw, Format::Json].into_iter().try_for_each(|format| {
            let again = match printed(read, format).parse::<Report>() {
                // A few lines may be too little to tell a report by.
                Err(error) if error.kind() == ErrorKind::NotAReport && format != Format::Json => {
                    return Ok(());
                }
                again => again.map_err(|error| error.to_string())?,
            };
            check_nothing_false(&again, real).map_err(|error| format!("as {format:?}: {error}"))
        })
    });
}

#[test]
fn reading_one_property_gives_what_reading_all_does() {
    let text = printed(&random::report(0), Format::Human);
    let all: Report = text.parse().unwrap();
    let device = all.devices().next().unwrap().properties();
    for (property, _) in device.iter().step_by(3) {
        let plan = crate::model::plan::Plan::of([property]);
        let one = super::read(&text, &|row| plan.wants(row)).unwrap();
        let read = one.devices().next().unwrap().properties().entry(property);
        assert_eq!(read, device.entry(property), "{}", property.name);
    }
}
