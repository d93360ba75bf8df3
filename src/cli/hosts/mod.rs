//! Reads the saved reports of many hosts, a few at a time, so that a fleet needs little memory.

use super::files::{self, HostFiles};
use super::status::Status;
use super::{source, terminal};
use crate::format::json::Wanted;
use crate::format::{input, load};
use crate::model::catalog;
use crate::model::report::{DeviceId, Problem, Report};
use crate::model::text::count;
use crate::model::{Error, ErrorKind};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Parsing is nearly all the time that a fleet takes. More threads would only take more memory.
const MAX_THREADS: usize = 4;
/// This many hosts are read in parallel, and then handed on in their order.
const BATCH: usize = 128;
/// The most hosts whose files get a note on stderr. More notes would bury the answer.
const NOTED_HOSTS: usize = 10;

/// The hosts whose reports the user named. Call `find`, then `read`, and `finish` at the end.
pub struct Hosts {
    files: Vec<HostFiles>,
    /// `--show-unread`: print every note, and the lines of a text that were not understood.
    show_unread: bool,
    is_one_file: bool,
    /// The directories in which no host has been found yet, by their position among the arguments.
    empty_directories: RefCell<BTreeMap<usize, PathBuf>>,
    /// The names under which there were files, but no report.
    skipped: RefCell<Vec<String>>,
    hosts_with_notes: Cell<usize>,
    has_unlisted_directory: bool,
}

/// One host, with what was kept of its report.
pub struct SavedHost<T> {
    pub name: String,
    pub path: PathBuf,
    /// What a message calls the place of its report. An error of `report` starts with it.
    pub origin: String,
    /// The user named this very file, rather than a directory or a stream that has the host.
    pub is_named: bool,
    /// The error says nothing of the host, as when we may not read its file. `finish` gives `Usage`.
    pub is_our_fault: bool,
    /// The error names the file.
    pub report: Result<T, Error>,
    /// What made the report incomplete.
    pub problems: Vec<Problem>,
    /// It is an empty file in a directory, whose name does not promise a report. pdsh leaves
    /// one for a host that did not answer.
    pub is_blank: bool,
}

/// What came of reading one host's files.
struct HostReading<T> {
    /// `None` if none of the files is a report.
    host: Option<SavedHost<T>>,
    /// What to tell stderr.
    notes: Vec<String>,
}

impl Hosts {
    /// Takes files, directories and `-`. It tells stderr of a directory that cannot be listed.
    pub fn find(paths: &[PathBuf], show_unread: bool) -> Result<Hosts> {
        let from_stdin = paths.iter().filter(|path| input::is_stdin(path)).count();
        ensure!(from_stdin < 2, "standard input can be read only once");
        let (files, errors) = files::find(paths);
        for error in &errors {
            terminal::warn(error);
        }
        let mut directories = BTreeMap::new();
        for (position, path) in paths.iter().enumerate() {
            // The hosts of such a directory count for the earlier one, so it would always look empty.
            let is_in_earlier =
                || paths[..position].iter().any(|earlier| path.starts_with(earlier));
            if files::is_directory(path) && !is_in_earlier() {
                directories.insert(position, path.clone());
            }
        }
        Ok(Hosts {
            files,
            show_unread,
            is_one_file: matches!(paths, [only] if !files::is_directory(only)),
            empty_directories: RefCell::new(directories),
            skipped: RefCell::default(),
            hosts_with_notes: Cell::new(0),
            has_unlisted_directory: !errors.is_empty(),
        })
    }

    /// As `find`, for a command whose status is a verdict.
    pub fn find_for_gate(paths: &[PathBuf], show_unread: bool) -> Result<Hosts> {
        Hosts::find(paths, show_unread)
    }

    /// The name and the whole report of the one host, if `is_one_file`. It must have `devices`.
    pub fn only(&self, devices: &[DeviceId]) -> Result<(String, Report)> {
        let host = &self.files[0];
        Ok((host.name.clone(), source::saved(&host.paths[0], devices, self.show_unread)?))
    }

    /// The user named one file, so output need not name hosts.
    pub fn is_one_file(&self) -> bool {
        self.is_one_file
    }

    /// The hosts' names in the order of reading, with those that will turn out to have no report.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|files| files.name.as_str())
    }

    /// Once all are read: the names under which there were files, but no report.
    pub fn skipped(&self) -> Vec<String> {
        self.skipped.borrow().clone()
    }

    /// Decodes the `wanted` properties of each report, and keeps what `keep` makes of it and of
    /// its host's name. It shows progress, and tells stderr which files it skips.
    pub fn read<'a, T: Send + 'a>(
        &'a self,
        wanted: Wanted<'a>,
        keep: impl Fn(&str, Report) -> T + Sync + 'a,
    ) -> impl Iterator<Item = SavedHost<T>> + 'a {
        let pool = thread_pool(self.files.len());
        let (total, show_unread) = (self.files.len(), self.show_unread);
        let wanted = catalog::precomputed(wanted);
        let batches = self.files.chunks(BATCH).enumerate().flat_map(move |(index, batch)| {
            if total > 1 {
                terminal::show_progress(|| {
                    format!("reading report {} of {total}", index * BATCH + 1)
                });
            }
            let read = |files| read_host(files, &wanted, &keep, show_unread);
            let readings: Vec<_> = match &pool {
                Some(pool) => pool.install(|| batch.par_iter().map(read).collect()),
                None => batch.iter().map(read).collect(),
            };
            batch.iter().zip(readings)
        });
        batches.filter_map(|(files, reading)| {
            self.print_notes(&reading.notes);
            if reading.host.is_some() {
                if let Some(directory) = files.directory {
                    self.empty_directories.borrow_mut().remove(&directory);
                }
            } else if files::may_be_host(&files.paths[0]) {
                self.skipped.borrow_mut().push(files.name.clone());
            }
            reading.host
        })
    }

    /// Prints the notes on one host's files, unless too many hosts have had some.
    fn print_notes(&self, notes: &[String]) {
        if notes.is_empty() {
            return;
        }
        self.hosts_with_notes.set(self.hosts_with_notes.get() + 1);
        if self.hosts_with_notes.get() <= NOTED_HOSTS || self.show_unread {
            for note in notes {
                terminal::warn(note);
            }
        }
    }

    /// Once all are read: `Usage` if a directory could not be listed or held no report.
    pub fn finish(&self) -> Status {
        terminal::clear_progress();
        if self.hosts_with_notes.get() > NOTED_HOSTS && !self.show_unread {
            let more = count(self.hosts_with_notes.get() - NOTED_HOSTS, "more file");
            terminal::warn(format_args!("there are notes on {more}; --show-unread prints them"));
        }
        let empty_directories = self.empty_directories.take();
        for directory in empty_directories.values() {
            terminal::warn(format_args!("{}: has no report", directory.display()));
        }
        if self.has_unlisted_directory || !empty_directories.is_empty() {
            Status::Usage
        } else {
            Status::Done
        }
    }
}

/// Threads to read this many hosts. It is `None` if one thread is enough, or if the system gives us
/// no other, and then the calling thread does the work.
fn thread_pool(hosts: usize) -> Option<rayon::ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MAX_THREADS).min(hosts);
    if threads <= 1 {
        return None;
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

/// Takes the first of a host's files that is a report, or that must be one.
fn read_host<T>(
    files: &HostFiles,
    wanted: Wanted,
    keep: &impl Fn(&str, Report) -> T,
    show_unread: bool,
) -> HostReading<T> {
    let mut notes = Vec::new();
    // An empty file stands for the host only if no later file is a report.
    let mut blank = None;
    for path in &files.paths {
        let host = |report: Result<T, Error>| SavedHost {
            origin: input::name(path),
            is_named: files.directory.is_none(),
            is_our_fault: report.as_ref().is_err_and(|it| matches!(it.kind(), ErrorKind::Io(_))),
            name: files.name.clone(),
            path: path.clone(),
            report,
            problems: Vec::new(),
            is_blank: false,
        };
        let error = match load::report(path, wanted) {
            Ok(report) => {
                notes.extend(source::notes_on_text(path, &report, show_unread));
                let problems = report.problems.clone();
                let host = SavedHost { problems, ..host(Ok(keep(&files.name, report))) };
                return HostReading { host: Some(host), notes };
            }
            Err(error) => error,
        };
        let must_be_report = files.directory.is_none() || files::is_json(path);
        if must_be_report {
            return HostReading { host: Some(host(Err(error))), notes };
        }
        match error.kind() {
            ErrorKind::Empty if files::may_be_host(path) => {
                blank.get_or_insert(SavedHost { is_blank: true, ..host(Err(error)) });
            }
            ErrorKind::Empty | ErrorKind::NotAReport => {
                notes.push(format!("{}: skipped, since it is no clinfo report", path.display()));
            }
            ErrorKind::TooLarge => notes.push(format!("{error}; skipped")),
            _ => return HostReading { host: Some(host(Err(error))), notes },
        }
    }
    HostReading { host: blank, notes }
}

impl<T> SavedHost<T> {
    /// Tells stderr why the report is missing or incomplete, and gives the status that this calls for.
    pub fn warn(&self) -> Status {
        let file = input::name(&self.path);
        for problem in &self.problems {
            terminal::warn(format_args!("{file}: {}", problem.message));
        }
        match &self.report {
            Err(_) if self.is_blank => {
                terminal::warn(format_args!("{file}: skipped, since it is empty"));
                Status::Done
            }
            Err(error) => {
                terminal::warn(error);
                Status::Usage
            }
            Ok(_) if self.problems.is_empty() => Status::Done,
            Ok(_) => Status::Incomplete,
        }
    }
}
