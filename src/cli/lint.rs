//! `clinfo lint`: reads or probes the reports, has them reviewed, and prints the findings.

use super::ci_options::{CiArgs, CiReport};
use super::hosts::Hosts;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::status::Status;
use super::{source, terminal};
use crate::analysis::lint::{self, Allowance, LintTally, Review, json, junit, print};
use crate::format;
use crate::model::plan::Plan;
use crate::model::report::Report;
use anyhow::Result;
use clap::ValueHint;
use std::io::Write;
use std::path::PathBuf;

const ABOUT: &str = "\
Check what the drivers report against the OpenCL specification

lint applies about 200 rules to each platform and device, of this machine or of saved reports. \
It runs no kernel.

An error is something that a conformant device cannot have, or a claim that the driver itself \
takes back. A warning breaks the specification's text but passes Khronos's test suite, or rests \
on a report that leaves room for doubt. What a report does not show is never a finding, and the \
last line says so if only a part, or nothing, could be checked.";

const HELP: &str = "\
Examples:
  clinfo lint                            Check every platform and device
  clinfo lint -d 0:0 --image-formats     Check one device, with its formats
  clinfo lint theirs.txt                 Check a saved or pasted report
  clinfo lint reports/ --json            Check each report in a directory
  clinfo lint --allow node-mask          Accept a known finding
  clinfo lint --rules                    List the rules
  clinfo lint --strict --allow-file known.txt --junit lint.xml

Exit status:
  0  no error, though there may be warnings
  1  an error that is not allowed; with --strict also a warning, an unused
     entry of an allow file, or a report that could not be checked in full
  2  bad usage or an unreadable file
  3  a report is incomplete: no loader, or a driver crashed, hung or failed
     to list its devices";

/// Check what the drivers report against the OpenCL specification
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// Reports to check instead of this machine, as with --load; each must pass
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: DeviceArgs,

    /// Accept the findings of rule ID, or with ID:PROPERTY those about one property; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    allow: Vec<Allowance>,

    #[command(flatten)]
    ci: CiArgs,

    /// Also ask for the image formats, which creates a context; a saved report's are always checked
    #[arg(long)]
    image_formats: bool,

    /// List the rules instead of checking anything
    #[arg(long, conflicts_with_all = [
        "files", "devices", "allow", "allow_file", "junit", "strict", "image_formats", "load",
    ])]
    rules: bool,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

/// The state of a run, which lasts from one report to the next.
struct LintRun<'a> {
    arguments: &'a Arguments,
    /// From `--allow` and the allow files.
    allow: Vec<Allowance>,
    ci: CiReport,
    tally: LintTally,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    if arguments.rules {
        if arguments.json {
            format::json::write(out, &json::rules())?;
        } else {
            print::rules(out, arguments.color.screen())?;
        }
        return Ok(Status::Done);
    }
    let paths = [&arguments.files[..], &arguments.load.load].concat();
    let allow_entries = arguments.ci.allow_entries::<Allowance>(&paths)?;
    let devices = &arguments.selection.devices;

    // Starting a run checks `--junit`. That comes after the check of the saved reports' paths, but
    // before any driver is asked.
    let start = || -> Result<LintRun> {
        let mut allow = arguments.allow.clone();
        allow.extend(allow_entries.iter().map(|entry| entry.value.clone()));
        let ci = arguments.ci.start(&paths)?;
        Ok(LintRun { arguments: &arguments, allow, ci, tally: LintTally::default() })
    };
    let mut run;
    let status = if paths.is_empty() {
        run = start()?;
        let mut plan = Plan::of(lint::inputs(arguments.image_formats));
        plan.devices.clone_from(devices);
        let report = source::live(&plan, &arguments.timeout.probe(arguments.json))?;
        run.one_report(&report, out)?
    } else {
        let hosts = Hosts::find_for_gate(&paths, arguments.load.show_unread)?;
        if hosts.is_one_file() {
            let (_, report) = hosts.only(devices)?;
            run = start()?;
            run.one_report(&report, out)?
        } else {
            run = start()?;
            run.many_hosts(&hosts, out)?
        }
    };
    // The warnings about the allow file follow the findings.
    out.flush()?;
    for entry in &allow_entries {
        if run.tally.is_unused(&entry.value) {
            run.ci.warn_of_unused(entry);
        }
    }
    run.ci.finish("clinfo lint", status)
}

impl LintRun<'_> {
    fn one_report(&mut self, report: &Report, out: &mut dyn Write) -> Result<Status> {
        let review = lint::review(report, &self.arguments.selection.devices, &self.allow);
        if self.arguments.json {
            format::json::write(out, &json::report(&review))?;
        } else {
            print::report(out, self.arguments.color.screen(), None, &review)?;
        }
        Ok(self.record(None, &review))
    }

    fn many_hosts(&mut self, hosts: &Hosts, out: &mut dyn Write) -> Result<Status> {
        let screen = self.arguments.color.screen();
        let devices = &self.arguments.selection.devices;
        // The threads that read the reports use this copy while the run's state changes.
        let allow = self.allow.clone();
        let review_report = |_host: &str, report: Report| -> Result<Review> {
            source::require_devices(&report, devices)?;
            Ok(lint::review(&report, devices, &allow))
        };
        let mut status = Status::Done;
        let mut failed = Vec::new();
        let mut documents = Vec::new();
        for host in hosts.read(&|_| true, review_report) {
            host.warn();
            let review = match host.report {
                Ok(Ok(review)) => Ok(review),
                // The report was read, but it lacks a device that `-d` names.
                Ok(Err(error)) => {
                    let message = format!("{}: {error}", host.origin);
                    terminal::warn(&message);
                    Err(message)
                }
                Err(error) => Err(error.to_string()),
            };
            if self.arguments.json {
                documents.push(json::host(&host.name, &review));
            } else if let Ok(review) = &review {
                print::report(out, screen, Some(&host.name), review)?;
            }
            let host_status = match &review {
                Ok(review) => self.record(Some(&host.name), review),
                Err(message) => {
                    self.tally.add_unreadable();
                    self.ci.add(|| vec![junit::unreadable(&host.name, message)]);
                    Status::Usage
                }
            };
            if host_status != Status::Done {
                failed.push(host.name);
            }
            status = status.worst(host_status);
        }
        status = status.worst(hosts.finish());
        if self.arguments.json {
            format::json::write(out, &json::hosts(&self.tally, &failed, documents))?;
        } else {
            print::totals(out, screen, &self.tally, &failed)?;
        }
        Ok(status)
    }

    /// Adds a review to the totals and to the JUnit results, and gives the status that it calls for.
    fn record(&mut self, host: Option<&str>, review: &Review) -> Status {
        let strict = self.arguments.ci.strict;
        self.tally.add(review);
        self.ci.add(|| junit::suites(host, review, strict));
        if !review.problems.is_empty() {
            Status::Incomplete
        } else if review.passes(strict) {
            Status::Done
        } else {
            Status::No
        }
    }
}
