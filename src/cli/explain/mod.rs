//! `clinfo explain`: finds the topics that match what was typed, and prints or lists them.

mod topic;

use super::options::ColorArgs;
use super::status::Status;
use crate::format::screen::{Screen, Tone};
use crate::model::text::{count, did_you_mean, escape};
use anyhow::{Result, bail};
use std::io::{self, Write};
pub use topic::ExplainTopic;

const HELP: &str = "\
Examples:
  clinfo explain max-mem-alloc-size      A property, by any of its names
  clinfo explain 'Global memory size'    The same by its label in the report
  clinfo explain min-image2d-width       A rule of lint
  clinfo explain driver-not-registered   A finding of doctor
  clinfo explain svm                     List all that have svm in their name

Exit status:
  0  something has that name, or has it as a part of its name
  2  nothing has, or other bad usage";

/// Say what a property, a lint rule or a doctor finding means
///
/// For a property it gives the meaning, the query's id, its type and unit, the version or
/// extension that brings it, the names that requirements take for it, and the least that the
/// specification allows. It asks no driver.
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A property's key, label or id, a rule or a finding, in any case, with - or _; a part of a name lists the matches
    #[arg(value_name = "TOPIC", required = true)]
    words: Vec<String>,

    #[command(flatten)]
    color: ColorArgs,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status> {
    // A label has spaces in it, and people leave out the quotes.
    let typed = arguments.words.join(" ");
    let screen = arguments.color.screen();
    let mut topics: Vec<_> = ExplainTopic::all().filter(|topic| topic.is_named(&typed)).collect();
    if topics.is_empty() {
        topics = ExplainTopic::all().filter(|topic| topic.has_in_name(&typed)).collect();
        if topics.len() > 1 {
            list(out, &typed, &topics, screen)?;
            return Ok(Status::Done);
        }
    }
    if topics.is_empty() {
        let hint = did_you_mean(&typed, ExplainTopic::all().map(ExplainTopic::short_name));
        bail!("no property, lint rule or doctor finding is named '{typed}'{hint}");
    }
    for (index, topic) in topics.into_iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        explain(out, topic, screen)?;
    }
    Ok(Status::Done)
}

/// Writes all that is known of one topic.
fn explain(out: &mut dyn Write, topic: ExplainTopic, screen: Screen) -> io::Result<()> {
    let name = screen.paint(Tone::Heading, topic.name());
    screen.wrap(out, "", 2, &format!("{name} ({})", topic.kind()))?;
    for sentence in topic.sentences() {
        screen.wrap(out, "  ", 2, &sentence)?;
    }
    if let ExplainTopic::Property(property) = topic {
        writeln!(out)?;
        for (label, text) in topic::details(property) {
            let prefix = format!("  {label:10}");
            screen.wrap(out, &prefix, prefix.len() + 2, &text)?;
        }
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
