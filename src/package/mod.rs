//! Checks a driver's package without its GPU, and without running anything of it.
//!
//! `installation` lays the trees over the root. `registration` reads their `.icd` files, and
//! `driver` follows each to its library with the simulated dynamic linker of `crate::host`. From
//! there `dependencies`, `late`, `loaded` and `neighbours` each check one thing.

mod data_files;
mod dependencies;
mod driver;
mod faults;
mod installation;
mod late;
mod loaded;
mod loader;
mod neighbours;
mod prefix;
mod processors;
mod registration;
mod review;

pub use faults::PackageFault;
pub use review::PackageReview;
