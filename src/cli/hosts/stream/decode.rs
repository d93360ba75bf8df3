//! Gives the text of a file or a pipe in chunks, out of its gzip and its UTF-16.

use crate::format::input::{GZIP_MAGIC, damaged_gzip};
use crate::model::Result;
use encoding_rs::{Decoder, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use std::io::{Cursor, Read};

/// Enough to see how a text begins, and cheap to read of every file of a directory.
const FIRST_CHUNK: u64 = 512;
const CHUNK: u64 = 1 << 17;

pub struct TextChunks {
    source: Box<dyn Read>,
    is_gzip: bool,
    /// A terminal would wait for more if it were read again.
    is_at_end: bool,
    utf16: Option<Decoder>,
    chunk: Vec<u8>,
}

impl TextChunks {
    /// Reads the first chunk.
    pub fn open(source: Box<dyn Read>) -> Result<TextChunks> {
        let mut chunks =
            TextChunks { source, is_gzip: false, is_at_end: false, utf16: None, chunk: Vec::new() };
        chunks.read(FIRST_CHUNK)?;
        if chunks.chunk.starts_with(&GZIP_MAGIC) {
            let packed = Cursor::new(std::mem::take(&mut chunks.chunk)).chain(chunks.source);
            chunks.source = Box::new(MultiGzDecoder::new(packed));
            (chunks.is_gzip, chunks.is_at_end) = (true, false);
            chunks.read(FIRST_CHUNK)?;
        }
        if let Some((encoding, mark_length)) = Encoding::for_bom(&chunks.chunk) {
            chunks.chunk.drain(..mark_length);
            if encoding != UTF_8 {
                chunks.utf16 = Some(encoding.new_decoder_without_bom_handling());
                chunks.decode();
            }
        }
        Ok(chunks)
    }

    /// It is empty at the end.
    pub fn current(&self) -> &[u8] {
        &self.chunk
    }

    pub fn advance(&mut self) -> Result<()> {
        self.read(CHUNK)?;
        self.decode();
        Ok(())
    }

    fn read(&mut self, size: u64) -> Result<()> {
        self.chunk.clear();
        if self.is_at_end {
            return Ok(());
        }
        self.chunk.reserve(size as usize);
        match self.source.by_ref().take(size).read_to_end(&mut self.chunk) {
            Ok(length) => {
                self.is_at_end = (length as u64) < size;
                Ok(())
            }
            Err(error) if self.is_gzip => Err(damaged_gzip(error)),
            Err(error) => Err(error.into()),
        }
    }

    fn decode(&mut self) {
        let Some(decoder) = &mut self.utf16 else { return };
        let room = decoder.max_utf8_buffer_length(self.chunk.len()).expect("a chunk is small");
        let mut text = String::with_capacity(room);
        // With that much room, it takes all of its input.
        let _ = decoder.decode_to_string(&self.chunk, &mut text, false);
        self.chunk = text.into_bytes();
    }
}
