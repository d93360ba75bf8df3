//! `clinfo fleet`, on fleets that are staged from the report of a real host.

mod command;
mod devices;
mod forms;
mod itself;
mod measured;
mod output;
mod plan;
mod properties;
mod sites;
mod stage;
