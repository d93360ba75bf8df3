//! A trial is one run of a test kernel for `selftest`. This is what a worker needs in order to run
//! one, and what it brings back.

use crate::model::value::Failure;
use serde::{Deserialize, Serialize};

/// One run of the kernel `trial(input, output)`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The key of its outcome among the trials of a device.
    pub name: String,
    pub source: String,
    /// The build options.
    pub options: String,
    pub input: Vec<u8>,
    /// The input is a square image of this many RGBA pixels a side, one byte a channel.
    pub image_side: Option<usize>,
    /// The output buffer as it is before the run.
    pub output: Vec<u8>,
    /// The number of work-items. It is a power of two if `grouped`.
    pub items: usize,
    /// Use the largest work-groups that the kernel allows, instead of the driver's choice.
    pub grouped: bool,
}

/// Why a kernel could not be built or run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialFailure {
    pub cause: String,
    /// The start and end of the build log, if the kernel did not compile.
    pub log: Vec<String>,
}

impl TrialFailure {
    /// For an OpenCL function that failed.
    pub fn in_call(function: &str, failure: &Failure) -> TrialFailure {
        TrialFailure { cause: format!("{function}: {failure}"), log: Vec::new() }
    }
}

/// The output buffer after the run.
pub type TrialOutcome = Result<Vec<u8>, TrialFailure>;
