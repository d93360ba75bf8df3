//! `clinfo fleet`, on fleets that are staged from the report of a real host.

mod command;
mod devices;
mod forms;
mod measured;
mod output;
mod properties;
mod stage;
