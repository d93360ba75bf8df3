//! Says why a device is missing.
//!
//! `examine` gathers a `Case`, and only `gather`, `windows` and `crate::host` look at the machine for it.
//! The rest is a pure function of that case. Each of the `causes` reads the `evidence` and makes
//! claims, with fixes in the words of `remedies`. `rank` turns the claims into findings, and
//! `output` prints them.
//!
//! A fix may carry a `Change`. `examine` tries the change in a worker, and the causes then run
//! again with its outcome among the facts.
//!
//! `program` gathers the same case in the view of another program.

mod causes;
mod claim;
mod contrast;
mod evidence;
mod examine;
mod facts;
mod gather;
mod output;
mod program;
mod rank;
mod remedies;
mod saved;
mod system;
mod windows;

pub use causes::Cause as FindingKind;
pub use output::{Diagnosis, write_markdown, write_text};
pub use program::{Examiner, answer_if_second_run};
pub use saved::{load, save};
pub use system::Case;
