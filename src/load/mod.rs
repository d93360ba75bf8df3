//! Reads a saved report: our JSON, or the original clinfo's.

mod document;
mod entries;
mod selection;
mod value;

use crate::catalog::Property;
use crate::report::Report;
use anyhow::{Context, Result, bail, ensure};
use std::io::Read;
use std::path::Path;

const MAX_SIZE: u64 = 64 << 20;

/// Says which properties to decode. Skipping the others is most of `inventory`'s speed.
pub type Wanted<'a> = &'a dyn Fn(&Property) -> bool;

/// `-` is standard input. An error names the file.
pub fn report(path: &Path, wanted: Wanted) -> Result<Report> {
    read(path).and_then(|bytes| parse(&bytes, wanted)).with_context(|| name(path))
}

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(std::io::stdin()), 0)
    } else {
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    let too_large = "larger than 64 MiB, the limit for a saved report";
    ensure!(size <= MAX_SIZE, too_large);
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_SIZE, too_large);
    Ok(bytes)
}

pub fn parse(bytes: &[u8], wanted: Wanted) -> Result<Report> {
    // Follows a byte order mark, so the UTF-16 of a PowerShell redirect reads too.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let start = text.trim_start();
    ensure!(!start.is_empty(), "empty; save a report with `clinfo --json > FILE`");
    if !start.starts_with('{') {
        let marks = [
            "Number of platforms",
            "#PLATFORMS",
            "Platform Name",
            "Platform #",
            "CL_PLATFORM_",
            "CL_DEVICE_",
        ];
        if serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok() {
            let too_deep =
                start.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(129).eq([b'['; 129]);
            bail!(
                "JSON, but not a clinfo report: it is {}",
                if too_deep { "nested too deeply" } else { "not an object" }
            );
        } else if start.contains("\"platforms\"") {
            bail!(
                "other text stands before the JSON; save stdout alone, with `clinfo --json > FILE`"
            );
        } else if marks.iter().any(|mark| start.contains(mark)) {
            bail!(
                "a human or raw report, which cannot be loaded; save it with `clinfo --json` instead"
            );
        }
        bail!("not a clinfo report; save one with `clinfo --json > FILE`");
    }
    document::read(&text, wanted)
}
