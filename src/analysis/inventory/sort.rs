//! `--sort`: orders the rows by some columns, which need not be shown.

use super::card::CardField;
use super::{Cell, Column, InventoryRow};
use crate::model::sorting::StableSort;
use crate::model::text::natural_key;
use crate::model::value::ValueKind;
use std::cmp::Ordering;

/// One column to sort by, with its direction.
pub struct SortKey {
    pub column: Column,
    is_descending: bool,
}

/// Bytes that compare as a cell should within its column, or `None` for a missing value.
pub type Rank = Option<Vec<u8>>;

impl SortKey {
    /// Reads a column's name. A `-` before it puts the greatest first.
    pub fn parse(typed: &str, lists_cards: bool) -> Result<SortKey, String> {
        let name = typed.strip_prefix('-').unwrap_or(typed);
        let is_count = name.eq_ignore_ascii_case("count");
        let column = if is_count { Column::Count } else { Column::find(name, lists_cards)? };
        Ok(SortKey { column, is_descending: name != typed })
    }

    /// Numbers order as numbers, also inside a text such as `535.9` or `node10`.
    pub fn rank(&self, cell: &Cell) -> Rank {
        if *cell == Cell::Missing {
            return None;
        }
        let text = cell.text();
        if self.is_hexadecimal() {
            Some(text.to_lowercase().into())
        } else {
            Some(natural_key(text.trim().as_bytes()))
        }
    }

    /// Such values have a fixed number of digits, so their text is in order as it is.
    fn is_hexadecimal(&self) -> bool {
        let kind = self.column.property().map(|property| property.kind);
        let field = self.column.card_field();
        matches!(
            kind,
            Some(ValueKind::Pci | ValueKind::Topology | ValueKind::Uuid | ValueKind::Luid)
        ) || matches!(field, Some(CardField::PciAddress | CardField::Uuid | CardField::Vbios))
    }

    /// Missing values come last in either direction.
    fn compare(&self, one: &Rank, other: &Rank) -> Ordering {
        let order = if self.is_descending { other.cmp(one) } else { one.cmp(other) };
        one.is_none().cmp(&other.is_none()).then(order)
    }
}

/// Equal rows keep their order.
pub fn sorted(rows: impl Iterator<Item = InventoryRow>, keys: &[SortKey]) -> Vec<InventoryRow> {
    let mut rows: Vec<_> = rows.collect();
    rows.stable_sort_by(|one, other| {
        for (position, key) in keys.iter().enumerate() {
            let order = key.compare(&one.ranks[position], &other.ranks[position]);
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    });
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(key: &str, texts: &[Option<&str>]) -> Vec<String> {
        let key = SortKey::parse(key, false).unwrap();
        let cells = texts.iter().map(|text| Cell::of_text(*text));
        let rows: Vec<_> = cells
            .map(|cell| InventoryRow { ranks: vec![key.rank(&cell)], cells: vec![cell] })
            .collect();
        sorted(rows.into_iter(), &[key]).iter().map(|row| row.cells[0].text()).collect()
    }

    #[test]
    fn versions_and_addresses_order_by_their_numbers_and_missing_values_come_last() {
        let drivers = [None, Some("535.10"), Some("535.9")];
        assert_eq!(order("driver", &drivers), ["535.9", "535.10", ""]);
        assert_eq!(order("-driver", &drivers), ["535.10", "535.9", ""]);
        let addresses = ["0000:10:00.0", "0000:3b:00.0"];
        assert_eq!(order("pci", &addresses.map(Some)), addresses);
    }
}
