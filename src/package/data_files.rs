//! Whether a runtime could use a header, a compiled library of kernels, or a program.

use crate::host::overlay::OverlayFile;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const SPIRV_MAGIC: u32 = 0x0723_0203;
/// `OpFunctionEnd`, which ends every module that has a function.
const SPIRV_END: u32 = 0x0001_0038;
const BITCODE_MAGIC: u32 = 0xdec0_4342;
/// A file of bitcode has some four blocks at its top.
const MOST_BLOCKS: usize = 64;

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
    let is_whole = match file.path.rsplit('.').next() {
        Some("spv") => is_whole_spirv(&opened, file.size()),
        Some("bc") => is_whole_bitcode(&opened, file.size()),
        _ => return None,
    };
    if is_whole.unwrap_or(false) { None } else { Some("is damaged or cut short".into()) }
}

fn word_at(mut file: &File, offset: u64) -> io::Result<u32> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

fn is_whole_spirv(file: &File, size: u64) -> io::Result<bool> {
    let ends = [word_at(file, 0)?, word_at(file, size.saturating_sub(4))?];
    Ok(ends == [SPIRV_MAGIC, SPIRV_END] || ends.map(u32::swap_bytes) == [SPIRV_MAGIC, SPIRV_END])
}

/// Each block at the top starts with a word that names it, and then its length in words.
fn is_whole_bitcode(file: &File, size: u64) -> io::Result<bool> {
    let mut offset = 4;
    for _ in 0..MOST_BLOCKS {
        if offset >= size {
            break;
        }
        offset += 8 + 4 * u64::from(word_at(file, offset + 4)?);
    }
    Ok(word_at(file, 0)? == BITCODE_MAGIC && offset <= size)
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
