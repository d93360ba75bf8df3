//! No driver takes the report down.

#[path = "../support/mod.rs"]
mod support;

mod cleanup;
mod matrix;
mod recovery;
