//! `clinfo doctor`, through the real binary and real loaders, on staged machines.

mod ci;
mod drivers;
mod gpus;
mod harm;
mod hosts;
mod loaders;
mod machine;
mod manual;
mod nvidia_container;
mod output;
mod privacy;
mod registrations;
mod saved;
mod stage;
mod verdict;
