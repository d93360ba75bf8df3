//! The differences, for people. Like `diff`, it prints nothing when there are none.

use super::values::{Detail, ShownAnswer};
use super::{ChangeStatus, Differences, SubjectChange};
use crate::format::screen::{Screen, Tone};
use crate::model::catalog::{Member, Owner, Property, by_name};
use crate::model::text::escape;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

/// One thing that is said of a property.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ChangeLine {
    Value {
        old: String,
        new: String,
    },
    Removed(Member),
    Added(Member),
    /// The old and the new revision of an extension.
    Revised(Member, Member),
}

/// The lines of an entry, each with the key of its property.
pub(super) type ChangeLines = Vec<(String, ChangeLine)>;

pub fn write(out: &mut dyn Write, differences: &Differences, screen: Screen) -> io::Result<()> {
    for (entry, lines) in without_repeats(differences) {
        let subject = [Some(entry.subject.into()), place(entry)].into_iter().flatten();
        let subject = subject.collect::<Vec<String>>().join(" ");
        write_heading(out, entry.status, &subject, &entry.name, screen)?;
        write_lines(out, &lines, screen)?;
    }
    Ok(())
}

/// `0:0`, or `0:0 -> 0:1` if it moved.
pub(super) fn place(entry: &SubjectChange) -> Option<String> {
    match (&entry.old, &entry.new) {
        (Some(old), Some(new)) if old != new => Some(format!("{old} -> {new}")),
        (old, new) => old.clone().or(new.clone()),
    }
}

/// Each entry with its lines. An extension stands in a device's list, in its platform's, and in
/// both again with a version. Its change is said at the first of these.
pub(super) fn without_repeats(differences: &Differences) -> Vec<(&SubjectChange, ChangeLines)> {
    let mut all: Vec<_> = differences.changes.iter().map(|one| (one, lines(one))).collect();
    let mut said_of_platform = HashSet::new();
    for (entry, lines) in all.iter_mut().filter(|(entry, _)| entry.subject == "device") {
        let mut said = HashSet::new();
        lines.retain(|line| about_extension(line).is_none_or(|news| said.insert(news)));
        said_of_platform.extend(said.into_iter().map(|news| (entry.platform, news)));
    }
    for (entry, lines) in all.iter_mut().filter(|(entry, _)| entry.subject == "platform") {
        let mut is_first = |news| said_of_platform.insert((entry.platform, news));
        lines.retain(|line| about_extension(line).is_none_or(&mut is_first));
    }
    all.retain(|(entry, lines)| entry.status != ChangeStatus::Changed || !lines.is_empty());
    all
}

/// What a line says of an extension, in a form that is the same in each of the four lists.
fn about_extension((key, line): &(String, ChangeLine)) -> Option<ChangeLine> {
    let bare = |member: &Member| Member { version: None, ..member.clone() };
    is_extension_list(key).then(|| match line {
        ChangeLine::Removed(member) => Some(ChangeLine::Removed(bare(member))),
        ChangeLine::Added(member) => Some(ChangeLine::Added(bare(member))),
        ChangeLine::Revised(..) => Some(line.clone()),
        ChangeLine::Value { .. } => None,
    })?
}

fn is_extension_list(key: &str) -> bool {
    let plain = [Owner::Device, Owner::Platform].map(Owner::extensions);
    let mut lists = plain.into_iter().chain(plain.into_iter().filter_map(Property::with_versions));
    by_name(key).is_some_and(|property| lists.any(|list| list == property))
}

fn lines(entry: &SubjectChange) -> ChangeLines {
    let mut lines = Vec::new();
    for change in &entry.properties {
        let of_property = match &change.detail {
            Detail::Value { old, new } => {
                vec![ChangeLine::Value { old: side(old), new: side(new) }]
            }
            Detail::Members { added, removed } => {
                member_lines(removed, added, is_extension_list(&change.property))
            }
        };
        lines.extend(of_property.into_iter().map(|line| (change.property.clone(), line)));
    }
    lines
}

fn member_lines(removed: &[Member], added: &[Member], are_extensions: bool) -> Vec<ChangeLine> {
    let revisions = added.iter().filter(|_| are_extensions);
    let mut revisions: HashMap<_, _> = revisions.map(|new| (&new.name, new)).collect();
    let (mut lines, mut revised) = (Vec::new(), HashSet::new());
    for old in removed {
        lines.push(match revisions.remove(&old.name) {
            Some(new) => {
                revised.insert(new);
                ChangeLine::Revised(old.clone(), new.clone())
            }
            None => ChangeLine::Removed(old.clone()),
        });
    }
    lines.extend(added.iter().filter(|new| !revised.contains(new)).cloned().map(ChangeLine::Added));
    lines
}

fn side(shown: &Option<ShownAnswer>) -> String {
    match shown {
        None => "(not reported)".into(),
        Some(ShownAnswer { text, .. }) if text.is_empty() => "(empty)".into(),
        Some(ShownAnswer { text, .. }) => text.clone(),
    }
}

pub(super) fn write_heading(
    out: &mut dyn Write,
    status: ChangeStatus,
    subject: &str,
    name: &str,
    screen: Screen,
) -> io::Result<()> {
    let word = match status {
        ChangeStatus::Added => screen.paint(Tone::Good, "added"),
        ChangeStatus::Removed => screen.paint(Tone::Bad, "removed"),
        ChangeStatus::Changed => screen.paint(Tone::Warning, "changed"),
    };
    let colon = if name.is_empty() { "" } else { ": " };
    screen.wrap(out, &format!("{word} "), 6, &format!("{subject}{colon}{}", escape(name)))
}

pub(super) fn write_lines(
    out: &mut dyn Write,
    lines: &ChangeLines,
    screen: Screen,
) -> io::Result<()> {
    let old = |text: &str| screen.paint(Tone::Bad, &escape(text));
    let new = |text: &str| screen.paint(Tone::Good, &escape(text));
    for of_property in lines.chunk_by(|one, other| one.0 == other.0) {
        let key = escape(&of_property[0].0);
        if !matches!(of_property[0].1, ChangeLine::Value { .. }) {
            screen.wrap(out, "  ", 6, &format!("{key}:"))?;
        }
        for (_, line) in of_property {
            let (indent, text) = match line {
                ChangeLine::Value { old: before, new: after } => {
                    ("  ", format!("{key}: {} -> {}", old(before), new(after)))
                }
                ChangeLine::Removed(member) => ("    ", old(&format!("- {member}"))),
                ChangeLine::Added(member) => ("    ", new(&format!("+ {member}"))),
                ChangeLine::Revised(before, after) => {
                    let revision = after.version.map(|one| one.to_string()).unwrap_or_default();
                    ("    ", format!("{} -> {}", old(&before.to_string()), new(&revision)))
                }
            };
            screen.wrap(out, indent, 6, &text)?;
        }
    }
    Ok(())
}
