//! The JSON report, and the writers that all JSON of the commands goes through.

use super::header::{Header, Selected, order_of};
use super::value;
use crate::format::View;
use crate::model::catalog::{Gap, Properties};
use crate::model::report::{Platform, Report};
use crate::model::text::is_control;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use std::io::{self, Write};

/// The part of the report that the view shows.
pub fn document(report: &Report, view: &View) -> Json {
    let mut header = Header::of(report, &view.asked(report));
    let (mut platforms, mut devices) = (Vec::new(), Vec::new());
    // With `-d`, a platform's position in the file may differ from its index in the report.
    for (position, (index, platform)) in view.platforms(report).enumerate() {
        if view.shows_platforms() {
            let pointer = format!("/platforms/{position}");
            platforms.push(object(&platform.properties, view, &pointer, &mut header));
        } else {
            platforms.push(json!({}));
        }
        if !view.devices.is_empty() {
            header.selection.push(selected(index, platform, view));
        }
        let pointer = format!("/devices/{position}");
        devices.push(device_lists(index, platform, view, &pointer, &mut header));
    }
    if report.may_lack_platforms {
        header.gaps.insert("/platforms".into(), Gap::Rest);
    }
    let mut document = json!({ "platforms": platforms, "devices": devices });
    if !view.shows_loader() {
        header.loader_version = None;
    } else if let Some(properties) = &report.loader.properties {
        document["icd_loader"] = object(properties, view, "/icd_loader", &mut header);
        if let Some(version) = header.loader_version.take() {
            document["icd_loader"]["_detected_version"] = version.into();
        }
    }
    if view.is_whole() {
        for (key, value) in &report.unknown {
            match split_device_lists_key(key) {
                Some((platform, inner_key)) if platform < report.platforms.len() => {
                    document["devices"][platform][inner_key] = value.clone();
                }
                _ => document[key] = value.clone(),
            }
        }
    }
    if let Some(host) = &report.host {
        document["host"] = super::host::write(host);
    }
    header.null_platform &= view.devices.is_empty();
    document["clinfo"] = json!(header);
    document
}

fn selected(index: usize, platform: &Platform, view: &View) -> Selected {
    let devices = view.devices(index, platform.online());
    Selected {
        platform: index.into(),
        name: platform.properties.name.value().map(Into::into),
        suffix: platform.properties.icd_suffix_khr.value().map(Into::into),
        device_count: platform.online().len().into(),
        devices: devices.map(|(number, _)| number.into()).collect(),
    }
}

/// A platform's entry in the top-level `devices`.
fn device_lists(
    index: usize,
    platform: &Platform,
    view: &View,
    pointer: &str,
    header: &mut Header,
) -> Json {
    let mut lists = Map::new();
    for (name, error_key, list) in [
        ("online", "error", Some(&platform.devices)),
        ("offline", "offline_error", platform.offline.as_ref()),
    ] {
        let Some(list) = list else { continue };
        let mut objects = Vec::new();
        for (_, device) in view.devices(index, list.as_deref().unwrap_or_default()) {
            let pointer = format!("{pointer}/{name}/{}", objects.len());
            objects.push(object(&device.properties, view, &pointer, header));
        }
        lists.insert(name.into(), Json::Array(objects));
        if let Err(failure) = list {
            lists.insert(error_key.into(), failure.to_string().into());
        }
    }
    if platform.may_lack_devices {
        header.gaps.insert(format!("{pointer}/online"), Gap::Rest);
    }
    lists.into()
}

/// A report holds an unknown key of `devices[0]` as `devices/0/key`. This gives the `0` and `key`.
fn split_device_lists_key(key: &str) -> Option<(usize, &str)> {
    let (platform, key) = key.strip_prefix("devices/")?.split_once('/')?;
    if ["online", "offline", "error", "offline_error"].contains(&key) {
        return None;
    }
    Some((platform.parse().ok()?, key))
}

/// The properties as the object at a JSON pointer. Their order and gaps are noted in the header.
fn object(properties: &dyn Properties, view: &View, pointer: &str, header: &mut Header) -> Json {
    let mut object = Map::new();
    for (property, answer) in view.known(properties) {
        object.insert(property.name.into(), value::answer(property, answer));
        if let Some(order) = answer.as_ref().ok().and_then(order_of) {
            header.order.insert(format!("{pointer}/{}", property.name), order);
        }
        if let Some(gap) = properties.gap(property) {
            header.gaps.insert(format!("{pointer}/{}", property.name), gap);
        }
    }
    for (key, value) in view.unknown(properties) {
        object.insert(key.clone(), value.clone());
    }
    object.into()
}

/// Writes one line of JSON.
pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Spaced))?;
    writeln!(out)
}

/// Writes JSON with each member on a line of its own.
pub fn write_indented(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // Apart from the line ends, a control character can only be within a string.
    for line in serde_json::to_string_pretty(value)?.lines() {
        write_with_controls_escaped(out, line)?;
        writeln!(out)?;
    }
    Ok(())
}

/// JSON allows DEL, C1 controls and direction overrides unescaped, and terminals act on them.
fn write_with_controls_escaped<W: ?Sized + Write>(out: &mut W, text: &str) -> io::Result<()> {
    let mut start = 0;
    for (offset, c) in text.char_indices().filter(|&(_, c)| is_control(c)) {
        write!(out, "{}\\u{:04x}", &text[start..offset], u32::from(c))?;
        start = offset + c.len_utf8();
    }
    out.write_all(&text.as_bytes()[start..])
}

/// The original clinfo's spacing, `{ "key" : [ 1, 2 ] }`, for scripts that grep the JSON.
struct Spaced;

fn before_member<W: ?Sized + Write>(out: &mut W, first: bool) -> io::Result<()> {
    out.write_all(if first { b" " } else { b", " })
}

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        before_member(out, first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b" ]")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        before_member(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b" : ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b" }")
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        write_with_controls_escaped(out, text)
    }
}
