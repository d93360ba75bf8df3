//! Reads the saved reports of many hosts, a few at a time, so that a fleet needs little memory.
//!
//! `walk` lists the files, `survey` sees what each holds, and `stream` splits one that holds many
//! hosts. `census` decides what is a host, `names` what it is called, and `sources` reads its report.

mod census;
mod names;
mod sources;
mod stream;
mod survey;
mod walk;

use super::options::ensure_stdin_once;
use super::status::Status;
use super::{source, terminal};
use crate::format::input;
use crate::format::json::Wanted;
use crate::model::report::{DeviceId, Problem, Report};
use crate::model::text::count;
use crate::model::{Error, catalog};
use anyhow::{Context, Result, bail};
use rayon::ThreadPool;
use rayon::prelude::*;
use sources::ReadingRules;
use std::cell::Cell;
use std::collections::HashSet;
use std::path::PathBuf;
use survey::{HostCandidate, HostClaim};
use walk::DirectoryWalk;

/// Parsing is nearly all the time that a fleet takes. More threads would only take more memory.
const MAX_THREADS: usize = 4;
/// This many hosts are read in parallel, and then handed on in their order.
const BATCH: usize = 128;
/// The most files that get a note on stderr. More notes would bury the answer.
const NOTED_FILES: usize = 10;

/// The hosts whose reports the user named. Call `find`, then `read`, and `finish` at the end.
pub struct Hosts {
    hosts: Vec<(String, HostCandidate)>,
    rules: ReadingRules,
    is_one_file: bool,
    /// The arguments that are directories with no host.
    empty_directories: Vec<PathBuf>,
    files_with_notes: Cell<usize>,
    has_own_fault: Cell<bool>,
}

/// One host, with what was kept of its report.
pub struct SavedHost<T> {
    pub name: String,
    /// What a message calls the place of its report. An error of `report` starts with it.
    pub origin: String,
    /// The user named this very file, rather than a directory or a stream that has the host.
    pub is_named: bool,
    /// The error says nothing of the host, as when we may not read its file. `finish` gives `Usage`.
    pub is_our_fault: bool,
    /// Any other error is that of a host that failed to give a report.
    pub report: Result<T, Error>,
    /// What made the report incomplete.
    pub problems: Vec<Problem>,
}

impl Hosts {
    /// Takes files, directories and `-`. It reads pipes to their end, and tells stderr what it skips.
    pub fn find(paths: &[PathBuf], show_unread: bool) -> Result<Hosts> {
        Hosts::find_with(paths, ReadingRules { show_unread, is_gate: false })
    }

    /// As `find`, for a command whose status is a verdict. Reports of one host that differ are then
    /// an error, where `find` takes one of them and says so.
    pub fn find_for_gate(paths: &[PathBuf], show_unread: bool) -> Result<Hosts> {
        Hosts::find_with(paths, ReadingRules { show_unread, is_gate: true })
    }

    fn find_with(paths: &[PathBuf], rules: ReadingRules) -> Result<Hosts> {
        ensure_stdin_once(paths)?;
        let walk = DirectoryWalk::of(paths);
        let survey = |found: &_| survey::candidates(found, paths.len() == 1);
        let candidates = map_in(&thread_pool(walk.paths.len()), &walk.paths, &survey);
        let census = census::count(candidates.into_iter().flatten().collect());

        let mut fruitful: HashSet<usize> = walk.repeated_arguments;
        fruitful.extend(census.hosts.iter().map(|host| host.argument));
        let mut empty_directories = Vec::new();
        for (argument, path) in paths.iter().enumerate() {
            if !fruitful.contains(&argument) && walk::is_directory(path) {
                empty_directories.push(path.clone());
            }
        }
        let is_one_file = matches!(paths, [only] if !walk::is_directory(only));
        let hosts = Hosts {
            is_one_file: is_one_file && census.hosts.len() == 1,
            hosts: census::host_names(&census.hosts).into_iter().zip(census.hosts).collect(),
            rules,
            empty_directories,
            files_with_notes: Cell::new(0),
            has_own_fault: Cell::new(false),
        };
        for note in walk.notes.into_iter().chain(census.notes) {
            hosts.print_notes(&[note]);
        }
        Ok(hosts)
    }

    /// The user named one file and it holds one host, so output need not name hosts.
    pub fn is_one_file(&self) -> bool {
        self.is_one_file
    }

    /// The name and the whole report of the one host, which must have `devices`. It tells stderr what
    /// had gone wrong when the report was made.
    pub fn only(&self, devices: &[DeviceId]) -> Result<(String, Report)> {
        if let [(_, first), _, ..] = &self.hosts[..] {
            bail!(
                "{}: expected one host, and found {}",
                input::name(&first.path),
                self.hosts.len()
            );
        }
        let host = self.read(&|_| true, |_, report| report).next().context("there is no report")?;
        if host.report.is_ok() {
            host.warn();
        }
        let report = host.report?;
        source::require_devices(&report, devices)?;
        Ok((host.name, report))
    }

    /// The hosts' names in the order of reading.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.hosts.iter().map(|(name, _)| name.as_str())
    }

    /// Decodes the `wanted` properties of each report, and keeps what `keep` makes of it and of
    /// its host's name. It shows progress, and tells stderr what a report lacks.
    pub fn read<'a, T: Send + 'a>(
        &'a self,
        wanted: Wanted<'a>,
        keep: impl Fn(&str, Report) -> T + Sync + 'a,
    ) -> impl Iterator<Item = SavedHost<T>> + 'a {
        let (total, rules) = (self.hosts.len(), self.rules);
        let pool = thread_pool(total);
        let wanted = catalog::precomputed(wanted);
        let batches = self.hosts.chunks(BATCH).enumerate().flat_map(move |(index, batch)| {
            if total > 1 {
                terminal::show_progress(|| {
                    format!("reading report {} of {total}", index * BATCH + 1)
                });
            }
            let read = |(name, host): &(String, HostCandidate)| {
                sources::read(&host.sources, &wanted, rules).map(|report| keep(name, report))
            };
            batch.iter().zip(map_in(&pool, batch, &read))
        });
        batches.map(|((name, host), reading)| {
            self.print_notes(&reading.notes);
            self.has_own_fault.set(self.has_own_fault.get() || reading.is_our_fault);
            SavedHost {
                name: name.clone(),
                origin: reading.origin,
                is_named: host.claim == HostClaim::Named,
                is_our_fault: reading.is_our_fault,
                report: reading.report,
                problems: reading.problems,
            }
        })
    }

    /// Prints the notes on one file, unless too many files have had some.
    fn print_notes(&self, notes: &[String]) {
        if notes.is_empty() {
            return;
        }
        self.files_with_notes.set(self.files_with_notes.get() + 1);
        if self.files_with_notes.get() <= NOTED_FILES || self.rules.show_unread {
            for note in notes {
                terminal::warn(note);
            }
        }
    }

    /// Once all are read: `Usage` if a fault was our own, or a directory held no host.
    pub fn finish(&self) -> Status {
        terminal::clear_progress();
        if self.files_with_notes.get() > NOTED_FILES && !self.rules.show_unread {
            let more = count(self.files_with_notes.get() - NOTED_FILES, "more file");
            terminal::warn(format_args!("there are notes on {more}; --show-unread prints them"));
        }
        for directory in &self.empty_directories {
            terminal::warn(format_args!("{}: has no report", directory.display()));
        }
        if self.has_own_fault.get() || !self.empty_directories.is_empty() {
            Status::Usage
        } else {
            Status::Done
        }
    }
}

/// Threads to read this many files. It is `None` if one thread is enough, or if the system gives us
/// no other, and then the calling thread does the work.
fn thread_pool(files: usize) -> Option<ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MAX_THREADS).min(files);
    if threads <= 1 {
        return None;
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

fn map_in<I: Sync, O: Send>(
    pool: &Option<ThreadPool>,
    items: &[I],
    work: &(dyn Fn(&I) -> O + Sync),
) -> Vec<O> {
    match pool {
        Some(pool) => pool.install(|| items.par_iter().map(work).collect()),
        None => items.iter().map(work).collect(),
    }
}

impl<T> SavedHost<T> {
    /// Tells stderr why the report is missing or incomplete, and gives the status that this calls for.
    pub fn warn(&self) -> Status {
        for problem in &self.problems {
            terminal::warn(format_args!("{}: {}", self.origin, problem.message));
        }
        match &self.report {
            Err(error) => {
                terminal::warn(error);
                Status::Usage
            }
            Ok(_) if self.problems.is_empty() => Status::Done,
            Ok(_) => Status::Incomplete,
        }
    }
}
