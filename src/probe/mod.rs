//! Asks the drivers for what a plan wants, and gives a report.
//!
//! Only a `worker` process ever loads a driver. The `supervisor`, in the calling process, starts
//! workers and follows them by the messages of the `protocol`.

mod calls;
mod children;
mod confine;
mod deadline;
mod ffi;
mod imitate;
mod inspection;
mod nvml;
mod observer;
mod protocol;
pub mod registry;
mod role;
mod settings;
mod supervisor;
mod sys;
pub(crate) mod timing;
mod worker;

pub(crate) use imitate::SecondRun;
pub use inspection::{InspectedPlatform, Inspection};
pub(crate) use nvml::NvmlCard;
pub use observer::{Observer, Wait};
pub use role::run_worker_if_requested;
pub use settings::Probe;
pub use supervisor::in_parallel;
#[cfg(feature = "cli")]
pub(crate) use sys::SHELL_EXPANDS_WILDCARDS;
pub(crate) use sys::{follow, machine_names, pcie, watch, windows_setup};
