//! A trial is one run of a test kernel for `selftest` or `doctor`. This is what a worker needs in order to run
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
    /// Also make the query that a report makes of a kernel, and ignore its answer.
    pub asks_group_multiple: bool,
}

/// Why a kernel could not be built or run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialFailure {
    pub cause: String,
    /// The start and end of the build log, if the kernel did not compile.
    pub log: Vec<String>,
    /// The OpenCL function that failed. `None` if the worker ended, or the failure is our own.
    pub function: Option<String>,
    /// The driver's error, or that it crashed or hung.
    pub failure: Option<Failure>,
}

impl TrialFailure {
    /// For a failure that is not the driver's.
    pub fn new(cause: impl Into<String>) -> TrialFailure {
        TrialFailure { cause: cause.into(), log: Vec::new(), function: None, failure: None }
    }

    /// For an OpenCL function that failed.
    pub fn in_call(function: &str, failure: &Failure) -> TrialFailure {
        TrialFailure {
            function: Some(function.into()),
            failure: Some(failure.clone()),
            ..TrialFailure::new(format!("{function}: {failure}"))
        }
    }

    /// For a trial whose worker crashed or hung, or that was not begun after too many such faults.
    pub fn lost(failure: &Failure) -> TrialFailure {
        TrialFailure { failure: Some(failure.clone()), ..TrialFailure::new(failure.to_string()) }
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.failure, Some(Failure::Lost(_)))
    }
}

/// The output buffer after the run.
pub type TrialOutcome = Result<Vec<u8>, TrialFailure>;
