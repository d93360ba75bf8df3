//! Whether a runtime could use a header, a compiled library of kernels, or a program.

use crate::host::data_files::is_damaged;
use crate::host::overlay::OverlayFile;

/// What keeps the runtime from using the file, in words that go on from its name.
pub fn defect_of(file: &OverlayFile, is_run: bool) -> Option<String> {
    if let Some(closed) = &file.closed {
        return Some(format!(
            "cannot be read by an ordinary user, because of the mode of {closed}"
        ));
    }
    if is_run && !file.lets_others(1) {
        return Some("cannot be run by an ordinary user".into());
    }
    let opened = match file.open() {
        Ok(_) if file.size() == 0 => return Some("is empty".into()),
        Ok(opened) => opened,
        Err(error) => return Some(format!("cannot be read: {error}")),
    };
    if is_damaged(&file.path, &opened) { Some("is damaged or cut short".into()) } else { None }
}

/// The files that a header includes from its own directory.
pub fn included_headers(file: &OverlayFile) -> Vec<String> {
    if !file.path.ends_with(".h") {
        return Vec::new();
    }
    let bytes = file.read(1 << 20).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let quoted =
        text.lines().filter_map(|line| line.strip_prefix("#include \"")?.split('"').next());
    quoted.map(String::from).collect()
}
