//! Tells whether a compiled library of kernels is whole. A compiler that meets half of one mostly
//! crashes without a word.

use std::io::{self, Read, Seek, SeekFrom};

const SPIRV_MAGIC: u32 = 0x0723_0203;
/// `OpFunctionEnd` with its length, which ends every module that has a function.
const SPIRV_END: u32 = 0x0001_0038;
const BITCODE_MAGIC: u32 = 0xdec0_4342;
const BITCODE_WRAPPER_MAGIC: u32 = 0x0b17_c0de;
/// A file of bitcode has some four blocks at its top.
const MOST_BLOCKS: usize = 64;

/// False for a file whose name is not that of SPIR-V or of LLVM's bitcode.
pub fn is_damaged(name: &str, mut file: &std::fs::File) -> bool {
    let is_whole = match name.rsplit('.').next() {
        Some("spv") => is_whole_spirv(&mut file),
        Some("bc") => is_whole_bitcode(&mut file),
        _ => return false,
    };
    !is_whole.unwrap_or(false)
}

fn word_at(file: &mut (impl Read + Seek), place: SeekFrom) -> io::Result<u32> {
    let mut bytes = [0; 4];
    file.seek(place)?;
    file.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

/// A module may be in either byte order.
fn is_whole_spirv(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let ends = [word_at(file, SeekFrom::Start(0))?, word_at(file, SeekFrom::End(-4))?];
    Ok(ends == [SPIRV_MAGIC, SPIRV_END] || ends.map(u32::swap_bytes) == [SPIRV_MAGIC, SPIRV_END])
}

/// Each block at the top starts with a word that names it, and then its length in words.
fn is_whole_bitcode(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let magic = word_at(file, SeekFrom::Start(0))?;
    if magic != BITCODE_MAGIC {
        return Ok(magic == BITCODE_WRAPPER_MAGIC);
    }
    let (size, mut offset) = (file.seek(SeekFrom::End(0))?, 4);
    for _ in 0..MOST_BLOCKS {
        if offset >= size {
            break;
        }
        offset += 8 + 4 * u64::from(word_at(file, SeekFrom::Start(offset + 4))?);
    }
    Ok(offset <= size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bitcode_is_damaged_wherever_a_block_is_cut() {
        let whole = b"BC\xC0\xDE\x35\x14\0\0\x02\0\0\0abcdefgh";
        let is_whole = |bytes| is_whole_bitcode(&mut io::Cursor::new(bytes)).unwrap_or(false);
        assert!(is_whole(&whole[..]));
        for length in (0..4).chain(5..whole.len()) {
            assert!(!is_whole(&whole[..length]), "{length}");
        }
    }
}
