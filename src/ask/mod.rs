//! From a [`Plan`] to a `Report`. Only a worker process ever loads a driver.

mod inspection;
mod plan;
mod protocol;
mod supervisor;
pub mod worker;

pub use inspection::{InspectedPlatform, Inspection};
pub use plan::Plan;
pub use supervisor::{Supervision, ask, ask_only, inspect, side_by_side};
