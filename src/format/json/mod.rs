//! The JSON report, which is also the form in which reports are saved.
//!
//! `write` and `read` handle the document, and `value` and `read_value` one property. Our reports
//! are the original clinfo's with one more key, the `header`. `original` and `banners` repair what
//! the original wrote, so that it can be read too.

pub(super) mod banners;
mod entries;
mod header;
pub mod host;
mod original;
mod read;
mod read_value;
mod selection;
mod value;
mod write;

pub use read::Wanted;
pub(super) use read::{not_a_report, read};
pub use value::{answer, value};
pub(super) use write::document;
pub use write::{write, write_indented};
