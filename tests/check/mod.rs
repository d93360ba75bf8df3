//! `clinfo check`.

mod hosts;
mod reports;
mod requirements;
