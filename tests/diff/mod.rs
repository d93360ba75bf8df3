//! `clinfo diff`.

mod directories;
mod partial;
mod reports;
