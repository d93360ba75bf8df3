//! The damage that no reader can see, since another report gives the same text honestly. The
//! manual's "Limits" has the same list.

use crate::format::text::normalise::{self, Lines};
use crate::format::text::syntax::labels::{Dialect, Label, Row};
use crate::model::catalog::{Owner, key};
use std::collections::HashSet;

pub fn leaves_no_sign(whole: &str, damaged: &str) -> bool {
    let dialect = normalise::find_start(Lines::of(whole)).unwrap().dialect;
    is_clipped_in_one_line(whole, damaged)
        || is_cut_where_a_device_may_end(dialect, whole, damaged)
        || is_joined_at_neighbours(dialect, whole, damaged)
        || is_picked_from_unnamed_platforms(dialect, whole, damaged)
}

fn rows(dialect: Dialect, text: &str) -> impl DoubleEndedIterator<Item = Row> {
    text.lines().filter_map(move |line| match dialect.split(line.trim())?.label {
        Label::Row(row) => Some(row),
        _ => None,
    })
}

/// Any text has a widest line. Lines that end alike count as one, and the last may be cut besides.
fn is_clipped_in_one_line(whole: &str, damaged: &str) -> bool {
    let whole_lines: HashSet<_> = whole.lines().map(str::trim_end).collect();
    let mut lines: Vec<_> = damaged.lines().filter(|line| line.contains("  ")).collect();
    lines.pop();
    let widest = lines.iter().map(|line| line.len()).max();
    let mut short = lines.iter().filter(|line| !whole_lines.contains(line.trim_end()));
    let Some(first) = short.next() else { return false };
    Some(first.len()) == widest
        && short.all(|other| other.rsplit("  ").next() == first.rsplit("  ").next())
}

/// The text stops after the last row that every device has, and a blank line or the end was due.
fn is_cut_where_a_device_may_end(dialect: Dialect, whole: &str, damaged: &str) -> bool {
    // Spaces do not count, since the text may be wrapped as well.
    let letters = |text| str::char_indices(text).filter(|(_, c)| !c.is_whitespace());
    let (mut lost, mut added) = ("", "");
    for ((at, one), (its_at, other)) in letters(whole).zip(letters(damaged)) {
        if one != other {
            break;
        }
        (lost, added) = (&whole[at + one.len_utf8()..], &damaged[its_at + one.len_utf8()..]);
    }
    let later_lines = lost.split_once('\n').map_or("", |(_, later)| later);
    let paragraph = later_lines.lines().take_while(|line| !line.is_empty());
    let is_in_device = rows(dialect, &whole[..whole.len() - later_lines.len()])
        .next_back()
        .is_some_and(|row| row.property.owner != Owner::Platform);
    let lacks_row = paragraph.flat_map(|line| rows(dialect, line)).any(Row::is_required);
    let has_end = added.trim_start_matches(' ').starts_with("\n\n")
        || rows(dialect, later_lines).all(|row| row.property.owner == Owner::Loader);
    is_in_device && !lacks_row && has_end && rows(dialect, added).next().is_none()
}

/// With no mark, the text goes on elsewhere in the report, at a row that may well be the next.
fn is_joined_at_neighbours(dialect: Dialect, whole: &str, damaged: &str) -> bool {
    let pairs = whole.split_inclusive('\n').zip(damaged.split_inclusive('\n'));
    let common = pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len()).sum();
    let (before, after) = damaged.split_at(common);
    let (Some(last), Some(next)) = (rows(dialect, before).next_back(), rows(dialect, after).next())
    else {
        return false;
    };
    let is_skipped = |row: &Row| last.number < row.number && row.number < next.number;
    whole.ends_with(after)
        && last.property.owner == next.property.owner
        && last.number < next.number
        && !dialect.required_rows().iter().any(is_skipped)
}

/// A `grep` has found a row of some platforms and not of others, and no name or count of them.
fn is_picked_from_unnamed_platforms(dialect: Dialect, whole: &str, damaged: &str) -> bool {
    let count = |text, row: Row| rows(dialect, text).filter(|other| *other == row).count();
    let mut labels = damaged.lines().filter_map(|line| Some(dialect.split(line.trim())?.label));
    let is_unnamed =
        !labels.any(|label| label == Label::PlatformCount || label.is(&key::CL_PLATFORM_NAME));
    let picked: Vec<_> = rows(dialect, damaged).filter(|row| row.is_required()).collect();
    let is_filtered = dialect.required_rows().iter().any(|row| !picked.contains(row));
    let is_uneven = |&row: &Row| {
        row.property.owner == Owner::Platform && count(damaged, row) % count(whole, row) != 0
    };
    is_unnamed && is_filtered && picked.iter().any(is_uneven)
}
