//! The answer of `clinfo check`. `verdict` holds one report's devices to the requirements, and adds
//! the answers of `all_cards` and of `planned`. `hosts` sums up the verdicts of many hosts.

mod all_cards;
pub mod hosts;
mod overcount;
pub mod planned;
pub mod verdict;
