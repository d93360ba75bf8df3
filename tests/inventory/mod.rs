//! `clinfo inventory`.

mod cards;
mod reports;
mod rows;
mod shaping;
