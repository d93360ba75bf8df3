//! Tells whether a file that a watched driver has read is damaged.

use crate::host::data_files;
use crate::host::sysroot::open_regular;
use crate::knowledge::libraries::part_of;
use std::time::SystemTime;

/// False for a file of a kind that we cannot judge, and for one that was written since `start`,
/// which is the driver's own.
pub fn is_damaged(path: &str, start: SystemTime) -> bool {
    if ![".bc", ".spv", ".h"].iter().any(|end| path.ends_with(end)) {
        return false;
    }
    let Ok(file) = open_regular(path.as_ref()) else { return false };
    let Ok(metadata) = file.metadata() else { return false };
    let is_empty = metadata.len() == 0 && part_of(path).is_some();
    metadata.modified().is_ok_and(|time| time < start)
        && (is_empty || data_files::is_damaged(path, &file))
}
