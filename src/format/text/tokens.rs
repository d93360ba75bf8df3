//! The smallest pieces of a value's text, which several readers share.

/// What the human report has in place of an empty value.
pub const NOTHING: &str = "(n/a)";

/// The number that the text starts with, and the rest.
pub fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let end = digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len());
    Some((u64::from_str_radix(&digits[..end], radix).ok()?, &digits[end..]))
}
