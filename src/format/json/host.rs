//! The `host` key of a JSON report, which `--with-host` adds.
//!
//! People put keys of that name into their reports before we did, and those reports must still
//! open. So nothing here is an error for its shape: a value that we cannot read counts as missing,
//! and is written again as it was.

use super::entries::{Entries, Whole, foreign, parse, too_large};
use crate::model::Result;
use crate::model::catalog::UnknownKeys;
use crate::model::report::{Card, DeviceId, Excuse, HostFacts, MAX_PLACES};
use chrono::{DateTime, SecondsFormat};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

pub fn write(host: &HostFacts) -> Json {
    let time = host.time.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true));
    let mut cards = Json::Null;
    if host.are_cards_known {
        cards = host.cards.iter().map(write_card).collect();
    }
    let fields = [
        ("name", json!(host.name)),
        ("time", json!(time)),
        ("kernel", json!(host.kernel)),
        ("system", json!(host.system)),
        ("machine", json!(host.machine)),
        ("cards", cards),
    ];
    object(&fields, &host.unknown)
}

pub fn write_card(card: &Card) -> Json {
    let ids = |ids: &[DeviceId]| ids.iter().map(DeviceId::to_string).collect::<Json>();
    let mut fields = vec![
        ("pci_address", json!(card.pci_address.map(|address| address.to_string()))),
        ("vendor", json!(card.vendor)),
        ("model", json!(card.model)),
        ("kernel_driver", json!(card.kernel_driver)),
        ("devices", ids(&card.devices)),
        ("serial", json!(card.serial)),
        ("uuid", json!(card.uuid)),
        ("vbios", json!(card.vbios)),
        ("slot", json!(card.slot)),
        ("link_width", json!(card.link_width)),
        ("link_speed", json!(card.link_speed)),
        ("max_link_width", json!(card.max_link_width)),
        ("max_link_speed", json!(card.max_link_speed)),
        ("numa_node", json!(card.numa_node)),
        ("cpus", json!(card.cpus)),
        ("partition", json!(card.partition)),
        ("node", json!(card.node)),
        ("excuse", json!(card.excuse.map(<&str>::from))),
    ];
    if !card.possible_devices.is_empty() {
        fields.push(("possible_devices", ids(&card.possible_devices)));
        fields.push(("possible_cards", json!(card.possible_cards)));
    }
    object(&fields, &card.unknown)
}

/// The fields that have a value, and then those that we could not read.
fn object(fields: &[(&str, Json)], unknown: &UnknownKeys) -> Json {
    let mut object = Map::new();
    for (key, value) in fields {
        if !value.is_null() {
            object.insert((*key).into(), value.clone());
        }
    }
    for (key, value) in unknown {
        object.insert(key.clone(), value.clone());
    }
    object.into()
}

/// `None` if the value is no object, and so not ours.
pub fn read(raw: &RawValue) -> Result<Option<HostFacts>> {
    let Ok(entries) = parse::<Entries>(raw) else { return Ok(None) };
    let mut host = HostFacts::default();
    for (key, raw) in entries.0 {
        let is_read = match &*key {
            "name" => set(&mut host.name, text(raw)),
            "time" => {
                let time = text(raw).and_then(|text| DateTime::parse_from_rfc3339(&text).ok());
                set(&mut host.time, time.map(|time| time.to_utc()))
            }
            "kernel" => set(&mut host.kernel, text(raw)),
            "system" => set(&mut host.system, text(raw)),
            "machine" => set(&mut host.machine, text(raw)),
            "cards" => {
                let cards = read_cards(raw)?;
                host.are_cards_known = cards.is_some();
                host.cards = cards.unwrap_or_default();
                host.are_cards_known
            }
            _ => false,
        };
        if !is_read {
            host.unknown.insert(key.to_string(), foreign(&key, raw)?);
        }
    }
    Ok(Some(host))
}

/// Reads the text from a `"host"` key on, if the header follows that key as it does in the reports
/// that we write. That shows it to be the report's own, and none within another value.
pub fn read_before_header(text: &str) -> Option<HostFacts> {
    let value = text.strip_prefix("\"host\"")?.trim_start().strip_prefix(':')?;
    let mut values = serde_json::Deserializer::from_str(value).into_iter();
    let raw = values.next()?.ok()?;
    let next_key = value[values.byte_offset()..].trim_start().strip_prefix(',')?.trim_start();
    if next_key.starts_with("\"clinfo\"") { read(raw).ok()? } else { None }
}

/// `None` unless every entry is a card, since a part of the list would pass for the whole.
fn read_cards(raw: &RawValue) -> Result<Option<Vec<Card>>> {
    let Ok(list) = parse::<Vec<Entries>>(raw) else { return Ok(None) };
    if list.len() > MAX_PLACES {
        return Err(too_large(MAX_PLACES, "cards"));
    }
    let mut cards = Vec::with_capacity(list.len());
    for entries in list {
        let Some(card) = read_card(entries)? else { return Ok(None) };
        cards.push(card);
    }
    Ok(Some(cards))
}

/// `None` if it has no list of devices: to take that for an empty one would make up a fault.
fn read_card(mut entries: Entries) -> Result<Option<Card>> {
    let Some(devices) = entries.take("devices").and_then(device_ids) else { return Ok(None) };
    let mut card = Card { devices, ..Card::default() };
    for (key, raw) in entries.0 {
        let is_read = match &*key {
            "pci_address" => set(&mut card.pci_address, text(raw).and_then(|it| it.parse().ok())),
            "vendor" => set(&mut card.vendor, text(raw)),
            "model" => set(&mut card.model, text(raw)),
            "kernel_driver" => set(&mut card.kernel_driver, text(raw)),
            "serial" => set(&mut card.serial, text(raw)),
            "uuid" => set(&mut card.uuid, text(raw)),
            "vbios" => set(&mut card.vbios, text(raw)),
            "slot" => set(&mut card.slot, text(raw)),
            "link_width" => set(&mut card.link_width, number(raw)),
            "link_speed" => set(&mut card.link_speed, number(raw)),
            "max_link_width" => set(&mut card.max_link_width, number(raw)),
            "max_link_speed" => set(&mut card.max_link_speed, number(raw)),
            "numa_node" => set(&mut card.numa_node, number(raw)),
            "cpus" => set(&mut card.cpus, text(raw)),
            "partition" => set(&mut card.partition, text(raw)),
            "node" => set(&mut card.node, text(raw)),
            "excuse" => {
                // A later release's excuse is one too, and is written again in its own word.
                let word = text(raw).filter(|word| !word.is_empty());
                card.excuse = word.map(|word| word.parse().unwrap_or(Excuse::Other));
                card.excuse.is_some_and(|excuse| excuse != Excuse::Other)
            }
            "possible_devices" => {
                card.possible_devices = device_ids(raw).unwrap_or_default();
                !card.possible_devices.is_empty()
            }
            "possible_cards" => {
                card.possible_cards = parse(raw).map_or(0, Whole::index);
                card.possible_cards > 0
            }
            _ => false,
        };
        if !is_read {
            card.unknown.insert(key.to_string(), foreign(&key, raw)?);
        }
    }
    Ok(Some(card))
}

/// Says whether there was a value.
fn set<T>(field: &mut Option<T>, value: Option<T>) -> bool {
    *field = value;
    field.is_some()
}

fn text(raw: &RawValue) -> Option<String> {
    parse(raw).ok()
}

fn number(raw: &RawValue) -> Option<u64> {
    parse(raw).ok().map(|Whole(number)| number)
}

fn device_ids(raw: &RawValue) -> Option<Vec<DeviceId>> {
    let texts: Vec<String> = parse(raw).ok()?;
    texts.iter().map(|text| text.parse().ok()).collect()
}
