//! The smallest pieces of a value's text, which several readers share.

/// What the human report has in place of an empty value.
pub const NOTHING: &str = "(n/a)";

/// The number that the text starts with, and the rest.
pub fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let end = digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len());
    Some((u64::from_str_radix(&digits[..end], radix).ok()?, &digits[end..]))
}

/// Half of a report is padding, which this passes over in strides.
pub fn after_spaces(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix("        ") {
        text = rest;
    }
    text.trim_ascii_start()
}

pub fn has_column(text: &str) -> bool {
    text.contains("  ") || text.contains('\t')
}
