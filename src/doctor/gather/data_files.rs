//! Tells whether a file that a driver's compiler has read is whole. A compiler that meets half of
//! its library mostly crashes without a word.

use crate::knowledge::libraries::part_of;
use std::time::SystemTime;

const SPIRV_MAGIC: u32 = 0x0723_0203;
/// `OpFunctionEnd` with its length, with which a library of functions ends.
const SPIRV_FUNCTION_END: u32 = 0x0001_0038;

/// False for a file of a kind that we cannot judge, and for one that was written since `start`,
/// which is the driver's own.
pub fn is_damaged(path: &str, start: SystemTime) -> bool {
    let is_whole: fn(&[u8]) -> bool = if path.ends_with(".bc") {
        is_whole_bitcode
    } else if path.ends_with(".spv") {
        is_whole_spirv
    } else if path.ends_with(".h") && part_of(path).is_some() {
        |bytes| !bytes.is_empty()
    } else {
        return false;
    };
    let Ok(file) = std::fs::metadata(path) else { return false };
    file.is_file()
        && file.modified().is_ok_and(|time| time < start)
        && std::fs::read(path).is_ok_and(|bytes| !is_whole(&bytes))
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// LLVM's bitcode is a magic number and then blocks, each with a word that opens it and a word for
/// its length in words.
fn is_whole_bitcode(bytes: &[u8]) -> bool {
    const WRAPPER_MAGIC: u32 = 0x0B17_C0DE;
    const ENTER_BLOCK: u32 = 1;
    if !bytes.starts_with(b"BC\xC0\xDE") {
        return word_at(bytes, 0) == Some(WRAPPER_MAGIC);
    }
    let mut offset = 4;
    while word_at(bytes, offset).is_some_and(|word| word & 3 == ENTER_BLOCK) {
        let Some(words) = word_at(bytes, offset + 4) else { return false };
        offset = (words as usize).saturating_mul(4).saturating_add(offset + 8);
    }
    offset <= bytes.len()
}

/// A module may be in either byte order.
fn is_whole_spirv(bytes: &[u8]) -> bool {
    let (first, last) = (word_at(bytes, 0), word_at(bytes, bytes.len().saturating_sub(4)));
    let ends = [SPIRV_MAGIC, SPIRV_FUNCTION_END];
    [first, last] == ends.map(Some) || [first, last] == ends.map(|word| Some(word.swap_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bitcode_is_damaged_wherever_a_block_is_cut() {
        let whole = b"BC\xC0\xDE\x35\x14\0\0\x02\0\0\0abcdefgh";
        assert!(is_whole_bitcode(whole));
        for length in (0..4).chain(8..whole.len()) {
            assert!(!is_whole_bitcode(&whole[..length]), "{length}");
        }
    }
}
