//! Merges equal rows.

use super::sort::{Rank, SortKey};
use super::{Cell, Column, HostRows, InventoryFormat, InventoryRow};
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::rc::Rc;

/// How many hosts a table names. The groups that matter are the small ones.
const NAMED_HOSTS: usize = 4;

struct RowGroup {
    count: u64,
    hosts: Vec<Rc<str>>,
    /// Those of its first row.
    ranks: Vec<Rank>,
}

/// Each distinct row between its count and, if it has any, its hosts; the rarest last.
pub fn merge(
    listings: impl Iterator<Item = HostRows>,
    format: InventoryFormat,
    sort: &[SortKey],
) -> impl Iterator<Item = InventoryRow> {
    let mut groups: IndexMap<Vec<Cell>, RowGroup> = IndexMap::new();
    for listing in listings {
        let host = listing.host.map(Rc::<str>::from);
        for InventoryRow { cells, ranks } in listing.rows {
            let group =
                groups.entry(cells).or_insert(RowGroup { count: 0, hosts: Vec::new(), ranks });
            group.count += 1;
            if group.hosts.last() != host.as_ref() {
                group.hosts.extend(host.clone());
            }
        }
    }
    groups.sort_by_cached_key(|_, group| Reverse(group.count));
    groups.into_iter().map(move |(mut cells, RowGroup { count, hosts, mut ranks })| {
        for (key, rank) in sort.iter().zip(&mut ranks) {
            if matches!(key.column, Column::Count) {
                *rank = key.rank(&Cell::Number(count));
            }
        }
        cells.insert(0, Cell::Number(count));
        cells.extend((!hosts.is_empty()).then(|| host_list(&hosts, format)));
        InventoryRow { cells, ranks }
    })
}

fn host_list(hosts: &[Rc<str>], format: InventoryFormat) -> Cell {
    if format.is_for_people() && hosts.len() > NAMED_HOSTS {
        let (named, others) = hosts.split_at(NAMED_HOSTS - 1);
        Cell::Text(format!("{} and {} more", named.join(", "), others.len()).into())
    } else {
        Cell::of_texts(hosts)
    }
}
