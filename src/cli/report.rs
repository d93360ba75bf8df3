//! `clinfo`: the report itself.

use super::cards::{self, WithNvml};
use super::hosts::{Hosts, SavedHost};
use super::labelled::LabelledLines;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::status::Status;
use super::sysroot::SysrootArgs;
use super::{source, terminal};
use crate::format;
use crate::format::{Format, View, summary};
use crate::model::catalog;
use crate::model::catalog::{Owner, Pattern, Properties, Property, key};
use crate::model::plan::Plan;
use crate::model::report::{Platform, ProblemKind, Report, Scope};
use crate::model::text::escape;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

#[derive(Args)]
#[group(id = "report")]
pub struct Arguments {
    /// Print this saved or pasted report, or those of this directory, instead of this machine's; - is standard input
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    #[arg(conflicts_with = "with_host")]
    pub files: Vec<PathBuf>,

    /// Print for people (the default)
    #[arg(long, overrides_with = "raw")]
    human: bool,

    /// Print OpenCL's own names, one property a line (the default if the program's name contains "raw")
    #[arg(long, overrides_with = "human")]
    raw: bool,

    /// Print JSON; this is also the form in which to save a report
    #[arg(long)]
    json: bool,

    /// Only list the platforms and devices by name
    #[arg(short, long)]
    list: bool,

    /// Print a few lines for each device, with what people ask first
    #[arg(long, conflicts_with_all = ["raw", "json", "list", "patterns", "image_formats", "offline", "null_platform"])]
    summary: bool,

    /// With --json, add the host's name, the time, and its cards with their serial numbers
    #[arg(long, conflicts_with = "load")]
    with_host: bool,

    /// Start each line with the host's name and a colon, as pdsh does
    #[arg(short = 'H', long)]
    label: bool,

    #[command(flatten)]
    selection: DeviceArgs,

    /// Only properties whose name contains NAME, in any case, with - for _; implies --raw; may be repeated
    #[arg(long = "prop", value_name = "NAME")]
    patterns: Vec<String>,

    /// Also try the properties that no version or extension promises, and show those that answer
    #[arg(short, long, overrides_with = "always_all_props")]
    all_props: bool,

    /// Try every property, and show the errors too
    #[arg(short = 'A', long, overrides_with = "all_props")]
    always_all_props: bool,

    /// Also show each device's image formats
    #[arg(long)]
    image_formats: bool,

    /// Also show AMD's offline devices
    #[arg(long)]
    offline: bool,

    /// Also show the NULL platform and its devices, as one more platform
    #[arg(long)]
    null_platform: bool,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    sysroot: SysrootArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,

    #[command(flatten)]
    color: ColorArgs,
}

/// As with the original clinfo, a link whose name contains "raw" prints the raw report.
fn is_named_raw() -> bool {
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().contains("raw"))
}

fn matches_only_image_formats(pattern: &Pattern) -> bool {
    catalog::all().filter(|property| pattern.matches(property)).all(Property::is_image_formats)
}

impl Arguments {
    fn view(&self) -> View {
        let format = if self.json {
            Format::Json
        } else if self.raw || !self.patterns.is_empty() || (!self.human && is_named_raw()) {
            Format::Raw
        } else {
            Format::Human
        };
        let mut devices = self.selection.devices.clone();
        devices.sort_unstable();
        devices.dedup();
        let patterns = self.patterns.iter().map(|typed| Pattern::new(typed)).collect();
        View { format, list: self.list, devices, patterns }
    }

    /// Whether the drivers must be asked for a property that the view shows.
    fn needs(&self, view: &View, property: &Property) -> bool {
        match property.owner {
            Owner::Loader => view.shows_loader(),
            Owner::Platform => view.shows_platforms(),
            // Asking for these creates a context, so they must be requested.
            _ if property.is_image_formats() => {
                let requests = |pattern: &Pattern| {
                    pattern.matches(property) && matches_only_image_formats(pattern)
                };
                self.image_formats || view.patterns.iter().any(requests)
            }
            _ => true,
        }
    }

    /// What to ask the drivers, which is no more than the output needs.
    fn plan(&self, view: &View) -> Plan {
        if self.summary {
            let mut plan = Plan::of(summary::inputs());
            plan.devices = view.devices.clone();
            return plan;
        }
        let shown = catalog::all().filter(|property| view.shows(property));
        let mut plan = Plan::of(shown.filter(|property| self.needs(view, property)));
        if view.patterns.is_empty() {
            plan.add(&key::CL_PLATFORM_NAME);
        }
        if !view.list {
            plan.add(&key::CL_PLATFORM_ICD_SUFFIX_KHR);
        }
        if view.format == Format::Json && view.shows_loader() {
            // Tells whether the loader has a section at all.
            plan.add(&key::CL_ICDL_NAME);
        }
        if self.offline {
            plan.add(&key::CL_PLATFORM_EXTENSIONS);
        }
        plan.scope = if self.always_all_props {
            Scope::Everything
        } else if self.all_props {
            Scope::Answered
        } else {
            Scope::Promised
        };
        plan.devices = view.devices.clone();
        plan.offline = self.offline;
        plan.null_platform = self.null_platform;
        plan.null_behavior = view.format == Format::Human && view.is_whole();
        plan
    }

    fn write(&self, out: &mut dyn Write, report: &Report, view: &View) -> Result<()> {
        // "0 platforms" would be a false answer, but a reader of JSON still needs a document.
        if !self.json && report.problems.iter().any(|problem| problem.kind == ProblemKind::NoLoader)
        {
            return Ok(());
        }
        if self.summary {
            summary::write(out, report, &view.devices, self.color.screen())?;
        } else {
            format::write_report(out, report, view)?;
        }
        Ok(out.flush()?)
    }

    fn write_saved(&self, out: &mut dyn Write, report: &Report) -> Result<()> {
        let mut view = self.view();
        source::require_devices(report, &view.devices)?;
        if view.devices.is_empty() {
            view.devices.clone_from(&report.saved_devices);
        }
        check_patterns(&view, Some(report))?;
        let mut properties = report.devices().flat_map(|device| device.properties().iter());
        if self.image_formats && !properties.any(|(property, _)| property.is_image_formats()) {
            terminal::warn(
                "the saved report has no image formats; save it with --json --image-formats",
            );
        }
        self.write(out, report, &view)
    }
}

/// Fails if a `--prop` matches nothing. A saved report may know properties that we don't.
fn check_patterns(view: &View, saved: Option<&Report>) -> Result<()> {
    let platforms = saved.iter().flat_map(|report| &report.platforms);
    let all = platforms.flat_map(Platform::all_properties);
    let unknown: Vec<_> = all.flat_map(|properties| properties.unknown().keys()).collect();
    for pattern in &view.patterns {
        if !catalog::all().any(|property| pattern.matches(property))
            && !unknown.iter().any(|key| pattern.matches_key(key))
        {
            bail!("no property's name contains {pattern}{}", pattern.suggestion());
        }
    }
    Ok(())
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    ensure!(
        arguments.json || !arguments.with_host,
        "--with-host adds to the JSON report; give --json too, or -H to name the host on each line"
    );
    let paths = [&arguments.files[..], &arguments.load.load].concat();
    if paths.is_empty() { live(&arguments, out) } else { saved(&arguments, &paths, out) }
}

/// Prints this machine's report.
fn live(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let view = arguments.view();
    check_patterns(&view, None)?;
    let (plan, probe) = (arguments.plan(&view), arguments.timeout.probe(arguments.json));
    let report = if arguments.with_host {
        cards::live(&plan, &probe, &arguments.sysroot.root()?, WithNvml::Yes)?
    } else {
        source::live(&plan, &probe)?
    };
    if arguments.label {
        let name = arguments
            .sysroot
            .host_name()?
            .context("-H: the system does not say this host's name")?;
        arguments.write(&mut LabelledLines::new(out, &name), &report, &view)?;
    } else {
        arguments.write(out, &report, &view)?;
    }
    // Scripts grep stderr too, so the hint is for terminals only.
    if !arguments.json && report.devices().next().is_none() && std::io::stderr().is_terminal() {
        terminal::warn("no OpenCL device was found; `clinfo doctor` can say why");
    }
    Ok(source::unless_incomplete(&report, Status::Done))
}

/// Prints saved reports.
fn saved(arguments: &Arguments, paths: &[PathBuf], out: &mut dyn Write) -> Result<Status> {
    let hosts = Hosts::find(paths, arguments.load.show_unread)?;
    let mut status = Status::Done;
    for host in hosts.read(&|_| true, |_, report| report) {
        status = status.worst(host.warn());
        let written = match &host.report {
            Err(_) if host.is_named => continue,
            _ if arguments.label => write_labelled(arguments, &host, out),
            Ok(report) if hosts.is_one_file() || arguments.json => {
                arguments.write_saved(out, report)
            }
            Err(_) if arguments.json => continue,
            _ => write_under_heading(arguments, &host, out),
        };
        match written {
            Ok(()) => {}
            Err(error) if hosts.is_one_file() => return Err(error),
            Err(error) => {
                terminal::warn(format_args!("{}: {}", host.name, terminal::describe(&error)));
                status = Status::Usage;
            }
        }
    }
    Ok(status.worst(hosts.finish()))
}

// Each of the two forms below is a stream that we read again. So each names the host, and has one that gave
// no report too, which would otherwise pass every gate further down the pipe.

fn write_labelled(
    arguments: &Arguments,
    host: &SavedHost<Report>,
    out: &mut dyn Write,
) -> Result<()> {
    let out = &mut LabelledLines::new(out, &host.name);
    match &host.report {
        Ok(report) => arguments.write_saved(out, report),
        Err(_) => Ok(writeln!(out, "(no report)")?),
    }
}

fn write_under_heading(
    arguments: &Arguments,
    host: &SavedHost<Report>,
    out: &mut dyn Write,
) -> Result<()> {
    writeln!(out, "==> {} <==", escape(&host.name))?;
    match &host.report {
        Ok(report) => arguments.write_saved(out, report),
        Err(_) => Ok(()),
    }
}
