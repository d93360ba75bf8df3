//! `--group`: merges equal rows, and counts them.

use super::sort::{Rank, SortKey};
use super::{Cell, Column, HostRows, InventoryFormat, InventoryRow};
use crate::model::sorting::StableSort;
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// The most hosts that a table names for a group. The groups that matter are the small ones.
const NAMED_HOSTS: usize = 4;

/// What is known of some equal rows, besides their cells.
struct RowGroup {
    count: u64,
    hosts: Vec<Rc<str>>,
    /// The ranks of its first row.
    ranks: Vec<Rank>,
}

/// Gives one row for each group, the rarest last. It has the count as its first cell, and for saved
/// reports the hosts at `hosts_position`.
pub fn merge(
    hosts: impl Iterator<Item = HostRows>,
    hosts_position: usize,
    format: InventoryFormat,
    sort: &[SortKey],
) -> impl Iterator<Item = InventoryRow> {
    let mut groups: IndexMap<Vec<Cell>, RowGroup> = IndexMap::new();
    for HostRows { host, rows, .. } in hosts {
        let host = host.map(Rc::<str>::from);
        for InventoryRow { cells, ranks } in rows {
            let group =
                groups.entry(cells).or_insert(RowGroup { count: 0, hosts: Vec::new(), ranks });
            group.count += 1;
            // A host with several equal devices is named once.
            if group.hosts.last() != host.as_ref() {
                group.hosts.extend(host.clone());
            }
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.stable_sort_by_key(|(_, group)| Reverse(group.count));
    groups
        .into_iter()
        .map(move |(cells, group)| group.into_row(cells, hosts_position, format, sort))
}

impl RowGroup {
    fn into_row(
        mut self,
        mut cells: Vec<Cell>,
        hosts_position: usize,
        format: InventoryFormat,
        sort: &[SortKey],
    ) -> InventoryRow {
        let count = Cell::Number(self.count);
        // The count was not known when the first row was ranked.
        for (key, rank) in sort.iter().zip(&mut self.ranks) {
            if matches!(key.column, Column::Count) {
                *rank = key.rank(&count);
            }
        }
        cells.insert(0, count);
        if !self.hosts.is_empty() {
            cells.insert(hosts_position, host_list(&self.hosts, format));
        }
        InventoryRow { cells, ranks: self.ranks }
    }
}

fn host_list(hosts: &[Rc<str>], format: InventoryFormat) -> Cell {
    if format.is_for_people() && hosts.len() > NAMED_HOSTS {
        let (named, others) = hosts.split_at(NAMED_HOSTS - 1);
        Cell::Text(format!("{} and {} more", named.join(", "), others.len()).into())
    } else {
        Cell::of_texts(hosts)
    }
}
