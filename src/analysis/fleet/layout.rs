//! Lays out lines of hosts and text in the rows that a terminal has.

use crate::analysis::hostlist;
use crate::format::screen::{Screen, Tone, fold, shorten, width_of};
use crate::model::text::{count, escape};

/// A longer list of hosts does not push the other lines' text to the right.
const HOSTS_WIDTH: usize = 24;

/// Hosts, and what is said of them.
pub struct HostLine {
    count: usize,
    hosts: String,
    text: String,
}

impl HostLine {
    pub fn new(hosts: &[&str], text: &str) -> HostLine {
        let list = hostlist::brief(hosts);
        HostLine { count: hosts.len(), hosts: escape(&list).into(), text: escape(text).into() }
    }
}

/// Hosts with one verdict. The line with the most hosts is the first.
pub struct HostSection {
    pub screen: Screen,
    pub lines: Vec<HostLine>,
    pub tone: Tone,
    /// What one line is, such as "kind".
    pub noun: &'static str,
}

/// Where the hosts and the text of each line start.
#[derive(Clone, Copy)]
struct Columns {
    hosts: usize,
    text: usize,
}

impl HostSection {
    /// The rows of each line, with nothing left out.
    pub fn whole(&self) -> Vec<String> {
        let lists = Vec::from_iter(self.lines.iter().map(|line| line.hosts.clone()));
        self.rows(&lists, usize::MAX).concat()
    }

    /// At most `room` rows. Texts are shortened first, and then the last lines are left out.
    pub fn fitted(&self, room: usize) -> Vec<String> {
        let shown = self.lines.iter().take(room);
        let lists =
            Vec::from_iter(shown.map(|line| hostlist::fit(&line.hosts, self.widest_list())));
        let mut lines = Vec::new();
        for text_rows in [usize::MAX, 4, 3, 2] {
            lines = self.rows(&lists, text_rows);
            if lines.len() == self.lines.len() && lines.concat().len() <= room {
                return lines.concat();
            }
        }
        // One row must be left for the count of the others.
        while !lines.is_empty() && lines.concat().len() >= room {
            lines.pop();
        }
        let rest = &self.lines[lines.len()..];
        let hosts: usize = rest.iter().map(|line| line.count).sum();
        let more = format!("  and {hosts} more in {}: see --all", count(rest.len(), self.noun));
        lines.push(vec![shorten(&more, self.screen.width.unwrap_or(usize::MAX)).into()]);
        lines.concat()
    }

    fn widest_list(&self) -> usize {
        self.screen.width.map_or(HOSTS_WIDTH, |width| HOSTS_WIDTH.max(width / 4).min(width / 3))
    }

    /// The rows of as many lines as there are `lists` of their hosts.
    fn rows(&self, lists: &[String], text_rows: usize) -> Vec<Vec<String>> {
        let widths = lists.iter().map(|list| width_of(list));
        let widest = widths.filter(|&width| width <= self.widest_list()).max().unwrap_or(0);
        let hosts = self.lines.first().map_or(0, |line| line.count.to_string().len()) + 4;
        let columns = Columns { hosts, text: hosts + widest + 2 };
        let lines = self.lines.iter().zip(lists);
        lines.map(|(line, list)| self.rows_of(line, list, columns, text_rows)).collect()
    }

    fn rows_of(
        &self,
        line: &HostLine,
        list: &str,
        columns: Columns,
        text_rows: usize,
    ) -> Vec<String> {
        let number = format!("{:1$}  ", line.count, columns.hosts - 2);
        let gap = (columns.text - columns.hosts).saturating_sub(width_of(list));
        let head = format!("{number}{}{:2$}", self.screen.paint(self.tone, list), "", gap.max(2));
        let Some(width) = self.screen.width else { return vec![head + &line.text] };

        let room = width.saturating_sub(columns.text);
        let mut text = fold(&line.text, [room; 2]);
        if text.len() > text_rows {
            let rest = text.split_off(text_rows - 1).join(" ");
            text.push(shorten(&rest, room).into());
        }
        if gap >= 2 {
            return hang(head, columns.text, text);
        }
        // A long list has rows of its own, which break after commas.
        let parts = fold(&list.replace(',', ", "), [width.saturating_sub(columns.hosts); 2]);
        let parts = parts.iter().map(|part| self.screen.paint(self.tone, &part.replace(", ", ",")));
        [hang(number, columns.hosts, parts), hang(" ".repeat(columns.text), columns.text, text)]
            .concat()
    }
}

/// Puts `head` before the first row, and `indent` spaces before the others.
fn hang(head: String, indent: usize, rows: impl IntoIterator<Item = String>) -> Vec<String> {
    let prefixes = std::iter::once(head).chain(std::iter::repeat(" ".repeat(indent)));
    prefixes.zip(rows).map(|(prefix, row)| prefix + &row).collect()
}
