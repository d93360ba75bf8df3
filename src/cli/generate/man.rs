//! The man pages. Their options come from clap, and their other sections from each command's help
//! and from `manual.txt`, both of which are written as `Title:` and then its lines.

use crate::doctor::FindingKind;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

const MANUAL: &str = include_str!("manual.txt");
/// When the manual last changed.
const DATE: &str = "2026-12-26";
/// The sections that end every page, in the order that man-pages(7) gives.
const CLOSING: [&str; 4] = ["Exit status", "Environment", "Files", "Examples"];
/// These commands never ask a driver.
const WITHOUT_DRIVERS: [&str; 2] = ["explain", "fleet"];

type HelpSection = (String, Vec<String>);

fn sections(text: &str) -> Vec<HelpSection> {
    let mut sections: Vec<HelpSection> = Vec::new();
    let mut follows_blank = true;
    for line in text.lines() {
        match (line.strip_suffix(':'), sections.last_mut()) {
            (Some(title), _) if follows_blank && !line.starts_with(' ') => {
                sections.push((title.into(), Vec::new()))
            }
            (_, Some((_, lines))) => lines.push(line.into()),
            (_, None) => sections.push(("Notes".into(), vec![line.into()])),
        }
        follows_blank = line.is_empty();
    }
    for (_, lines) in &mut sections {
        lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    }
    sections
}

fn lines_of<'a>(sections: &'a [HelpSection], title: &str) -> impl Iterator<Item = &'a String> {
    let title = title.to_owned();
    sections.iter().filter(move |section| section.0 == title).flat_map(|section| &section.1)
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
    let about = command
        .get_long_about()
        .or(command.get_about())
        .map(ToString::to_string)
        .unwrap_or_default();
    let description: Vec<String> = match is_top {
        true => lines_of(&shared, "Description").cloned().collect(),
        false => about.lines().map(Into::into).collect(),
    };
    prose(Roff::new().control("SH", ["DESCRIPTION"]), description.iter()).to_writer(&mut text)?;
    man.render_options_section(&mut text)?;
    if is_top {
        man.render_subcommands_section(&mut text)?;
    }

    let mut roff = Roff::new();
    for (title, lines) in own.iter().filter(|(title, _)| !CLOSING.contains(&title.as_str())) {
        verbatim(roff.control("SH", [title.to_uppercase().as_str()]), lines.iter());
    }
    if command.get_name() == "doctor" {
        roff.control("SH", ["FINDINGS"]);
        for kind in FindingKind::ALL {
            roff.control("TP", []).text([bold(kind.id())]).text([roman(kind.explanation())]);
        }
    }
    for title in CLOSING {
        let applies = |line: &&String| {
            !WITHOUT_DRIVERS.contains(&command.get_name()) || line.contains("NO_COLOR")
        };
        let lines: Vec<_> =
            lines_of(&own, title).chain(lines_of(&shared, title).filter(applies)).collect();
        roff.control("SH", [title.to_uppercase().as_str()]);
        match title {
            _ if lines.is_empty() => roff.text([roman("None but those that it is given.")]),
            "Examples" => verbatim(&mut roff, lines.into_iter()),
            _ => definitions(&mut roff, lines.into_iter()),
        };
    }
    see_also(&mut roff, command, top).to_writer(&mut text)?;
    Ok(tidy(&String::from_utf8_lossy(&text)))
}

fn prose<'a, 'b>(roff: &'a mut Roff, lines: impl Iterator<Item = &'b String>) -> &'a mut Roff {
    lines.fold(roff, |roff, line| {
        if line.is_empty() { roff.control("PP", []) } else { roff.text([roman(line)]) }
    })
}

/// Keeps the columns.
fn verbatim<'a, 'b>(roff: &'a mut Roff, lines: impl Iterator<Item = &'b String>) -> &'a mut Roff {
    let unindented = lines.map(|line| line.strip_prefix("  ").unwrap_or(line));
    unindented.fold(roff.control("nf", []), |roff, line| roff.text([roman(line)])).control("fi", [])
}

/// A line is a term, two spaces and its meaning. One that is indented further goes on with the last.
fn definitions<'a, 'b>(
    roff: &'a mut Roff,
    lines: impl Iterator<Item = &'b String>,
) -> &'a mut Roff {
    for line in lines.filter(|line| !line.is_empty()) {
        let mut meaning = line.trim();
        if !line.starts_with("   ") {
            let term;
            (term, meaning) = meaning.split_once("  ").unwrap_or((meaning, ""));
            roff.control("TP", []).text([bold(term)]);
        }
        if !meaning.is_empty() {
            roff.text([roman(meaning.trim_start())]);
        }
    }
    roff
}

fn see_also<'a>(roff: &'a mut Roff, command: &Command, top: &Command) -> &'a mut Roff {
    let others = [top]
        .into_iter()
        .chain(top.get_subcommands())
        .filter(|other| other.get_name() != command.get_name());
    let mut names: Vec<_> =
        others.map(|other| other.get_display_name().unwrap_or("clinfo")).collect();
    names.sort();
    roff.control("SH", ["SEE ALSO"]);
    for name in names {
        roff.text([bold(name), roman("(1),")]);
    }
    roff.text([bold("libOpenCL"), roman("(7)")]).control("PP", []);
    roff.text([roman("The whole manual comes with the program, in its docs directory.")])
}

/// Each rendered piece defines the apostrophe anew, and once is enough. mandoc warns of the breaks
/// that clap_mangen puts around an empty line.
fn tidy(page: &str) -> String {
    let (preamble, _) = page.split_once(".TH").unwrap_or_default();
    let page = page.replace(preamble, "").replace(".br\n\n.br\n", ".sp\n");
    let (title, rest) = page.split_once('\n').unwrap_or_default();
    format!("{title}\n{preamble}{rest}")
}
