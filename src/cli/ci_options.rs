//! The options that `lint` and `selftest` have for a driver's or a distribution's CI.

use super::options::ensure_stdin_once;
use super::output_file::{FileKind, OutputFile, is_same_file};
use super::status::Status;
use super::terminal;
use crate::format::encoding;
use crate::format::input::{self, SizeLimit};
use crate::format::junit::{self, TestCase, TestOutcome, TestSuite};
use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueHint;
use std::path::PathBuf;
use std::str::FromStr;

const ALLOW_FILE_LIMIT: SizeLimit = SizeLimit { mebibytes: 1, what: "an allow file" };

#[derive(clap::Args)]
pub struct CiArgs {
    /// Read values of --allow from FILE, one a line, with # comments, and warn of those that no longer fire; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    allow_file: Vec<PathBuf>,

    /// Also write the results to FILE as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,

    /// Give status 1 for a warning too, and when nothing was checked
    #[arg(long)]
    pub strict: bool,
}

/// A value in an allow file.
pub struct AllowEntry<T> {
    pub value: T,
    /// As it stands in the file.
    text: String,
    /// `FILE:LINE`.
    origin: String,
}

/// What a run has to say to its CI at the end.
pub struct CiReport {
    strict: bool,
    junit: Option<OutputFile>,
    suites: Vec<TestSuite>,
    /// The warnings that are about the run as a whole.
    warnings: Vec<TestCase>,
}

impl CiArgs {
    /// Reads the allow files. `reports` are the other files that the command reads.
    pub fn allow_entries<T>(&self, reports: &[PathBuf]) -> Result<Vec<AllowEntry<T>>>
    where
        T: FromStr<Err = String>,
    {
        ensure_stdin_once(self.allow_file.iter().chain(reports))?;
        let mut entries = Vec::new();
        for path in &self.allow_file {
            let name = input::name(path);
            let bytes = ALLOW_FILE_LIMIT.read_file(path).with_context(|| name.clone())?;
            entries.extend(parse_allow_file(&name, &bytes)?);
        }
        Ok(entries)
    }

    /// Refuses a bad `--junit` now, before the work is done.
    pub fn start(&self, reports: &[PathBuf]) -> Result<CiReport> {
        let mut junit = None;
        if let Some(path) = &self.junit {
            ensure!(
                !input::is_stdin(path),
                "--junit takes a file, since standard output is in use"
            );
            // An empty file may be replaced, but not an empty allow file that is in use.
            let mut inputs = self.allow_file.iter().chain(reports);
            let is_input = path.is_file() && inputs.any(|input| is_same_file(input, path));
            ensure!(!is_input, "{}: --junit would overwrite a file to be read", path.display());
            junit = Some(OutputFile::check(path, FileKind::Junit)?);
        }
        Ok(CiReport { strict: self.strict, junit, suites: Vec::new(), warnings: Vec::new() })
    }
}

fn parse_allow_file<T>(name: &str, bytes: &[u8]) -> Result<Vec<AllowEntry<T>>>
where
    T: FromStr<Err = String>,
{
    let text = encoding::decode(bytes);
    let mut entries = Vec::new();
    for (number, line) in encoding::numbered_lines(&text) {
        let (before_comment, _) = line.split_once('#').unwrap_or((line, ""));
        for text in before_comment.split(',').map(str::trim).filter(|text| !text.is_empty()) {
            let origin = format!("{name}:{number}");
            let value = text.parse().map_err(|error| {
                anyhow!("{origin}: '{}': {error}", crate::format::screen::shorten(text, 200))
            })?;
            entries.push(AllowEntry { value, text: text.into(), origin });
        }
    }
    Ok(entries)
}

impl CiReport {
    /// Adds suites to the JUnit file. They are made only if that was asked for.
    pub fn add(&mut self, suites: impl FnOnce() -> Vec<TestSuite>) {
        if self.junit.is_some() {
            self.suites.extend(suites());
        }
    }

    /// Tells stderr, and under `--strict` fails the run.
    pub fn warn(&mut self, name: &str, message: String) {
        terminal::warn(&message);
        let outcome = if self.strict { TestOutcome::Failed } else { TestOutcome::Passed };
        self.warnings.push(TestCase::new(name, outcome, message));
    }

    pub fn warn_of_unused<T>(&mut self, AllowEntry { text, origin, .. }: &AllowEntry<T>) {
        self.warn(&format!("unused {text}"), format!("{origin}: {text} no longer fires"));
    }

    /// Writes the JUnit file, and gives the run's status with the warnings taken into account.
    pub fn finish(mut self, command: &str, status: Status) -> Result<Status> {
        let fails = self.strict && !self.warnings.is_empty();
        if let Some(file) = self.junit {
            self.suites.push(TestSuite { name: "warnings".into(), cases: self.warnings });
            let mut xml = Vec::new();
            junit::write(&mut xml, command, &self.suites)?;
            file.write(&xml)?;
        }
        Ok(status.worst(if fails { Status::No } else { Status::Done }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::lint::Allowance;

    fn entries(bytes: &[u8]) -> Result<Vec<String>> {
        let all = parse_allow_file::<Allowance>("f", bytes)?;
        Ok(all.iter().map(|entry| format!("{} {}", entry.origin, entry.text)).collect())
    }

    #[test]
    fn comments_blank_lines_and_any_line_ending_are_passed_over() {
        let file = b"\xef\xbb\xbf# known\r\n\r\n  node-mask  # why\rmin-samplers, device-type#\n";
        assert_eq!(
            entries(file).unwrap(),
            ["f:3 node-mask", "f:4 min-samplers", "f:4 device-type"]
        );
    }

    #[test]
    fn a_bad_entry_is_named_with_its_line() {
        let error = entries(b"node-mask\nmin-sampler\n").unwrap_err().to_string();
        assert!(error.starts_with("f:2: 'min-sampler': no rule has this id; did you"), "{error}");
    }
}
