//! What one row is made from.

use super::card::ListedCard;
use crate::analysis::requirement::CheckSubject;

/// A device, or a card with its devices. Columns and filters read both kinds of row through this.
pub struct RowSource<'a> {
    /// `None` for this machine.
    pub host: Option<&'a str>,
    /// `None` in the row of a device.
    pub card: Option<ListedCard<'a>>,
    /// The row's one device, or those of its card, which may be none.
    pub devices: Vec<CheckSubject<'a>>,
}
