//! Reads the table of image formats back into a list for each image type and access.

use super::{terms, value};
use crate::model::catalog::{Gap, Owner, Properties};
use crate::model::value::vocabulary::{CHANNEL_ORDER, CHANNEL_TYPE};
use crate::model::value::{ImageFormat, Value};

const HEADING: &str = "Channel order/type";

fn row(text: &str) -> Option<(ImageFormat, Vec<&str>)> {
    let mut words = text.split_ascii_whitespace();
    let (order, data_type) = words.next()?.split_once('/')?;
    let one = |vocabulary, name| terms::choices(vocabulary, name)?.values.first().copied();
    let format = ImageFormat {
        order: one(&CHANNEL_ORDER, order)?,
        data_type: one(&CHANNEL_TYPE, data_type)?,
    };
    let cells: Vec<_> = words.take(16).collect();
    let fits = cells.iter().all(|cell| cell.chars().all(|c| "rwbk-".contains(c)));
    if fits { Some((format, cells)) } else { None }
}

pub fn is_line(text: &str) -> bool {
    text.starts_with(HEADING) || row(text).is_some()
}

/// Returns whether the table has all its rows.
pub fn store(text: &str, properties: &mut dyn Properties) -> Option<bool> {
    let mut lines = text.lines();
    let claimed = value::count(lines.next()?.split(" (").next()?)?.ok()?;
    let columns: Vec<_> = lines.next()?.strip_prefix(HEADING)?.split_ascii_whitespace().collect();
    let rows: Vec<_> =
        lines.filter_map(row).filter(|(_, cells)| cells.len() == columns.len()).collect();
    let is_whole = Some(rows.len()) == claimed;
    for property in Owner::Device.properties().filter(|property| property.is_image_formats()) {
        let (image_type, access) = property.label.split_once(' ')?;
        let Some(column) = columns.iter().position(|name| *name == image_type) else { continue };
        let with_access = rows.iter().filter(|(_, cells)| cells[column].contains(access));
        let formats: Vec<_> = with_access.map(|(format, _)| *format).collect();
        // An access that no format has may never have been asked about.
        if formats.is_empty() && !(is_whole && property.when.holds(properties)) {
            continue;
        }
        match Value::ImageFormats(formats) {
            formats if is_whole => properties.insert(property, Ok(formats)),
            formats => properties.insert_partial(property, formats, Gap::Rest),
        }
    }
    Some(is_whole)
}
