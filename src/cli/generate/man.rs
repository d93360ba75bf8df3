//! The man pages. Their options come from clap, and their other sections from each command's help
//! and from `manual.txt`, both of which are written as `Title:` and then its lines.

use crate::doctor::FindingKind;
use crate::package::PackageFault;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

const MANUAL: &str = include_str!("manual.txt");
/// When the manual last changed.
const DATE: &str = "2026-12-30";
/// The sections that end every page, in the order that man-pages(7) gives.
const CLOSING: [&str; 4] = ["Exit status", "Environment", "Files", "Examples"];
/// These commands never ask a driver.
const WITHOUT_DRIVERS: [&str; 3] = ["explain", "fleet", "package"];

/// A `Title:` and the lines below it.
struct HelpSection {
    title: String,
    lines: Vec<String>,
}

/// Lines before the first title go under "Notes".
fn sections(text: &str) -> Vec<HelpSection> {
    let mut sections: Vec<HelpSection> = Vec::new();
    let mut follows_blank = true;
    for line in text.lines() {
        if follows_blank && !line.starts_with(' ') && line.ends_with(':') {
            let title = line.trim_end_matches(':').into();
            sections.push(HelpSection { title, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push(line.into());
        } else {
            sections.push(HelpSection { title: "Notes".into(), lines: vec![line.into()] });
        }
        follows_blank = line.is_empty();
    }
    for section in &mut sections {
        while section.lines.last().is_some_and(String::is_empty) {
            section.lines.pop();
        }
    }
    sections
}

fn lines_of(sections: &[HelpSection], title: &str) -> Vec<String> {
    let titled = sections.iter().filter(|section| section.title == title);
    titled.flat_map(|section| section.lines.clone()).collect()
}

/// The file name and the text of each page.
pub fn pages(mut top: Command) -> io::Result<Vec<(String, String)>> {
    top.build();
    let mut pages = Vec::new();
    for command in top.get_subcommands().chain([&top]) {
        let name = command.get_display_name().unwrap_or(command.get_name());
        pages.push((format!("{name}.1"), page(command, &top)?));
    }
    Ok(pages)
}

fn page(command: &Command, top: &Command) -> io::Result<String> {
    let is_top = command.has_subcommands();
    let shared = sections(MANUAL);
    let own = sections(&command.get_after_help().map(ToString::to_string).unwrap_or_default());
    let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
    let man = Man::new(command.clone().version(None))
        .title(title)
        .date(DATE)
        .source(concat!("clinfo-rs ", env!("CARGO_PKG_VERSION")))
        .manual("User Commands");
    let mut text = Vec::new();
    man.render_title(&mut text)?;
    man.render_name_section(&mut text)?;
    man.render_synopsis_section(&mut text)?;
    let description = if is_top {
        lines_of(&shared, "Description")
    } else {
        let about = command.get_long_about().or(command.get_about());
        about.cloned().unwrap_or_default().to_string().lines().map(Into::into).collect()
    };
    description_section(&description).to_writer(&mut text)?;
    man.render_options_section(&mut text)?;
    if is_top {
        man.render_subcommands_section(&mut text)?;
    }

    let mut roff = Roff::new();
    for section in &own {
        if !CLOSING.contains(&section.title.as_str()) {
            roff.control("SH", [section.title.to_uppercase().as_str()]);
            verbatim(&mut roff, &section.lines);
        }
    }
    let findings: Vec<_> = match command.get_name() {
        "doctor" => FindingKind::ALL.iter().map(|kind| (kind.id(), kind.explanation())).collect(),
        "package" => PackageFault::ALL.iter().map(|kind| (kind.id(), kind.explanation())).collect(),
        _ => Vec::new(),
    };
    if !findings.is_empty() {
        roff.control("SH", ["FINDINGS"]);
    }
    for (id, explanation) in findings {
        roff.control("TP", []).text([bold(id)]).text([roman(explanation)]);
    }
    for title in CLOSING {
        let mut shared_lines = lines_of(&shared, title);
        if WITHOUT_DRIVERS.contains(&command.get_name()) {
            // The other shared variables and files are those of the loader and the drivers.
            shared_lines.retain(|line| line.contains("NO_COLOR"));
        }
        let lines = [lines_of(&own, title), shared_lines].concat();
        roff.control("SH", [title.to_uppercase().as_str()]);
        if lines.is_empty() {
            roff.text([roman("None but those that it is given.")]);
        } else if title == "Examples" {
            verbatim(&mut roff, &lines);
        } else {
            definitions(&mut roff, &lines);
        }
    }
    see_also(&mut roff, command, top);
    roff.to_writer(&mut text)?;
    Ok(tidy(&String::from_utf8_lossy(&text)))
}

/// An empty line starts a paragraph.
fn description_section(lines: &[String]) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["DESCRIPTION"]);
    for line in lines {
        if line.is_empty() {
            roff.control("PP", []);
        } else {
            roff.text([roman(line)]);
        }
    }
    roff
}

/// Adds the lines without filling them, so that their columns stay.
fn verbatim(roff: &mut Roff, lines: &[String]) {
    roff.control("nf", []);
    for line in lines {
        roff.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
    }
    roff.control("fi", []);
}

/// A line is a term, two spaces and its meaning. A line that is indented further continues the
/// meaning above it.
fn definitions(roff: &mut Roff, lines: &[String]) {
    for line in lines.iter().filter(|line| !line.is_empty()) {
        let mut meaning = line.trim();
        if !line.starts_with("   ") {
            let (term, rest) = meaning.split_once("  ").unwrap_or((meaning, ""));
            roff.control("TP", []).text([bold(term)]);
            meaning = rest;
        }
        if !meaning.is_empty() {
            roff.text([roman(meaning.trim_start())]);
        }
    }
}

fn see_also(roff: &mut Roff, command: &Command, top: &Command) {
    let others = [top]
        .into_iter()
        .chain(top.get_subcommands())
        .filter(|other| other.get_name() != command.get_name());
    let mut names: Vec<_> =
        others.map(|other| other.get_display_name().unwrap_or("clinfo")).collect();
    names.sort_unstable();
    roff.control("SH", ["SEE ALSO"]);
    for name in names {
        roff.text([bold(name), roman("(1),")]);
    }
    roff.text([bold("libOpenCL"), roman("(7)")]).control("PP", []);
    roff.text([roman("The whole manual comes with the program, in its docs directory.")]);
}

/// Each rendered piece defines the apostrophe anew, and once is enough. mandoc warns of the breaks
/// that clap_mangen puts around an empty line.
fn tidy(page: &str) -> String {
    let (preamble, _) = page.split_once(".TH").unwrap_or_default();
    let page = page.replace(preamble, "").replace(".br\n\n.br\n", ".sp\n");
    let (title, rest) = page.split_once('\n').unwrap_or_default();
    format!("{title}\n{preamble}{rest}")
}
