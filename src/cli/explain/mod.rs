//! `clinfo explain`: finds the topics that match what was typed, and prints or lists them.

mod topic;

use super::options::ColorArgs;
use super::status::Status;
use crate::analysis::requirement::parse;
use crate::format::screen::{Screen, Tone};
use crate::model::text::{count, did_you_mean, escape};
use anyhow::{Result, bail};
use std::io::{self, Write};
pub use topic::ExplainTopic;

const HELP: &str = "\
Examples:
  clinfo explain max-mem-alloc-size      A property, by any of its names
  clinfo explain 'Global memory size'    The same by its label in the report
  clinfo explain cl_khr_fp64             An extension, or an OpenCL C feature
  clinfo explain -54                     An error code, by number or name
  clinfo explain min-image2d-width       A rule of lint
  clinfo explain driver-not-registered   A finding of doctor
  clinfo explain svm                     List all that have svm in their name

Exit status:
  0  something has that name, or has it as a part of its name
  2  nothing has, or other bad usage";

/// Say what a property, extension, error code, rule or finding means
///
/// For a property it gives the meaning, the query's id, its type and unit, the version or
/// extension that brings it, the names that requirements take for it, and the least that the
/// specification allows. For an extension or an OpenCL C feature it gives the queries that belong
/// to it. It asks no driver.
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A property's key, label or id, an extension, a feature, an error's name or number, a rule or a finding, in any case, with - or _; a part of a name lists the matches
    #[arg(value_name = "TOPIC", required = true, allow_negative_numbers = true)]
    words: Vec<String>,

    #[command(flatten)]
    color: ColorArgs,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    // A label has spaces in it, and people leave out the quotes.
    let typed = arguments.words.join(" ");
    let screen = arguments.color.screen();
    let mut topics = named(&typed);
    if let (Some(code), []) = (topic::error_code(&typed), &topics[..]) {
        bail!(
            "{code} is no error code that Khronos has registered; a driver or a library may have its own"
        );
    }
    if topics.is_empty() {
        topics = ExplainTopic::all().filter(|topic| topic.has_in_name(&typed)).collect();
        if topics.len() > 1 {
            list(out, &typed, &topics, screen)?;
            return Ok(Status::Done);
        }
    }
    if topics.is_empty() {
        // The words may be several names, as from a report's list of extensions.
        for word in typed.split_whitespace() {
            // A raw report has a revision after each name.
            let found = named(word.split_once(':').map_or(word, |(name, _)| name));
            if found.is_empty() {
                bail!(unknown(if topics.is_empty() { &typed } else { word }));
            }
            topics.extend(found);
        }
        // Programs print an error's name and then its code.
        topics.dedup_by_key(|topic| topic.name());
    }
    for (index, topic) in topics.into_iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        explain(out, topic, screen)?;
    }
    Ok(Status::Done)
}

fn named(typed: &str) -> Vec<ExplainTopic> {
    ExplainTopic::all().filter(|topic| topic.is_named(typed)).collect()
}

/// The error for a name that no topic has.
fn unknown(typed: &str) -> String {
    let hint = did_you_mean(typed, ExplainTopic::all().map(ExplainTopic::short_name));
    if parse::is_extension(typed) {
        // Anyone may name an extension, so one that we lack may well exist.
        format!(
            "this release has no description of '{typed}', though a driver may have an extension or feature of that name{hint}"
        )
    } else {
        format!("no property, extension, error code, rule or finding is named '{typed}'{hint}")
    }
}

/// Writes all that is known of one topic.
fn explain(out: &mut dyn Write, topic: ExplainTopic, screen: Screen) -> io::Result<()> {
    let name = screen.paint(Tone::Heading, topic.name());
    screen.wrap(out, "", 2, &format!("{name} ({})", topic.kind()))?;
    for sentence in topic.sentences() {
        screen.wrap(out, "  ", 2, &sentence)?;
    }
    let details = topic.details();
    if !details.is_empty() {
        writeln!(out)?;
    }
    for (label, text) in details {
        let prefix = format!("  {label:10}");
        screen.wrap(out, &prefix, prefix.len() + 2, &text)?;
    }
    Ok(())
}

/// Writes the names of the topics, under a heading for each kind.
fn list(
    out: &mut dyn Write,
    typed: &str,
    topics: &[ExplainTopic],
    screen: Screen,
) -> io::Result<()> {
    let heading = format!("{} have '{}' in them:", count(topics.len(), "name"), escape(typed));
    screen.wrap(out, "", 2, &heading)?;
    for group in topics.chunk_by(|topic, next| topic.kind() == next.kind()) {
        writeln!(out, "{}", screen.paint(Tone::Heading, &format!("{}:", group[0].kind())))?;
        for topic in group {
            writeln!(out, "  {}", topic.name())?;
        }
    }
    Ok(())
}
