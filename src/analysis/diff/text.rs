//! Prints the differences for people. Like `diff`, it prints nothing when there are none.

use super::values::{Detail, ShownAnswer};
use super::{ChangeStatus, Differences, SubjectChange, SubjectKind};
use crate::format::screen::{Screen, Tone};
use crate::model::catalog::{Member, Owner, by_name};
use crate::model::text::escape;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

/// The indent of the later rows of a line that is too long for the terminal.
pub(super) const WRAP_INDENT: usize = 6;

/// One line below a subject's heading.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ChangeLine {
    /// The raw key of the property.
    key: String,
    edit: LineEdit,
}

/// What a line says of its property.
#[derive(Clone, PartialEq, Eq, Hash)]
enum LineEdit {
    Value {
        old: String,
        new: String,
    },
    Removed(Member),
    Added(Member),
    /// The old and the new revision of an extension.
    Revised(Member, Member),
}

pub fn write(out: &mut dyn Write, differences: &Differences, screen: Screen) -> io::Result<()> {
    for (change, lines) in without_repeats(differences) {
        let kind: &str = change.subject.into();
        let subject = match place(change) {
            Some(place) => format!("{kind} {place}"),
            None => kind.into(),
        };
        write_heading(out, change.status, &subject, &change.title, screen)?;
        if let Some(card) = &change.card {
            screen.wrap(out, "  ", WRAP_INDENT, &escape(&card.to_string()))?;
        }
        write_lines(out, &lines, screen)?;
    }
    Ok(())
}

/// `0:0`, or `0:0 -> 0:1` if the subject moved.
pub(super) fn place(change: &SubjectChange) -> Option<String> {
    match (&change.old, &change.new) {
        (Some(old), Some(new)) if old != new => Some(format!("{old} -> {new}")),
        (old, new) => old.clone().or(new.clone()),
    }
}

/// Each change with its lines. An extension is in a device's list, in its platform's, and in both
/// again with a version. Only the first of these lines is kept, for each device.
pub(super) fn without_repeats(differences: &Differences) -> Vec<(&SubjectChange, Vec<ChangeLine>)> {
    let mut all: Vec<_> =
        differences.changes.iter().map(|change| (change, lines(change))).collect();
    // For each platform, the edits that have a line under one of its devices.
    let mut said_for_platform: HashMap<_, HashSet<LineEdit>> = HashMap::new();
    for (change, lines) in &mut all {
        if change.subject == SubjectKind::Device {
            let mut said = HashSet::new();
            drop_repeated_extensions(lines, &mut said);
            said_for_platform.entry(change.platform).or_default().extend(said);
        }
    }
    for (change, lines) in &mut all {
        if change.subject == SubjectKind::Platform {
            drop_repeated_extensions(lines, said_for_platform.entry(change.platform).or_default());
        }
    }
    all.retain(|(change, lines)| change.status != ChangeStatus::Changed || !lines.is_empty());
    all
}

/// Drops the lines about extensions whose edit is in `said`, and adds the others to it.
fn drop_repeated_extensions(lines: &mut Vec<ChangeLine>, said: &mut HashSet<LineEdit>) {
    // Without its version, an extension is the same in each of the four lists.
    let without_version = |member: &Member| Member { version: None, ..member.clone() };
    lines.retain(|line| {
        if !is_extension_list(&line.key) {
            return true;
        }
        match &line.edit {
            LineEdit::Value { .. } => true,
            LineEdit::Removed(member) => said.insert(LineEdit::Removed(without_version(member))),
            LineEdit::Added(member) => said.insert(LineEdit::Added(without_version(member))),
            LineEdit::Revised(..) => said.insert(line.edit.clone()),
        }
    });
}

fn is_extension_list(key: &str) -> bool {
    let Some(property) = by_name(key) else { return false };
    let lists = [Owner::Device.extensions(), Owner::Platform.extensions()];
    lists.into_iter().any(|list| list == property || list.with_versions() == Some(property))
}

fn lines(subject: &SubjectChange) -> Vec<ChangeLine> {
    let mut lines = Vec::new();
    for change in &subject.properties {
        let edits = match &change.detail {
            Detail::Value { old, new } => {
                vec![LineEdit::Value { old: answer_text(old), new: answer_text(new) }]
            }
            Detail::Members { added, removed } => {
                member_edits(removed, added, is_extension_list(&change.property))
            }
        };
        for edit in edits {
            lines.push(ChangeLine { key: change.property.clone(), edit });
        }
    }
    lines
}

/// An extension that was removed, and added with another version, becomes one edit.
fn member_edits(removed: &[Member], added: &[Member], are_extensions: bool) -> Vec<LineEdit> {
    let mut added_by_name = HashMap::new();
    if are_extensions {
        added_by_name.extend(added.iter().map(|new| (&new.name, new)));
    }
    let mut edits = Vec::new();
    let mut new_revisions = HashSet::new();
    for old in removed {
        if let Some(new) = added_by_name.remove(&old.name) {
            new_revisions.insert(new);
            edits.push(LineEdit::Revised(old.clone(), new.clone()));
        } else {
            edits.push(LineEdit::Removed(old.clone()));
        }
    }
    for new in added {
        if !new_revisions.contains(new) {
            edits.push(LineEdit::Added(new.clone()));
        }
    }
    edits
}

fn answer_text(answer: &Option<ShownAnswer>) -> String {
    match answer {
        None => "(not reported)".into(),
        Some(answer) if answer.text.is_empty() => "(empty)".into(),
        Some(answer) => answer.text.clone(),
    }
}

/// Writes a line such as `changed device 0:0: NAME`.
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
    let text = format!("{subject}{colon}{}", escape(name));
    screen.wrap(out, &format!("{word} "), WRAP_INDENT, &text)
}

/// A changed value takes one line. The members of a list come below a line with its key.
pub(super) fn write_lines(
    out: &mut dyn Write,
    lines: &[ChangeLine],
    screen: Screen,
) -> io::Result<()> {
    let paint_old = |text: &str| screen.paint(Tone::Bad, &escape(text));
    let paint_new = |text: &str| screen.paint(Tone::Good, &escape(text));
    for of_property in lines.chunk_by(|line, next| line.key == next.key) {
        let key = escape(&of_property[0].key);
        if !matches!(of_property[0].edit, LineEdit::Value { .. }) {
            screen.wrap(out, "  ", WRAP_INDENT, &format!("{key}:"))?;
        }
        for line in of_property {
            let (indent, text) = match &line.edit {
                LineEdit::Value { old, new } => {
                    ("  ", format!("{key}: {} -> {}", paint_old(old), paint_new(new)))
                }
                LineEdit::Removed(member) => ("    ", paint_old(&format!("- {member}"))),
                LineEdit::Added(member) => ("    ", paint_new(&format!("+ {member}"))),
                LineEdit::Revised(old, new) => {
                    let revision =
                        new.version.map(|version| version.to_string()).unwrap_or_default();
                    ("    ", format!("{} -> {}", paint_old(&old.to_string()), paint_new(&revision)))
                }
            };
            screen.wrap(out, indent, WRAP_INDENT, &text)?;
        }
    }
    Ok(())
}
