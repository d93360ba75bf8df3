//! Holds doctor to the verdict and the snapshot of each host in `tests/data/doctor/hosts`, and to
//! the rule of `harm`. The `README.md` there says how to run some hosts, and how to rewrite the
//! snapshots.

use super::harm;
use super::stage::{Stage, on_terminal};
use super::verdict::Verdict;
use crate::support::{clinfo, data};
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// One `[NAME]` of a file, with the lines below it.
pub struct Section {
    pub name: String,
    pub body: String,
}

/// A staged host, and what doctor printed for it when the snapshots were last written.
struct Example {
    file: PathBuf,
    host: Section,
    snapshot: String,
}

/// The sections of a `.hosts` or `.out` file. A missing file has none.
pub fn sections(file: &Path) -> Vec<Section> {
    let text = format!("\n{}", std::fs::read_to_string(file).unwrap_or_default());
    let mut all = Vec::new();
    for section in text.split("\n[").skip(1) {
        let (name, body) = section.split_once("]\n").unwrap();
        all.push(Section { name: name.into(), body: format!("{}\n", body.trim_end()) });
    }
    all
}

fn examples() -> Vec<Example> {
    let entries = std::fs::read_dir(data("doctor/hosts")).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "hosts"));
    files.sort();
    let mut all = Vec::new();
    for file in files {
        let snapshots = sections(&file.with_extension("out"));
        for host in sections(&file) {
            let snapshot = snapshots.iter().find(|snapshot| snapshot.name == host.name);
            let snapshot = snapshot.map(|snapshot| snapshot.body.clone()).unwrap_or_default();
            all.push(Example { file: file.clone(), host, snapshot });
        }
    }
    all
}

fn is_expectation(line: &&str) -> bool {
    ["first", "quiet", "tried", "says", "also", "never"].contains(&line.split(' ').next().unwrap())
}

pub fn is_met(expectation: &str, verdict: &Verdict) -> bool {
    let findings = verdict.list("findings");
    let first = &verdict.0["findings"][0];
    match expectation.split_once(' ').unwrap_or((expectation, "")) {
        ("first", wanted) => {
            format!("{} {}", first["severity"], first["id"]).replace('"', "") == wanted
        }
        ("quiet", _) => findings.iter().all(|finding| finding["severity"] == "note"),
        ("tried", _) => first["fixes"][0]["tried"] == true,
        ("says", text) => first.to_string().contains(text),
        ("also", text) => verdict.0["findings"].to_string().contains(text),
        (_, text) => findings.iter().all(|finding| !finding.to_string().contains(text)),
    }
}

impl Example {
    fn cause(&self) -> &str {
        self.file.file_stem().unwrap().to_str().unwrap()
    }

    fn is_chosen(&self) -> bool {
        let Ok(chosen) = std::env::var("HOSTS") else { return true };
        chosen.split(',').any(|word| self.cause() == word || self.host.name.contains(word))
    }

    /// Stages the host. Returns what doctor prints, and what is wrong with that.
    fn run(&self) -> (String, Vec<String>) {
        let lines =
            self.host.body.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let (expected, setup): (Vec<_>, Vec<_>) = lines.partition(is_expectation);
        assert!(!expected.is_empty(), "it has no verdict");
        let directory = format!("{}/doctor", env!("CARGO_TARGET_TMPDIR"));
        std::fs::create_dir_all(&directory).unwrap();
        let name = self.host.name.replace(|c: char| !c.is_alphanumeric(), "-");
        let facts = format!("{directory}/{name}.json");

        let stage = Stage::of(&setup);
        // A fix may bring in the machine's real drivers, which are slow to compile under load.
        let timeout = if self.host.body.contains("hang") { "5" } else { "100" };
        let verdict = stage.diagnose(&facts, timeout);
        on_terminal(&facts);
        let text = stage.anonymise(&clinfo(&["doctor", "--load", &facts]).stdout);
        let unmet = expected.into_iter().filter(|expectation| !is_met(expectation, &verdict));
        let mut faults: Vec<_> = unmet.map(Into::into).collect();
        faults.extend(harm::of_first_fixes(&stage.machine, &verdict));
        (text, faults)
    }

    /// Runs the host, and takes its output for the new snapshot. Returns what is wrong.
    fn check(&mut self, is_update: bool) -> Option<String> {
        let label = format!("{}: [{}]", self.cause(), self.host.name);
        let Ok((text, unmet)) = catch_unwind(|| self.run()) else {
            return Some(format!("{label} panicked"));
        };
        let old = std::mem::replace(&mut self.snapshot, text);
        if !unmet.is_empty() {
            return Some(format!("{label} fails {unmet:?}\n{}", self.snapshot));
        }
        if old != self.snapshot && !is_update {
            let changes = changed_lines(&old, &self.snapshot);
            return Some(format!("{label} differs from its snapshot\n{changes}"));
        }
        None
    }
}

/// Both texts without the lines that they share at the start and at the end.
fn changed_lines(old: &str, new: &str) -> String {
    let (mut old, mut new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    while !old.is_empty() && old.last() == new.last() {
        old.pop();
        new.pop();
    }
    let shared = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let removed = old[shared..].iter().map(|line| format!("- {line}\n"));
    removed.chain(new[shared..].iter().map(|line| format!("+ {line}\n"))).collect()
}

fn write_snapshots(examples: &[Example]) {
    for of_file in examples.chunk_by(|one, other| one.file == other.file) {
        let section = |example: &Example| format!("[{}]\n{}", example.host.name, example.snapshot);
        let text = of_file.iter().map(section).collect::<Vec<_>>().join("\n");
        std::fs::write(of_file[0].file.with_extension("out"), text).unwrap();
    }
}

#[test]
fn each_host_gets_its_verdict_its_snapshot_and_harmless_fixes() {
    let is_update = std::env::var_os("UPDATE_SNAPSHOTS").is_some();
    let mut examples = examples();
    let chosen: Vec<_> = examples.iter_mut().filter(|example| example.is_chosen()).collect();
    assert!(!chosen.is_empty(), "HOSTS chooses no host");
    let (waiting, failures) = (Mutex::new(chosen), Mutex::new(Vec::new()));
    let take_next = || waiting.lock().unwrap().pop();
    std::thread::scope(|scope| {
        // A host spends much of its time waiting for its workers.
        for _ in 0..4 {
            scope.spawn(|| {
                while let Some(example) = take_next() {
                    let failure = example.check(is_update);
                    failures.lock().unwrap().extend(failure);
                }
            });
        }
    });
    if is_update {
        write_snapshots(&examples);
    }
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_host_has_a_name_of_its_own() {
    let mut names = std::collections::HashSet::new();
    for example in examples() {
        assert!(names.insert(example.host.name.clone()), "{} is there twice", example.host.name);
    }
}
