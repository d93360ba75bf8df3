//! `clinfo inventory`.

use super::hosts::Hosts;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::source;
use super::status::Status;
use super::terminal::warn;
use crate::analysis::inventory::{DeviceCounts, HostRows, Inventory, InventoryFormat, Options};
use crate::analysis::requirement::{PossibleTypos, Requirement, parse};
use crate::model::catalog::Property;
use crate::model::text::count;
use anyhow::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::Write;
use std::path::PathBuf;

const ABOUT: &str = "\
Print one row for each device of this machine, or of saved reports.

The rows can be filtered with the requirements of `clinfo check`, sorted, merged where they are \
equal, and printed as a table, CSV, JSON, Markdown or Prometheus metrics. A value that a report \
does not show is left blank. At a terminal the table is fitted to the window; piped, it is whole.";

const HELP: &str = "\
Examples:
  clinfo inventory                             The devices of this machine
  clinfo inventory reports/                    Those of many hosts
  clinfo inventory reports/ --group            Which models and drivers?
  clinfo inventory reports/ --sort -memory     The largest first
  clinfo inventory --where type=gpu --count    How many GPUs?
  clinfo inventory -c name,cl_khr_fp64         Other columns
  clinfo inventory --format prometheus         Metrics for node_exporter

Exit status:
  0  done, even if there is no device
  2  bad usage, or an unreadable file; the other files are listed
  3  a report is incomplete: no loader, or a driver failed; the rest is listed";

const FORMATS: [(&str, InventoryFormat); 5] = [
    ("table", InventoryFormat::Table),
    ("csv", InventoryFormat::Csv),
    ("json", InventoryFormat::Json),
    ("markdown", InventoryFormat::Markdown),
    ("prometheus", InventoryFormat::Prometheus),
];

fn format_parser() -> impl TypedValueParser<Value = InventoryFormat> {
    PossibleValuesParser::new(FORMATS.map(|(name, _)| name))
        .map(|typed| FORMATS.into_iter().find(|(name, _)| *name == typed).unwrap_or_default().1)
}

/// Print one row for each device of this machine, or of saved reports
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// Saved or pasted reports, or directories of them; the file names label the hosts; - is standard input
    #[arg(value_name = "FILE|DIR", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The columns, separated by commas: any property, extension or OpenCL C feature, or host, id, opencl-version, pci-address, same-as
    #[arg(short, long, value_name = "PROPERTY", value_delimiter = ',')]
    columns: Vec<String>,

    /// Order the rows by these columns, separated by commas; a - before one puts the greatest first
    #[arg(long, value_name = "PROPERTY", value_delimiter = ',', allow_hyphen_values = true)]
    sort: Vec<String>,

    /// Only devices that meet this requirement, as in `clinfo check`; may be repeated
    #[arg(short = 'w', long = "where", value_name = "REQUIREMENT")]
    requirements: Vec<String>,

    /// Print only the number of rows
    #[arg(long)]
    count: bool,

    /// Merge equal rows, with their count and their hosts, the rarest last
    #[arg(long)]
    group: bool,

    /// How to print the rows
    #[arg(long, value_parser = format_parser(), default_value = "table", overrides_with = "json")]
    format: InventoryFormat,

    /// The same as --format json
    #[arg(long, overrides_with = "format")]
    json: bool,

    /// Leave out the headings of a table, of CSV or of Markdown
    #[arg(long)]
    no_header: bool,

    #[command(flatten)]
    selection: DeviceArgs,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

impl Arguments {
    fn query(&self, is_saved: bool) -> Result<Inventory> {
        let requirements = self.requirements.iter().map(|text| parse::one(text));
        let options = Options {
            requirements: requirements.collect::<Result<_, _>>()?,
            devices: self.selection.devices.clone(),
            format: if self.json { InventoryFormat::Json } else { self.format },
            header: !self.no_header,
            group: self.group,
            count: self.count,
            is_saved,
        };
        Inventory::new(options, &self.columns, &self.sort).map_err(Error::msg)
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let paths = [&arguments.paths[..], &arguments.load.load].concat();
    let query = arguments.query(!paths.is_empty())?;
    query.all_requirements().flat_map(Requirement::warnings).for_each(warn);
    let (plan, typos) = (query.plan(), PossibleTypos::of(query.all_requirements()));
    let mut write = |listings: &mut dyn Iterator<Item = HostRows>| -> Result<DeviceCounts> {
        // Nothing is printed until each doubtful name is known to be no misspelling.
        let mut held = Vec::new();
        while !typos.are_confirmed() {
            let Some(listing) = listings.next() else { break };
            held.push(listing);
        }
        typos.reject_unconfirmed()?;
        let mut tally = DeviceCounts::default();
        let listings = held.into_iter().chain(listings).inspect(|listing| tally.add(listing.tally));
        query.write(out, listings, arguments.color.screen())?;
        out.flush()?;
        Ok(tally)
    };

    let (tally, status) = if paths.is_empty() {
        let report = source::live(
            &plan,
            &arguments.timeout.probe(query.options.format == InventoryFormat::Json),
        )?;
        let tally = write(&mut [query.list(None, &report, &typos)].into_iter())?;
        (tally, source::unless_incomplete(&report, Status::Done))
    } else {
        let hosts = Hosts::find(&paths, arguments.load.show_unread)?;
        let wanted = |property: &Property| plan.wants(property);
        let mut status = Status::Done;
        let read = hosts.read(&wanted, |name, report| query.list(Some(name), &report, &typos));
        let tally = write(&mut read.map(|host| {
            status = status.worst(host.warn());
            host.report.unwrap_or_else(|_| HostRows::unreadable(host.name))
        }))?;
        (tally, status.worst(hosts.finish()))
    };
    hint(&query, tally, status).into_iter().for_each(warn);
    Ok(status)
}

/// Why rows or cells are missing, where the user may not know.
fn hint(query: &Inventory, tally: DeviceCounts, status: Status) -> Option<String> {
    let Options { format, is_saved, devices, .. } = &query.options;
    let is_empty_table = tally.listed == 0 && format.is_for_people() && !query.options.count;
    Some(if tally.devices > 0 && tally.measured == 0 && query.needs_measurements() {
        "no device has measurements; only a report of `clinfo bench --json` has them".into()
    } else if tally.undecided > 0 {
        let devices = count(tally.undecided, "device");
        format!("left out {devices} whose report does not show what --where asks about")
    } else if !is_empty_table || status == Status::Usage {
        return None;
    } else if tally.devices > 0 {
        let devices = count(tally.devices, "device");
        format!("0 of {devices} meet the requirements; `clinfo check` says why")
    } else if !is_saved {
        "no OpenCL device was found; `clinfo doctor` can say why".into()
    } else if devices.is_empty() {
        "no report has a device".into()
    } else {
        "no report has a device that -d names".into()
    })
}
