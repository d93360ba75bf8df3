//! `clinfo doctor -- PROGRAM` and `--pid`, with real programs on real drivers.

#[cfg(target_arch = "x86_64")]
mod breakpoints;
mod causes;
mod output;
mod packages;
mod process;
mod running;
pub mod site;
