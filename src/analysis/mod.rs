//! Answers questions about reports: whether they meet requirements, how they differ, what devices
//! they have, and whether they follow the specification. Nothing here asks a driver.

#[cfg(feature = "cli")]
pub mod check;
#[cfg(feature = "cli")]
pub mod diff;
#[cfg(feature = "cli")]
pub mod fleet;
#[cfg(feature = "cli")]
pub mod host_plan;
#[cfg(feature = "cli")]
pub mod hostlist;
#[cfg(feature = "cli")]
pub mod inventory;
#[cfg(feature = "cli")]
pub mod lint;
pub mod requirement;
