//! Any report, damaged and read back, gains nothing false and keeps most of what is left.

mod damage;
mod limits;
mod random;
mod truth;

use super::normalise::{self, Lines};
use crate::format::Format;
use crate::model::ErrorKind;
use crate::model::catalog::Properties;
use crate::model::report::Report;
use fastrand::Rng;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// A text, and the report that it shows.
struct Sample {
    name: String,
    text: String,
    report: Report,
}

/// `CLINFO_TEST_SEEDS=500` makes a longer search, and `7..8` tries one seed.
fn seeds() -> std::ops::Range<u64> {
    let seeds = std::env::var("CLINFO_TEST_SEEDS").unwrap_or("2".into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

fn printed(report: &Report, format: Format) -> String {
    let mut bytes = Vec::new();
    report.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn random_samples(seed: u64) -> [Sample; 2] {
    let report = random::report(seed);
    [Format::Human, Format::Raw].map(|format| Sample {
        name: format!("random {format:?}"),
        text: printed(&report, format),
        report: report.clone(),
    })
}

/// `CLINFO_TEST_TEXTS` names a directory of other texts to take instead.
fn real_samples() -> Vec<Sample> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let own = [
        "reports/h200-and-pocl.human.txt",
        "reports/h200-and-pocl.raw.txt",
        "reference/plain-1.2.human.txt",
    ];
    let mut paths: Vec<PathBuf> = match std::env::var_os("CLINFO_TEST_TEXTS") {
        Some(directory) => {
            Path::new(&directory).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
        }
        None => own.iter().map(|name| data.join(name)).collect(),
    };
    paths.sort();
    let sample = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        Sample { name, report: text.parse().unwrap(), text }
    };
    paths.iter().map(sample).collect()
}

/// How many of the sample's lines with a property are still there, if perhaps wrapped or quoted.
fn rows_left(sample: &Sample, damaged: &str) -> usize {
    let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '>', "");
    let (left, mut counts) = (letters(damaged), HashMap::new());
    let start = normalise::find_start(Lines::of(&sample.text)).unwrap();
    for line in start.lines {
        let property = start.dialect.split(line.text).and_then(|found| found.label.property());
        // A platform's name has two lines, and names come again after the last device.
        if property.is_some_and(|property| !property.name.ends_with("_NAME")) {
            *counts.entry(letters(line.text)).or_insert(0) += 1;
        }
    }
    counts.iter().map(|(line, &count)| left.matches(line).count().min(count)).sum()
}

fn rows_known(report: &Report) -> usize {
    let all = report.platforms().flat_map(|platform| platform.all_properties());
    let rows = all.chain(report.loader().map(|loader| loader as _)).flat_map(|one| one.iter());
    rows.filter(|(row, _)| !row.label.is_empty() && !row.name.ends_with("_NAME")).count()
}

/// `None` if the text is too little to tell a report by.
fn read_damaged(text: &str) -> Option<Report> {
    match text.parse::<Report>() {
        Err(error) if [ErrorKind::NotAReport, ErrorKind::Empty].contains(&error.kind()) => None,
        result => Some(result.unwrap()),
    }
}

#[test]
fn a_report_reads_back_however_it_was_pasted() {
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        for sample in random_samples(seed) {
            for (name, damage) in damage::HARMLESS {
                let read = damage(&sample.text, random).parse().unwrap();
                let result = truth::check_nothing_false(&read, &sample.report)
                    .and(truth::check_nothing_lost(&read, &sample.report));
                assert_eq!(result, Ok(()), "{}, {name}, seed {seed}", sample.name);
            }
        }
    }
}

#[test]
#[expect(clippy::print_stdout, reason = "a longer search is run for its figures")]
fn a_damaged_report_gives_no_false_fact_and_keeps_most_of_the_rest() {
    let real = real_samples();
    let (mut failures, mut copies, mut excused) = (Vec::new(), 0, 0);
    let mut tallies: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for seed in seeds() {
        let made_up = random_samples(seed);
        for (name, damage) in damage::LOSSY {
            // Each kind has its own numbers, so that a new one leaves the others' copies as they are.
            let random = &mut Rng::with_seed(seed);
            for sample in real.iter().chain(&made_up) {
                let damaged = damage(&sample.text, random);
                let read = read_damaged(&damaged);
                let (known, left) = tallies.entry(name).or_default();
                let rows = rows_left(sample, &damaged);
                *known += read.as_ref().map_or(0, rows_known).min(rows);
                *left += rows;
                copies += 1;
                match read.map(|read| truth::check_nothing_false(&read, &sample.report)) {
                    Some(Err(_)) if limits::leaves_no_sign(&sample.text, &damaged) => excused += 1,
                    Some(Err(error)) => {
                        let file = format!("clinfo {name}, {}, seed {seed}", sample.name);
                        let path = std::env::temp_dir().join(file);
                        std::fs::write(&path, damaged).unwrap();
                        failures.push(format!("{}: {error}", path.display()))
                    }
                    _ => {}
                }
            }
        }
    }
    println!(
        "{copies} copies, {} with a false fact, {excused} more whose damage leaves no sign",
        failures.len()
    );
    for (name, (known, left)) in &tallies {
        println!("{name}: {known} of {left} rows are known");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    for (name, (known, left)) in tallies {
        // The lines of a second query or run are left, but nothing shows whose they are.
        let least = match *name {
            "two greps" => left / 8,
            "grep" | "overlap" => left / 4,
            _ => left * 3 / 4,
        };
        assert!(known > least, "{name}: only {known} of {left} rows are known");
    }
}

#[test]
fn what_a_damaged_report_is_printed_as_gives_no_false_fact() {
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let [sample, _] = random_samples(seed);
        for (name, damage) in damage::LOSSY {
            let Some(read) = read_damaged(&damage(&sample.text, random)) else { continue };
            if truth::check_nothing_false(&read, &sample.report).is_err() {
                // The test above judges that.
                continue;
            }
            for format in [Format::Human, Format::Raw, Format::Json] {
                let Some(again) = read_damaged(&printed(&read, format)) else { continue };
                let result = truth::check_nothing_false(&again, &sample.report);
                assert_eq!(result, Ok(()), "{name}, seed {seed}, as {format:?}");
            }
        }
    }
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
