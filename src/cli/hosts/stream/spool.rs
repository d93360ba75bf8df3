//! Holds the texts of a stream's hosts until they are read, on disk if they are many.

use crate::format::input::REPORT_LIMIT;
use crate::model::Result;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

/// Once this many bytes are in memory, they move to a temporary file.
const MAX_IN_MEMORY: usize = 16 << 20;

/// Pieces of text, which may grow in any order.
#[derive(Default)]
pub struct Spool {
    pieces: Vec<SpoolPiece>,
    /// The pieces that have bytes in memory.
    unwritten: Vec<PieceId>,
    bytes_in_memory: usize,
    file: Option<Mutex<File>>,
    /// There is no temporary directory, or no room in it, so the rest stays in memory.
    is_file_unusable: bool,
}

pub type PieceId = usize;

#[derive(Default)]
struct SpoolPiece {
    /// The offset and the length of each part that is in the file.
    extents: Vec<(u64, usize)>,
    /// What follows those parts.
    tail: Vec<u8>,
    size: u64,
}

impl Spool {
    pub fn new_piece(&mut self) -> PieceId {
        self.pieces.push(SpoolPiece::default());
        self.pieces.len() - 1
    }

    /// What is past the limit for a report is only counted, since `read` refuses it.
    pub fn append(&mut self, id: PieceId, bytes: &[u8]) {
        let piece = &mut self.pieces[id];
        piece.size += bytes.len() as u64;
        if piece.size > REPORT_LIMIT.bytes() || bytes.is_empty() {
            return;
        }
        if piece.tail.is_empty() {
            self.unwritten.push(id);
        }
        piece.tail.extend_from_slice(bytes);
        self.bytes_in_memory += bytes.len();
        if self.bytes_in_memory > MAX_IN_MEMORY && !self.is_file_unusable {
            self.is_file_unusable = self.move_to_file().is_err();
        }
    }

    fn move_to_file(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(Mutex::new(tempfile::tempfile()?)),
        };
        let file = file.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut offset = file.seek(SeekFrom::End(0))?;
        for id in self.unwritten.drain(..) {
            let piece = &mut self.pieces[id];
            file.write_all(&piece.tail)?;
            piece.extents.push((offset, piece.tail.len()));
            offset += piece.tail.len() as u64;
            piece.tail = Vec::new();
        }
        self.bytes_in_memory = 0;
        Ok(())
    }

    /// The pieces joined, unless that is too large for a report.
    pub fn read(&self, ids: &[PieceId]) -> Result<Vec<u8>> {
        let size = ids.iter().map(|&id| self.pieces[id].size).sum();
        REPORT_LIMIT.check(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        for piece in ids.iter().map(|&id| &self.pieces[id]) {
            for &(offset, length) in &piece.extents {
                let file = self.file.as_ref().expect("an extent is in the file");
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let start = bytes.len();
                bytes.resize(start + length, 0);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes[start..])?;
            }
            bytes.extend_from_slice(&piece.tail);
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_that_grow_in_turns_come_back_whole_from_the_file() {
        let mut spool = Spool::default();
        let ids = [spool.new_piece(), spool.new_piece()];
        let mut expected = [Vec::new(), Vec::new()];
        for turn in 0..41 {
            let bytes = vec![turn as u8; MAX_IN_MEMORY / 16];
            spool.append(ids[turn % 2], &bytes);
            expected[turn % 2].extend_from_slice(&bytes);
        }
        assert!(spool.file.is_some());
        assert!(spool.read(&ids).unwrap() == expected.concat());
    }
}
