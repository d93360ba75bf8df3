//! `clinfo diff`.

mod cards;
mod directories;
mod partial;
mod reports;
