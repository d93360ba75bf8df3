//! Strings as Windows takes and gives them.

/// UTF-16 that ends with a NUL.
pub fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

/// The text up to the first NUL. Of a list of strings, that is the first.
pub fn narrow(units: &[u16]) -> String {
    String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap_or_default())
}

/// The same, but `None` in place of an empty text.
pub fn nonempty(units: &[u16]) -> Option<String> {
    let text = narrow(units);
    if text.is_empty() { None } else { Some(text) }
}

/// Room for the longest path.
pub fn path_buffer() -> Vec<u16> {
    vec![0; 1 << 15]
}
