//! The forms in which a report is written and read. Nothing here asks a driver.

mod api;
pub mod encoding;
pub mod human;
pub mod inline;
pub mod input;
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
mod lines;
mod list;
pub mod load;
#[cfg(feature = "cli")]
pub mod metrics;
mod outline;
pub mod raw;
#[cfg(feature = "cli")]
pub mod screen;
#[cfg(feature = "cli")]
pub mod summary;
mod text;
mod view;

pub use outline::write_report;
pub use view::{Format, View};
