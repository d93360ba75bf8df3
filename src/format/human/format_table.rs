//! A device's image formats as one table: a row for each format, a column for each image type.

use crate::format::lines::LineWriter;
use crate::model::catalog::{Properties, Property};
use crate::model::value::{ImageFormat, Spelling, Value};
use std::collections::BTreeMap;
use std::io;

const LEGEND: &str = "r: read only, w: write only, b: either, k: both in one kernel";

fn cells<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    texts.map(|text| format!("{text:7}")).collect::<String>().trim_end().into()
}

/// Writes nothing if no list of formats was asked for.
pub fn write(
    lines: &mut LineWriter,
    properties: &dyn Properties,
    from_text: bool,
) -> io::Result<()> {
    let lists: Vec<_> =
        properties.iter().filter(|(property, _)| property.is_image_formats()).collect();
    if lists.is_empty() {
        return Ok(());
    }
    let mut columns: Vec<&str> = Vec::new();
    // For each format and image type, the letters of the legend.
    let mut rows: BTreeMap<ImageFormat, BTreeMap<&str, String>> = BTreeMap::new();
    for (property, answer) in &lists {
        let (image_type, access) = property.label.split_once(' ').unwrap_or_default();
        if !columns.contains(&image_type) {
            columns.push(image_type);
        }
        let Ok(Value::ImageFormats(formats)) = answer else { continue };
        for format in formats {
            rows.entry(*format).or_default().entry(image_type).or_default().push_str(access);
        }
    }
    let is_partial = |list: &Property| match properties.entry(list) {
        Some(entry) => entry.gap.is_some(),
        None => from_text && list.when.holds(properties),
    };
    let mut all_lists = properties.owner().properties().filter(|list| list.is_image_formats());
    let more = if all_lists.any(is_partial) { " or more" } else { "" };
    lines.indented("Image formats", &format!("{}{more} ({LEGEND})", rows.len()))?;
    lines.indented("  Channel order/type", &cells(columns.iter().copied()))?;
    for (format, row) in &rows {
        let texts = columns.iter().map(|column| row.get(column).map_or("-", |accesses| accesses));
        lines.indented(&format!("  {}", format.name(Spelling::Human)), &cells(texts))?;
    }
    for (property, answer) in lists {
        if let Err(failure) = answer {
            lines.indented(&format!("  {}", property.label), &failure.to_string())?;
        }
    }
    Ok(())
}
