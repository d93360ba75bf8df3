//! The smallest pieces of a value's text, which several readers share.

/// What the human report has in place of an empty value.
pub const NOTHING: &str = "(n/a)";

/// The number that the text starts with, and the rest.
pub fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        _ => (text, 10),
    };
    let (mut number, mut end) = (0_u64, 0);
    for &byte in digits.as_bytes() {
        let Some(digit) = char::from(byte).to_digit(radix) else { break };
        number = number.checked_mul(radix.into())?.checked_add(digit.into())?;
        end += 1;
    }
    if end == 0 { None } else { Some((number, &digits[end..])) }
}

/// Half of a report is padding, which this passes over in strides.
pub fn after_spaces(text: &str) -> &str {
    let mut rest = text.as_bytes();
    while let Some((stride, after)) = rest.split_first_chunk::<8>() {
        if *stride != [b' '; 8] {
            break;
        }
        rest = after;
    }
    &text[text.len() - rest.trim_ascii_start().len()..]
}

pub fn before_spaces(text: &str) -> &str {
    let mut rest = text.as_bytes();
    while let Some((before, stride)) = rest.split_last_chunk::<8>() {
        if *stride != [b' '; 8] {
            break;
        }
        rest = before;
    }
    &text[..rest.trim_ascii_end().len()]
}

pub fn has_column(text: &str) -> bool {
    text.contains("  ") || text.contains('\t')
}
