//! What one line says, taken by itself: its label, its tag, its value, or a mark.

pub mod extensions;
pub mod format_table;
pub mod labels;
pub mod marks;
pub mod members;
pub mod places;
mod terms;
pub mod tokens;
pub mod value;
