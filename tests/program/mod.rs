//! `clinfo doctor -- PROGRAM` and `--pid`, with real programs on real drivers.

mod causes;
mod output;
mod packages;
mod process;
mod running;
pub mod site;
