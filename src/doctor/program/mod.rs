//! Gathers a case in the view of another program.
//!
//! A `Sighting` is what was seen of the process that uses OpenCL. From it come the `Surroundings`
//! in which a second clinfo runs the ordinary diagnosis. If that finds less than ours does,
//! `differences` looks for the reason by more trials.

mod compare;
mod differences;
mod examine;
mod pace;
mod second_run;
mod sighting;
mod untraced;
mod watcher;

pub use examine::Examiner;
pub use second_run::answer_if_second_run;
