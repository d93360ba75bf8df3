//! Reads a JSON report: its platforms, their lists of devices, and the loader.

use super::entries::{DeviceLists, Entries, Parent, damaged, foreign, parse, too_large};
use super::header::Header;
use super::original;
use super::read_value::{self, ListOrder};
use crate::model::catalog::{Entry, Gap, Properties, Property};
use crate::model::report::{Device, Loader, MAX_PLACES, Platform, Provenance, Report, Writer};
use crate::model::value::{Failure, Version};
use crate::model::{Error, ErrorKind, Result, catalog};
use serde_json::value::RawValue;
use std::fmt::Display;

/// Says which properties to decode. Skipping the others is most of `inventory`'s speed.
pub type Wanted<'a> = &'a (dyn Fn(&Property) -> bool + Sync);

/// What reading any object of one report needs to know.
struct ReportReader<'a> {
    wanted: Wanted<'a>,
    /// `None` for a report of the original clinfo, which writes no header.
    header: Option<Header>,
}

/// The most JSON values that a file may have. This bounds the memory that a file of tiny values can
/// take. A real report reaches the limit on size first.
const MAX_VALUES: usize = 3_000_000;

/// Reads a report from a text that is JSON and nothing else.
pub fn read(text: &str, wanted: Wanted) -> Result<Report> {
    let starts_a_value = |byte: &u8| matches!(byte, b',' | b'{' | b'[');
    if text.len() > MAX_VALUES && text.bytes().filter(starts_a_value).count() > MAX_VALUES {
        return Err(too_large(MAX_VALUES, "JSON values"));
    }
    let mut top: Parent<DeviceLists> = match serde_json::from_str(text) {
        Ok(top) => top,
        Err(error) => return Err(explain(text, error)),
    };
    let lists = top.take_list("devices").unwrap_or_default();
    let mut top = top.rest;
    let header = top.take("clinfo").map(Header::read).transpose()?;
    let reader = ReportReader { wanted, header };
    let platforms: Option<Vec<Entries>> = top.take("platforms").and_then(|raw| parse(raw).ok());
    let platforms = platforms.ok_or_else(|| not_a_report("it has no list of \"platforms\""))?;
    let device_count: usize = lists.iter().map(Parent::child_count).sum();
    if platforms.len() + device_count > MAX_PLACES {
        return Err(too_large(MAX_PLACES, "platforms and devices"));
    }
    if lists.len() != platforms.len() {
        return Err(damaged(format!(
            "not a whole clinfo report: \"platforms\" has {} entries and \"devices\" has {}",
            platforms.len(),
            lists.len()
        )));
    }

    let mut report = Report::default();
    for (index, (platform, lists)) in platforms.into_iter().zip(lists).enumerate() {
        let platform = reader
            .platform(index, platform, lists, &mut report)
            .map_err(|error| error.at(format_args!("platform {index}")))?;
        report.platforms.push(platform);
    }
    report.loader =
        reader.loader(top.take("icd_loader")).map_err(|error| error.at("icd_loader"))?;
    for (key, raw) in top.0 {
        if key == "host" {
            report.host = super::host::read(raw)?;
            if report.host.is_some() {
                continue;
            }
        }
        report.unknown.insert(key.to_string(), foreign(&key, raw)?);
    }
    let asked = reader.header.as_ref().and_then(Header::asked);
    report.may_lack_platforms = reader.gap("/platforms").is_some();
    report.provenance.writer = Writer::Original;
    if let Some(header) = reader.header {
        report.has_null_platform = header.null_platform && !report.platforms.is_empty();
        report.scope = header.scope;
        report.problems = header.problems;
        report.provenance = Provenance {
            writer: header.source,
            from_text: header.from_text,
            is_cut_short: header.cut_short,
            unknown: header.unknown,
            ..Provenance::default()
        };
        if !header.selection.is_empty() {
            super::selection::restore(&mut report, header.selection)?;
        }
    }
    match asked {
        Some(asked) => report.provenance.asked = asked,
        None => report.infer_asked(wanted),
    }
    Ok(report)
}

pub fn not_a_report(cause: impl Display) -> Error {
    Error::new(ErrorKind::NotAReport, format!("JSON, but not a clinfo report: {cause}"))
}

/// Says why the text could not be parsed as a report: it is not JSON, its format is a later one,
/// or it has another structure.
fn explain(text: &str, error: serde_json::Error) -> Error {
    let mut top: Entries = match serde_json::from_str(text) {
        Ok(top) => top,
        Err(syntax) => {
            let fault = if syntax.is_eof() { "truncated" } else { "not valid JSON" };
            return damaged(format!("{fault}: {syntax}")).with_source(syntax);
        }
    };
    match top.take("clinfo").map(Header::read) {
        Some(Err(header_error)) => header_error,
        _ => not_a_report(&error),
    }
}

impl ReportReader<'_> {
    /// What the header says is missing from the value at a JSON pointer.
    fn gap(&self, pointer: impl Display) -> Option<Gap> {
        let gaps = &self.header.as_ref()?.gaps;
        // This runs for every property, and few reports have gaps, so don't format the pointer.
        if gaps.is_empty() {
            return None;
        }
        gaps.get(&pointer.to_string()).copied()
    }

    /// Takes out a platform's `online` or `offline` list. `None` if there is no such list, and a
    /// `Failure` if the driver could not list the devices.
    fn devices(
        &self,
        platform: usize,
        lists: &mut DeviceLists,
        name: &str,
        error_key: &str,
    ) -> Result<Option<Result<Vec<Device>, Failure>>> {
        let error = lists.rest.take(error_key).and_then(|raw| parse::<String>(raw).ok());
        let Some(list) = lists.take_list(name) else { return Ok(None) };
        if let Some(error) = error {
            let failure = Failure::parse(&error).unwrap_or(Failure::Lost(error));
            return Ok(Some(Err(failure)));
        }
        let mut devices = Vec::with_capacity(list.len());
        for (number, entries) in list.into_iter().enumerate() {
            let pointer = format!("/devices/{platform}/{name}/{number}");
            devices.push(Device::new(self.properties(entries, &pointer)?));
        }
        Ok(Some(Ok(devices)))
    }

    /// Keys beside the lists that we don't know go into `report.unknown`.
    fn platform(
        &self,
        index: usize,
        platform: Entries,
        mut lists: DeviceLists,
        report: &mut Report,
    ) -> Result<Platform> {
        let platform = Platform {
            properties: self.properties(platform, &format!("/platforms/{index}"))?,
            devices: self
                .devices(index, &mut lists, "online", "error")?
                .ok_or_else(|| damaged("its entry in \"devices\" has no \"online\" list"))?,
            offline: self.devices(index, &mut lists, "offline", "offline_error")?,
            library: None,
            may_lack_devices: self.gap(format_args!("/devices/{index}/online")).is_some(),
        };
        for (key, raw) in lists.rest.0 {
            report.unknown.insert(format!("devices/{index}/{key}"), foreign(&key, raw)?);
        }
        Ok(platform)
    }

    fn loader(&self, raw: Option<&RawValue>) -> Result<Loader> {
        let mut version = self.header.as_ref().and_then(|header| header.loader_version.clone());
        let mut properties = None;
        if let Some(raw) = raw {
            let mut entries: Entries = parse(raw).map_err(damaged)?;
            if let Some(Ok(stated)) = entries.take("_detected_version").map(parse) {
                version = Some(stated);
            }
            properties = Some(self.properties(entries, "/icd_loader")?);
        }
        let detected_version = version.as_deref().and_then(Version::parse_prefix);
        Ok(Loader { path: None, properties, detected_version })
    }

    /// Reads the object at a JSON pointer. A value of the wrong shape becomes a failure of that one
    /// property, and keys that we don't know are kept.
    fn properties<P: Properties + Default>(&self, entries: Entries, pointer: &str) -> Result<P> {
        let mut properties = P::default();
        let owner = properties.owner();
        for (key, raw) in entries.0 {
            let Some(property) = catalog::by_name(&key).filter(|property| property.owner == owner)
            else {
                properties.unknown_mut().insert(key.to_string(), foreign(&key, raw)?);
                continue;
            };
            if !(self.wanted)(property) {
                continue;
            }
            let order = || match &self.header {
                Some(header) => ListOrder::Recorded(header.order.get(&format!("{pointer}/{key}"))),
                None => ListOrder::AsWritten,
            };
            let mut answer = match read_value::read(property.kind, raw, &order) {
                Some(answer) => answer,
                None => Err(Failure::Malformed(format!("saved as {}", foreign(&key, raw)?))),
            };
            original::forget_false_capabilities(&mut answer, self.header.as_ref());
            let gap = self.gap(format_args!("{pointer}/{key}"));
            properties.set(property, Some(Entry { answer, gap }));
        }
        if self.header.is_none() {
            original::restore_extension_order(&mut properties);
        }
        catalog::apply_quirks(&mut properties);
        Ok(properties)
    }
}
