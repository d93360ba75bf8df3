//! `--list`: the names of platforms and devices.

use super::lines::LineWriter;
use super::{Format, View, raw};
use crate::model::catalog::{Properties, Property, key};
use crate::model::report::{Platform, Report};
use crate::model::text::escape;
use std::io::{self, Write};

fn name(properties: &dyn Properties, property: &Property) -> String {
    escape(&raw::of(properties, property).unwrap_or_default()).into()
}

pub fn write(out: &mut dyn Write, report: &Report, view: &View) -> io::Result<()> {
    let mut lines = LineWriter { out, tag: String::new() };
    // With `--prop`, the platforms' and the loader's properties surround the list.
    let has_patterns = !view.patterns.is_empty();
    if has_patterns {
        for (_, platform) in view.platforms(report) {
            raw::write(&mut lines, &platform.properties, view)?;
        }
    }
    for (index, platform) in view.platforms(report) {
        if !has_patterns {
            let title = if view.format == Format::Human { "Platform #" } else { "" };
            let name = name(&platform.properties, &key::CL_PLATFORM_NAME);
            writeln!(lines.out, "{title}{index}: {name}")?;
        }
        if view.shows(&key::CL_DEVICE_NAME) {
            devices(lines.out, index, platform, view)?;
        }
    }
    if has_patterns {
        if let Some(properties) = &report.loader.properties {
            lines.tag = raw::LOADER_TAG.into();
            raw::write(&mut lines, properties, view)?;
        }
    }
    Ok(())
}

/// The devices of one platform: a tree for people, or the raw `0.1: name`.
fn devices(out: &mut dyn Write, index: usize, platform: &Platform, view: &View) -> io::Result<()> {
    let is_human = view.format == Format::Human;
    // Raw lists are counted by their lines, so there the error goes to stderr alone.
    if is_human {
        if let Err(failure) = &platform.devices {
            writeln!(out, " `-- {}", escape(&failure.to_string()))?;
        }
    }
    let (online, offline) = (platform.online(), platform.offline());
    for (devices, title, mark, is_last_list) in
        [(online, "", '.', offline.is_empty()), (offline, "Offline ", '*', true)]
    {
        for (number, device) in view.devices(index, devices) {
            let name = name(&device.properties, &key::CL_DEVICE_NAME);
            if is_human {
                let branch = if is_last_list && number + 1 == devices.len() { '`' } else { '+' };
                writeln!(out, " {branch}-- {title}Device #{number}: {name}")?;
            } else {
                writeln!(out, "{index}{mark}{number}: {name}")?;
            }
        }
    }
    Ok(())
}
