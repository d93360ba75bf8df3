//! What is particular to Linux.

pub mod account;
pub mod confine;
pub mod gpus;
pub mod libraries;
pub mod nodes;
pub mod process;
pub mod registry;
pub mod sysroot;
pub mod system;
