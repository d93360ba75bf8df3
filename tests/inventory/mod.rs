//! `clinfo inventory`.

mod reports;
mod rows;
mod shaping;
