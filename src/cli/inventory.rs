//! `clinfo inventory`: its arguments, the reading of its reports, and the hints on stderr.

use super::cards::{self, WithNvml};
use super::hosts::Hosts;
use super::options::{ColorArgs, DeviceArgs, LoadArgs, TimeoutArgs};
use super::source;
use super::status::Status;
use super::sysroot::SysrootArgs;
use super::terminal::warn;
use crate::analysis::inventory::{HostRows, Inventory, InventoryFormat, Options, RowCounts};
use crate::analysis::requirement::{PossibleTypos, Requirement};
use crate::format::screen::Screen;
use crate::model::catalog::Property;
use crate::model::plan::Plan;
use crate::model::report::Report;
use crate::model::text::count;
use anyhow::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::Write;
use std::path::PathBuf;
use strum::VariantNames;

/// The most excused cards that stderr names. A fleet may have one in each host.
const NAMED_EXCUSED_CARDS: usize = 16;

const ABOUT: &str = "\
Print one row for each device of this machine, or of saved reports.

With --cards there is a row for each physical GPU or accelerator, whether or not it has an OpenCL \
device. Without it, stderr names each card that has none.

The rows can be filtered with the requirements of `clinfo check`, sorted, merged where they are \
equal, and printed as a table, CSV, TSV, JSON, Markdown or Prometheus metrics. A value that a report \
does not show is left blank. At a terminal the table is fitted to the window; piped, it is whole.";

const HELP: &str = "\
Examples:
  clinfo inventory                             The devices of this machine
  clinfo inventory reports/                    Those of many hosts
  clinfo inventory reports/ --group            Which models and drivers?
  clinfo inventory reports/ --sort -memory     The largest first
  clinfo inventory --where type=gpu --count    How many GPUs?
  clinfo inventory -c name,cl_khr_fp64         Other columns
  clinfo inventory --cards                     Slots, serials and links
  clinfo inventory --cards -w devices=none     The cards that OpenCL has lost
  clinfo inventory --format prometheus         Metrics for node_exporter

Exit status:
  0  done, even if there is no device
  2  bad usage, or an unreadable file; the other files are listed
  3  a report is incomplete: no loader, or a driver failed; the rest is listed";

fn format_parser() -> impl TypedValueParser<Value = InventoryFormat> {
    PossibleValuesParser::new(InventoryFormat::VARIANTS)
        .try_map(|name| name.parse::<InventoryFormat>())
}

/// Print one row for each device of this machine, or of saved reports
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// Saved or pasted reports, or directories of them; the file names label the hosts; - is standard input
    #[arg(value_name = "FILE|DIR", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// One row for each physical card, with the columns pci-address, vendor, model, kernel-driver, devices, serial, uuid, vbios, slot, link-width, link-speed, max-link-width, max-link-speed, numa-node, cpus, partition and node; state, excuse and index on request
    #[arg(long)]
    cards: bool,

    /// The columns, separated by commas: any property, extension or OpenCL C feature, or host, id, model, opencl-version, pci-address, same-as
    #[arg(short, long, value_name = "COLUMN", value_delimiter = ',')]
    columns: Vec<String>,

    /// Order the rows by these columns, separated by commas; a - before one puts the greatest first
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', allow_hyphen_values = true)]
    sort: Vec<String>,

    /// Only rows that meet this requirement, as in `clinfo check`; with --cards it may name a card's column; may be repeated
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

    /// Leave out the headings of a table, CSV, TSV or Markdown
    #[arg(long)]
    no_header: bool,

    #[command(flatten)]
    selection: DeviceArgs,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    sysroot: SysrootArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

impl Arguments {
    fn inventory(&self, is_saved: bool) -> Result<Inventory> {
        let options = Options {
            cards: self.cards,
            devices: self.selection.devices.clone(),
            format: if self.json { InventoryFormat::Json } else { self.format },
            header: !self.no_header,
            group: self.group,
            count: self.count,
            is_saved,
        };
        Inventory::new(options, &self.columns, &self.sort, &self.requirements).map_err(Error::msg)
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    let paths = [&arguments.paths[..], &arguments.load.load].concat();
    let inventory = arguments.inventory(!paths.is_empty())?;
    for warning in inventory.all_requirements().flat_map(Requirement::warnings) {
        warn(warning);
    }
    let plan = inventory.plan();
    let typos = PossibleTypos::of(inventory.all_requirements());
    let screen = arguments.color.screen();

    let mut status = Status::Done;
    let counts;
    if paths.is_empty() {
        let report = live_report(&arguments, &inventory, &plan)?;
        let mut rows = std::iter::once(inventory.list(None, &report, &typos));
        counts = write(out, &inventory, &mut rows, &typos, screen)?;
        status = source::unless_incomplete(&report, status);
    } else {
        let hosts = Hosts::find(&paths, arguments.load.show_unread)?;
        let wanted = |property: &Property| plan.wants(property);
        let read = hosts.read(&wanted, |name, report| inventory.list(Some(name), &report, &typos));
        let mut rows = read.map(|host| {
            status = status.worst(host.warn());
            host.report.unwrap_or_else(|_| HostRows::unreadable(host.name))
        });
        counts = write(out, &inventory, &mut rows, &typos, screen)?;
        drop(rows);
        status = status.worst(hosts.finish());
    }
    if let Some(hint) = hint(&inventory, counts, status) {
        warn(hint);
    }
    // Scripts that read such reports every day would get this every day.
    if inventory.options.is_saved && counts.reports_without_cards > 0 && screen.width.is_some() {
        warn(format_args!(
            "a card without a device would not show in {}; save with --json --with-host",
            count(counts.reports_without_cards, "report")
        ));
    }
    Ok(status)
}

/// Asks this machine's drivers, and its system for the cards.
fn live_report(arguments: &Arguments, inventory: &Inventory, plan: &Plan) -> Result<Report> {
    let probe = arguments.timeout.probe(inventory.options.format == InventoryFormat::Json);
    // Only a run that asks every device can show that a card has none.
    if !plan.devices.is_empty() {
        return source::live(plan, &probe);
    }
    let nvml = if inventory.needs_nvml() { WithNvml::Yes } else { WithNvml::No };
    let report = cards::live(plan, &probe, &arguments.sysroot.root()?, nvml)?;
    source::require_devices(&report, &inventory.options.devices)?;
    Ok(report)
}

/// Prints the rows, and then names the cards that have no device. It returns the counts of all hosts.
fn write(
    out: &mut dyn Write,
    inventory: &Inventory,
    hosts: &mut dyn Iterator<Item = HostRows>,
    typos: &PossibleTypos,
    screen: Screen,
) -> Result<RowCounts> {
    // A name that looks misspelt is an error unless some device has it. Rows are held back until
    // that is settled, so that nothing is printed before the error.
    let mut held = Vec::new();
    while !typos.are_confirmed() {
        let Some(host) = hosts.next() else { break };
        held.push(host);
    }
    typos.reject_unconfirmed()?;
    let mut counts = RowCounts::default();
    let mut notes = Vec::new();
    let mut excused_cards = 0;
    let all_hosts = held.into_iter().chain(hosts).inspect(|host| {
        counts.add(host.counts);
        for note in &host.card_notes {
            excused_cards += usize::from(note.is_excused);
            if note.is_excused && excused_cards > NAMED_EXCUSED_CARDS {
                continue;
            }
            notes.push(match &host.host {
                Some(name) => format!("{name}: {}", note.text),
                None => note.text.clone(),
            });
        }
    });
    inventory.write(out, all_hosts, screen)?;
    out.flush()?;
    for note in notes {
        warn(note);
    }
    if excused_cards > NAMED_EXCUSED_CARDS {
        let more = count(excused_cards - NAMED_EXCUSED_CARDS, "more card");
        warn(format_args!("{more} with an excuse for having no device; --cards lists all"));
    }
    Ok(counts)
}

/// Why rows or cells are missing, where the user may not know.
fn hint(inventory: &Inventory, counts: RowCounts, status: Status) -> Option<String> {
    let options = &inventory.options;
    let noun = if options.cards { "card" } else { "device" };
    if counts.selected > 0 && counts.measured == 0 && inventory.needs_measurements() {
        return Some(
            "no device has measurements; only a report of `clinfo bench --json` has them".into(),
        );
    }
    if counts.undecided > 0 {
        let rows = count(counts.undecided, noun);
        return Some(format!("left out {rows} whose report does not show what --where asks about"));
    }
    if counts.untyped_devices > 0 {
        let devices = count(counts.untyped_devices, "device");
        return Some(format!(
            "left out {devices} whose report does not show a type, and so may be no card"
        ));
    }
    let is_empty_table = counts.listed == 0 && options.format.is_for_people() && !options.count;
    // With that status, stderr has named an unreadable file already.
    if !is_empty_table || status == Status::Usage {
        return None;
    }
    let reason = if counts.selected > 0 {
        let advice = if options.cards { "" } else { "; `clinfo check` says why" };
        format!("0 of {} meet the requirements{advice}", count(counts.selected, noun))
    } else if options.cards && !options.devices.is_empty() {
        "no card has a device that -d names".into()
    } else if options.cards && !options.is_saved {
        "no GPU or accelerator was found".into()
    } else if !options.is_saved {
        "no OpenCL device was found; `clinfo doctor` can say why".into()
    } else if options.devices.is_empty() {
        format!("no report has a {noun}")
    } else {
        "no report has a device that -d names".into()
    };
    Some(reason)
}
