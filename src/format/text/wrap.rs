//! Tells whether a terminal or a mail program broke or clipped the report's long lines.

use super::extensions;
use super::labels::Label;
use super::lines::Line;
use super::start::Start;
use crate::model::value::ValueKind;

/// No window is narrower than the first, and hardly any is wider than the second.
const WINDOWS: std::ops::RangeInclusive<usize> = 64..=320;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Edge {
    /// Nothing shows that lines met an edge.
    #[default]
    None,
    /// They are broken between words.
    Words,
    /// They are broken at a column, even in a word.
    Column,
    /// They lose what lies beyond a column.
    Clipped,
}

#[derive(Clone, Copy, Default)]
pub struct Wrap {
    pub edge: Edge,
    /// Of the widest line.
    pub width: usize,
}

impl Wrap {
    /// Extension lists are the longest values, and the only ones whose parts can be told from
    /// other text. So they show what happened to all lines.
    pub fn of(start: &Start) -> Wrap {
        let mut wrap = Wrap::default();
        let (mut widest, mut is_shared, mut is_in_list) = (None, false, false);
        let mut lacks_version = false;
        for line in start.lines.clone() {
            if line.text.is_empty() {
                continue;
            }
            let (label, value) =
                start.dialect.split(line.text).map(|found| (found.label, found.value)).unzip();
            if label.is_none() && is_in_list && extensions::goes_on_in(line.text) {
                let is_mid_word = !extensions::begins_name(line.text);
                if is_mid_word || wrap.edge == Edge::None {
                    wrap.edge = if is_mid_word { Edge::Column } else { Edge::Words };
                }
                wrap.width = wrap.width.max(line.width());
                continue;
            }
            let property = label.and_then(Label::property);
            is_in_list = property.is_some_and(extensions::is_list);
            let Some(property) = property else { continue };
            // The lines of a versioned list are all of one width anyway.
            let has_free_width = property.kind != ValueKind::NamedVersions;
            let value = value.unwrap_or_default();
            lacks_version |= !has_free_width
                && extensions::begins_name(value)
                && !value.contains(['(', ':', '.']);
            if line.width() > wrap.width {
                (wrap.width, is_shared) = (line.width(), false);
                widest = Some((property, value)).filter(|_| has_free_width);
            } else if line.width() == wrap.width && has_free_width {
                let first = *widest.get_or_insert((property, value));
                // A platform and its device may well have the same extensions.
                is_shared |= first.0 != property && (first.1 != value || wrap.width <= 132);
            }
            if wrap.width > *WINDOWS.end() {
                return Wrap { edge: Edge::None, width: usize::MAX };
            }
        }
        let is_clipped = lacks_version || is_shared && wrap.width >= 79 && wrap.width != UUID_LINE;
        if wrap.edge == Edge::None && is_clipped {
            wrap.edge = Edge::Clipped;
        }
        wrap
    }

    /// Whether a line of this width reaches the edge. A space at its end may have been trimmed.
    pub fn is_full(self, width: usize) -> bool {
        WINDOWS.contains(&self.width) && width + 1 >= self.width
    }

    /// Also where the lines are too long for the edge to be looked for.
    pub fn may_break(self, width: usize) -> bool {
        self.is_full(width) || width > *WINDOWS.end()
    }

    /// What to put between two lines, if the second is the rest of the first.
    pub fn joint(self, first: &Line, second: &Line) -> Option<&'static str> {
        let word = || second.text.split(' ').next().unwrap_or_default();
        match self.edge {
            Edge::Column if self.is_full(first.width()) => {
                let is_mid_word = first.width() >= self.width && !second.whole.starts_with(' ');
                Some(if is_mid_word { "" } else { " " })
            }
            Edge::Words if self.is_full(first.width() + word().len()) => Some(" "),
            _ => None,
        }
    }
}

/// The two UUIDs have lines of this width, which in an excerpt may be the widest.
const UUID_LINE: usize = 86;
