//! The answer of `clinfo check`: `verdict` for one report, and `hosts` for many.

pub mod hosts;
pub mod verdict;
