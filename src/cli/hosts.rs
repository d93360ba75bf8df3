//! Reads the saved reports of many hosts, a few at a time, so that a fleet needs little memory.

use super::files::{self, HostFiles};
use super::status::Status;
use super::{source, terminal};
use crate::format::json::Wanted;
use crate::format::{input, load};
use crate::model::catalog;
use crate::model::report::{Problem, Report};
use crate::model::text::count;
use crate::model::{Error, ErrorKind};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Parsing is nearly all the time that a fleet takes. More threads would only take more memory.
const MAX_THREADS: usize = 4;
/// So many hosts are read in parallel, and then handed on in their order.
const BATCH: usize = 128;
/// Notes on the files of more hosts would bury the answer.
const NOTED_HOSTS: usize = 10;

pub struct Hosts {
    files: Vec<HostFiles>,
    show_unread: bool,
    is_one_file: bool,
    /// The directories in which no host has been found yet, by their position among the arguments.
    barren: RefCell<BTreeMap<usize, PathBuf>>,
    skipped: RefCell<Vec<String>>,
    /// The number of hosts about whose files there was a note.
    noted: Cell<usize>,
    has_error: bool,
}

/// One host, with what was kept of its report.
pub struct SavedHost<T> {
    pub name: String,
    pub path: PathBuf,
    /// The error names the file.
    pub report: Result<T, Error>,
    /// What made the report incomplete.
    pub problems: Vec<Problem>,
    /// It is an empty file in a directory, whose name does not promise a report. pdsh leaves
    /// one for a host that did not answer.
    pub is_blank: bool,
}

/// A host, unless none of its files is a report, and what to tell stderr.
type Reading<T> = (Option<SavedHost<T>>, Vec<String>);

impl Hosts {
    /// Takes files, directories and `-`. It tells stderr of a directory that cannot be listed.
    pub fn find(paths: &[PathBuf], show_unread: bool) -> Result<Hosts> {
        let from_stdin = paths.iter().filter(|path| input::is_stdin(path)).count();
        ensure!(from_stdin < 2, "standard input can be read only once");
        let (files, errors) = files::find(paths);
        errors.iter().for_each(terminal::warn);
        let directories = paths.iter().cloned().enumerate().filter(|(position, path)| {
            files::is_directory(path)
                && !paths[..*position].iter().any(|earlier| path.starts_with(earlier))
        });
        Ok(Hosts {
            files,
            show_unread,
            is_one_file: matches!(paths, [only] if !files::is_directory(only)),
            barren: RefCell::new(directories.collect()),
            skipped: RefCell::default(),
            noted: Cell::new(0),
            has_error: !errors.is_empty(),
        })
    }

    /// The user named one file, so output need not name hosts.
    pub fn is_one_file(&self) -> bool {
        self.is_one_file
    }

    /// In the order of reading, with those that will turn out to have no report.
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
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(MAX_THREADS).min(self.files.len());
        // Where the system gives us no thread, this one does the work.
        let pool = (threads > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())
            .flatten();
        let (total, show_unread) = (self.files.len(), self.show_unread);
        let wanted = catalog::tabulated(wanted);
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
        batches.filter_map(|(files, (host, notes))| {
            self.noted.set(self.noted.get() + usize::from(!notes.is_empty()));
            if self.noted.get() <= NOTED_HOSTS || self.show_unread {
                notes.iter().for_each(terminal::warn);
            }
            if let (Some(_), Some(directory)) = (&host, files.directory) {
                self.barren.borrow_mut().remove(&directory);
            }
            if host.is_none() && files::may_be_host(&files.paths[0]) {
                self.skipped.borrow_mut().push(files.name.clone());
            }
            host
        })
    }

    /// Once all are read: `Usage` if a directory could not be listed or held no report.
    pub fn finish(&self) -> Status {
        terminal::clear_progress();
        if self.noted.get() > NOTED_HOSTS && !self.show_unread {
            let more = count(self.noted.get() - NOTED_HOSTS, "more file");
            terminal::warn(format_args!("there are notes on {more}; --show-unread prints them"));
        }
        let barren = self.barren.take();
        for directory in barren.values() {
            terminal::warn(format_args!("{}: has no report", directory.display()));
        }
        if self.has_error || !barren.is_empty() { Status::Usage } else { Status::Done }
    }
}

/// Takes the first of a host's files that is a report, or that must be one.
fn read_host<T>(
    files: &HostFiles,
    wanted: Wanted,
    keep: &impl Fn(&str, Report) -> T,
    show_unread: bool,
) -> Reading<T> {
    let (mut notes, mut blank) = (Vec::new(), None);
    for path in &files.paths {
        let host = |report, problems, is_blank| {
            Some(SavedHost {
                name: files.name.clone(),
                path: path.clone(),
                report,
                problems,
                is_blank,
            })
        };
        let must_be_report = files.directory.is_none() || files::is_json(path);
        match load::report(path, wanted) {
            Ok(report) => {
                notes.extend(source::notes_on_text(path, &report, show_unread));
                let problems = report.problems.clone();
                return (host(Ok(keep(&files.name, report)), problems, false), notes);
            }
            Err(error) => match error.kind() {
                _ if must_be_report => return (host(Err(error), Vec::new(), false), notes),
                ErrorKind::Empty if files::may_be_host(path) => {
                    blank = blank.or(host(Err(error), Vec::new(), true));
                }
                ErrorKind::Empty | ErrorKind::NotAReport => {
                    notes
                        .push(format!("{}: skipped, since it is no clinfo report", path.display()));
                }
                ErrorKind::TooLarge => notes.push(format!("{error}; skipped")),
                _ => return (host(Err(error), Vec::new(), false), notes),
            },
        }
    }
    (blank, notes)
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
