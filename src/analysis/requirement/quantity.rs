//! Reads numbers as people type them, such as `8GiB`, into the unit of a property.

use crate::model::catalog::{Property, Unit, key};
use crate::model::text::did_you_mean;

const SIZE_UNITS: [&str; 9] = ["KiB", "MiB", "GiB", "TiB", "kB", "MB", "GB", "TB", "B"];

/// A whole number without a unit, in decimal or after `0x`.
pub fn integer(text: &str) -> Option<u64> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// A number without a unit is in the unit that the report shows.
pub fn parse(text: &str, unit: Unit) -> Result<u64, String> {
    if let Some(number) = integer(text) {
        return Ok(number);
    }
    let figure_end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let figure = &text[..figure_end];
    let suffix = text[figure_end..].trim();
    let whole = || figure.parse().map_err(|_| format!("expected a whole number, not '{text}'"));
    let such_as = |example| format!("expected a figure such as {example}, not '{text}'");
    match unit {
        Unit::Pixels | Unit::PixelsLabelledBytes
            if is_one_of(suffix, &["pixels", "pixel", "px"]) =>
        {
            whole()
        }
        // The human report labels one count of pixels as bytes, so a requirement may do so too.
        Unit::Bytes | Unit::FewBytes | Unit::PixelsLabelledBytes => bytes(text, suffix),
        Unit::BytesPerSecond => bandwidth(text),
        Unit::Flops => {
            rate(figure, suffix, &["flops", "flop/s", ""]).ok_or_else(|| such_as("50TFLOPS"))
        }
        Unit::OperationsPerSecond => {
            rate(figure, suffix, &["iops", "ops", "op/s", ""]).ok_or_else(|| such_as("20TOPS"))
        }
        Unit::TransfersPerSecond => rate(figure, suffix, &["t/s"]).ok_or_else(|| such_as("16GT/s")),
        Unit::Nanoseconds if suffix.eq_ignore_ascii_case("ns") => whole(),
        Unit::Nanoseconds => duration(figure, suffix).ok_or_else(|| such_as("10us")),
        Unit::Kibibytes => Ok(bytes(text, suffix)? / 1024),
        Unit::Bits if suffix.eq_ignore_ascii_case("bits") => whole(),
        Unit::Bits => Ok(bytes(text, suffix)?.saturating_mul(8)),
        Unit::Megahertz => match (figure.parse::<f64>(), suffix.to_lowercase().as_str()) {
            (Ok(gigahertz), "ghz") => Ok((gigahertz * 1000.0).round() as u64),
            (_, "mhz") => whole(),
            _ => Err(format!("expected a frequency such as 1500MHz or 1.5GHz, not '{text}'")),
        },
        _ if !suffix.is_empty() && suffix.eq_ignore_ascii_case(unit.suffix().trim()) => whole(),
        _ => Err(format!("expected a whole number, not '{text}'")),
    }
}

/// A size such as `8GiB`, whose unit is `suffix`.
fn bytes(text: &str, suffix: &str) -> Result<u64, String> {
    // People copy "bytes" from the report, but the parser knows only "B".
    let size = text.strip_suffix("bytes").map_or(text, str::trim_end);
    if let Ok(size) = size.parse::<bytesize::ByteSize>() {
        return Ok(size.as_u64());
    }
    let has_figure = text.starts_with(|c: char| c.is_ascii_digit());
    if !has_figure || !suffix.starts_with(char::is_alphabetic) {
        return Err(format!("expected a size such as 8GiB or 1.5GB, not '{text}'"));
    }
    let mut hint = did_you_mean(suffix, SIZE_UNITS.into_iter().map(Into::into));
    if hint.is_empty() {
        hint = format!("; the units are {}", SIZE_UNITS.join(", "));
    }
    Err(format!("'{suffix}' is not a unit{hint}"))
}

fn is_one_of(suffix: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| suffix.eq_ignore_ascii_case(spelling))
}

fn scaled(figure: &str, factor: f64) -> Option<u64> {
    let figure: f64 = figure.parse().ok()?;
    Some((figure * factor).round() as u64)
}

/// Bytes a second, such as `25GB/s`.
fn bandwidth(text: &str) -> Result<u64, String> {
    let size = text.strip_suffix("/s").or(text.strip_suffix("/S")).unwrap_or(text);
    // `Gb` is gigabits, but `gb` is from someone who types everything in lower case.
    let has_small_b = size.ends_with('b') && size.contains(char::is_uppercase);
    if has_small_b || size.ends_with("bps") {
        return Err(format!("'{text}' reads as bits; give bytes a second, such as 25GB/s"));
    }
    let bytes = size.parse::<bytesize::ByteSize>().map(|size| size.as_u64());
    bytes.map_err(|_| format!("expected a figure such as 2TB/s, not '{text}'"))
}

/// The suffix is a decimal prefix, or none, and one of the `symbols`.
fn rate(figure: &str, suffix: &str, symbols: &[&str]) -> Option<u64> {
    let suffix = suffix.to_lowercase();
    let prefix = symbols.iter().find_map(|symbol| suffix.strip_suffix(symbol))?;
    let power = ["", "k", "m", "g", "t", "p"].iter().position(|known| *known == prefix)?;
    scaled(figure, 1000_f64.powi(power as i32))
}

/// In nanoseconds.
fn duration(figure: &str, suffix: &str) -> Option<u64> {
    match suffix.to_lowercase().as_str() {
        // The micro sign and the Greek letter look the same.
        "us" | "\u{b5}s" | "\u{3bc}s" => scaled(figure, 1e3),
        "ms" => scaled(figure, 1e6),
        "s" => scaled(figure, 1e9),
        _ => None,
    }
}

/// What a number without a unit counts, and a unit that was more likely meant, if the number is
/// too small for any device.
pub fn forgotten_unit(property: &Property, number: u64) -> Option<(&'static str, &'static str)> {
    let is_among = |keys: [&Property; 2]| keys.contains(&property);
    // These two sizes can truly be less than 1 KiB.
    if is_among([&key::CL_DEVICE_MAX_PARAMETER_SIZE, &key::CL_DEVICE_PIPE_MAX_PACKET_SIZE]) {
        return None;
    }
    let is_global_memory =
        is_among([&key::CL_DEVICE_GLOBAL_MEM_SIZE, &key::CL_DEVICE_MAX_MEM_ALLOC_SIZE]);
    let (limit, counted, meant) = match property.unit {
        _ if is_global_memory => (1_000_000, "bytes", if number < 512 { "GiB" } else { "MiB" }),
        Unit::Bytes => (1024, "bytes", "KiB"),
        Unit::BytesPerSecond => (1_000_000, "bytes a second", "GB/s"),
        Unit::Flops => (1_000_000, "operations a second", "TFLOPS"),
        Unit::OperationsPerSecond => (1_000_000, "operations a second", "TOPS"),
        Unit::TransfersPerSecond => (1_000_000, "transfers a second", "GT/s"),
        Unit::Nanoseconds if property.is_measured() => (200, "nanoseconds", "us"),
        _ => return None,
    };
    if number < limit { Some((counted, meant)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_is_read_into_that_of_the_report() {
        for (text, unit, number) in [
            ("1.5 GiB", Unit::Bytes, 3 << 29),
            ("2MiB", Unit::Kibibytes, 2048),
            ("128B", Unit::Bits, 1024),
            ("1.5GHz", Unit::Megahertz, 1500),
            ("2TB/s", Unit::BytesPerSecond, 2_000_000_000_000),
            ("1.5 gib/s", Unit::BytesPerSecond, 3 << 29),
            ("50TFLOPS", Unit::Flops, 50_000_000_000_000),
            ("0.5 GFLOP/s", Unit::Flops, 500_000_000),
            ("3GIOPS", Unit::OperationsPerSecond, 3_000_000_000),
            ("2.5 GT/s", Unit::TransfersPerSecond, 2_500_000_000),
            ("7.5us", Unit::Nanoseconds, 7500),
            ("2 µs", Unit::Nanoseconds, 2000),
            ("64 pixels", Unit::PixelsLabelledBytes, 64),
            ("1KiB", Unit::PixelsLabelledBytes, 1024),
        ] {
            assert_eq!(parse(text, unit), Ok(number), "{text}");
        }
    }

    #[test]
    fn a_unit_of_something_else_is_refused() {
        for (text, unit) in [
            ("100Gb/s", Unit::BytesPerSecond),
            ("2TFLOPS", Unit::BytesPerSecond),
            ("2TB/s", Unit::Flops),
            ("16GB/s", Unit::TransfersPerSecond),
            ("TFLOPS", Unit::Flops),
            ("5MHz", Unit::Nanoseconds),
        ] {
            assert!(parse(text, unit).is_err(), "{text}");
        }
    }
}
