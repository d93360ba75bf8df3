//! What doctor prints. Nothing private is left in any of it.

mod diagnosis;
mod print;
mod program;

pub use diagnosis::Diagnosis;
pub use print::{write_markdown, write_text};
