//! Corrects what the original clinfo gets wrong in its JSON.

use super::header::Header;
use crate::model::catalog::{Owner, Properties, key};
use crate::model::sorting::StableSort;
use crate::model::value::{Answer, QueueFamily, Value};
use std::borrow::Cow;
use std::collections::HashMap;

/// How the original begins a report.
const START: &str = "{ \"platforms\" : [";
const PEERS: &str = "\"CL_DEVICE_P2P_DEVICES_AMD\" : [";

/// Some of the original's output is not valid JSON, and this makes it so.
pub fn mend_syntax(text: &str) -> Cow<'_, str> {
    if !text.contains(START) {
        return text.into();
    }
    // With -d, a list whose first member is left out begins with a comma.
    let text = text.replace("\" : [, {", "\" : [ {");
    let mut mended = String::new();
    for line in text.split_inclusive('\n') {
        let (content, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        mended += &name_listed_device(&quote_peers(&escape_controls(content)));
        mended += end;
    }
    mended.into()
}

/// The original does not escape the control characters in a driver's strings.
fn escape_controls(line: &str) -> String {
    let mut escaped = String::new();
    for c in line.trim_start_matches('\t').chars() {
        if c < ' ' { escaped += &format!("\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped
}

/// The original writes AMD's peer devices as bare addresses: `[ 0x1000, 0x2000 ]`.
fn quote_peers(line: &str) -> String {
    let mut parts = line.split(PEERS);
    let mut quoted = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let (list, rest) = part.split_at(part.find(']').unwrap_or(0));
        let quoted_list: Vec<String> = list.split(',').map(quote_address).collect();
        quoted += PEERS;
        quoted += &quoted_list.join(",");
        quoted += rest;
    }
    quoted
}

fn quote_address(member: &str) -> String {
    let address = member.trim();
    if address.starts_with("0x") { format!("\"{address}\"") } else { member.into() }
}

/// With -l the original prints a line of the raw list inside each device's object: `{0.1: name`.
fn name_listed_device(line: &str) -> String {
    if line.contains("\"CL_") {
        return line.into();
    }
    for (start, brace) in line.match_indices(" {") {
        let (before, entry) = line.split_at(start + brace.len());
        if let Some(name) = listed_name(entry) {
            return format!("{before} \"CL_DEVICE_NAME\" : {}", serde_json::Value::from(name));
        }
    }
    line.into()
}

/// The `name` of `0.1: name`.
fn listed_name(entry: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_platform = entry.strip_prefix(is_digit)?.trim_start_matches(is_digit);
    let after_device = after_platform.strip_prefix('.')?.trim_start_matches(is_digit);
    after_device.strip_prefix(": ")
}

/// The original clinfo writes each queue family's properties in place of its capabilities. Our
/// first release passed that on when it saved such a report again.
pub fn forget_false_capabilities(answer: &mut Answer, header: Option<&Header>) {
    let Ok(Value::QueueFamilies(families)) = answer else { return };
    // Only later releases record what was asked.
    if header.is_some_and(|header| header.asked.is_some()) {
        return;
    }
    let repeats_properties = |family: &QueueFamily| {
        family.capabilities.is_some_and(|flags| flags.bits == family.properties.bits)
    };
    if families.iter().all(repeats_properties) {
        for family in families {
            family.capabilities = None;
        }
    }
}

/// The original clinfo records no order. If its extensions come sorted, a tool probably sorted
/// them, and the plain list still has the driver's order.
pub fn restore_extension_order(properties: &mut dyn Properties) {
    let property = match properties.owner() {
        Owner::Platform => &key::CL_PLATFORM_EXTENSIONS_WITH_VERSION,
        _ => &key::CL_DEVICE_EXTENSIONS_WITH_VERSION,
    };
    let Some(saved) = properties.get(property) else { return };
    if !saved.is_sorted_by_key(|extension| &extension.name) {
        return;
    }
    let positions: HashMap<&str, usize> = properties.extension_names().zip(0..).collect();
    let mut extensions = saved.to_vec();
    extensions.stable_sort_by_key(|extension| {
        *positions.get(extension.name.as_str()).unwrap_or(&usize::MAX)
    });
    properties.insert(property, Ok(Value::NamedVersions(extensions)));
}
