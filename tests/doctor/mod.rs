//! `clinfo doctor`, through the real binary and real loaders, on staged machines.

mod ci;
mod drivers;
mod gpus;
mod harm;
mod hosts;
mod launch;
mod loaders;
mod machine;
mod manual;
mod nvidia_container;
mod output;
mod privacy;
mod real;
mod registrations;
mod saved;
mod stage;
mod verdict;
