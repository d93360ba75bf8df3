//! `clinfo check`.

mod health;
mod hosts;
mod meaning;
mod reports;
mod requirements;
