//! Reads each library of a system once, and bounds the memory that they take together.

use super::elf::SharedLibrary;
use super::overlay::{Overlay, OverlayFile};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// The most that is kept of all libraries' tables. Those of Mesa and LLVM take 12 MB.
const MOST_BYTES: usize = 256 << 20;

/// A library, or words that go on from the name of its file and say why it is none.
type ReadLibrary = Result<Rc<SharedLibrary>, String>;

/// The files of a system, with the libraries that have been read from them.
pub struct LibraryReader {
    pub files: Overlay,
    /// By the path of the file.
    read: RefCell<HashMap<String, ReadLibrary>>,
    bytes_kept: Cell<usize>,
}

impl LibraryReader {
    pub fn new(files: Overlay) -> LibraryReader {
        LibraryReader { files, read: RefCell::default(), bytes_kept: Cell::new(0) }
    }

    pub fn library(&self, file: &OverlayFile) -> ReadLibrary {
        let mut read = self.read.borrow_mut();
        if let Some(known) = read.get(&file.path) {
            return known.clone();
        }
        if self.bytes_kept.get() > MOST_BYTES {
            return Err("was not read: the libraries before it have too many symbols".into());
        }
        let result = SharedLibrary::read(file).map(Rc::new);
        self.bytes_kept.set(self.bytes_kept.get() + result.as_ref().map_or(0, |elf| elf.weight()));
        read.insert(file.path.clone(), result.clone());
        result
    }

    pub fn library_at(&self, path: &str) -> Option<Rc<SharedLibrary>> {
        self.library(&self.files.find(path).ok()?).ok()
    }
}
