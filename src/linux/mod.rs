//! What is particular to Linux.

pub mod confine;
pub mod process;
pub mod registry;
