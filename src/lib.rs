//! Reports every OpenCL platform and device, without loading a driver into your process.
//!
//! ```no_run
//! # #[cfg(not(feature = "probe"))] fn main() {}
//! # #[cfg(feature = "probe")]
//! fn main() -> Result<(), clinfo::Error> {
//!     clinfo::run_worker_if_requested();
//!     let report = clinfo::Probe::new().run()?; // or Report::load(path)?
//!     for device in report.devices() {
//!         let properties = device.properties();
//!         println!("{:?} {:?}", properties.name.value(), properties.global_mem_size.value());
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A [`Report`] comes from a probe of this machine, or from a [file](Report::load). It has a
//! [`DeviceProperties`] for each device, with one [`Field`] for each OpenCL query.
//! [`DeviceProperties::field`] finds one by its `CL_` name. A [`Requirement`] tests a device as
//! `clinfo check` does.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Reading and writing reports, and requirements |
//! | `probe` | `Probe`, which asks this machine's drivers |
//! | `cli` (default) | The `clinfo` program |

#![deny(missing_docs)]
// The lower layers have helpers that only the commands call. The full build still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod doctor;
#[cfg(feature = "cli")]
mod finding;
mod format;
#[cfg(feature = "cli")]
mod host;
#[cfg(feature = "cli")]
mod knowledge;
mod model;
#[cfg(feature = "cli")]
mod package;
#[cfg(feature = "probe")]
mod probe;
#[cfg(feature = "cli")]
mod selftest;

pub use analysis::requirement::Requirement;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use format::Format;
pub use model::catalog::{
    AnyField, DeviceProperties, Field, FieldState, LoaderProperties, PlatformProperties,
};
pub use model::report::{DeviceId, DeviceRef, Platform, Problem, ProblemKind, Report};
pub use model::value::{
    Choices, FieldType, Flags, ImageFormat, NamedVersion, PciAddress, QueueFamily, Value, Version,
};
pub use model::{Error, ErrorKind};
#[cfg(feature = "probe")]
pub use probe::{Observer, Probe, Wait, run_worker_if_requested};
