//! What a driver's library does when it is opened without a loader.

use crate::model::value::Failure;
use serde::{Deserialize, Serialize};

/// How far a driver gets through the steps that a loader takes with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// Why it does not load with every symbol resolved at once, as the Khronos loader needs.
    pub eager_error: Option<String>,
    /// Why it does not load at all.
    pub lazy_error: Option<String>,
    /// The file that the name led to.
    pub file: Option<String>,
    /// It exports `clIcdGetPlatformIDsKHR` but does not offer it, as the Khronos loader needs.
    pub only_exported: bool,
    /// A platform is tagged for `cl_khr_icd` 2.0, but lacks the second tag or one of the functions.
    pub incomplete_icd2: bool,
    /// `None` if it lacks the entry points of an installable driver.
    pub platforms: Option<Result<Vec<InspectedPlatform>, Failure>>,
}

/// The two answers that loaders insist on. `None` if the driver offers no function to ask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InspectedPlatform {
    pub extensions: Option<Result<String, Failure>>,
    pub suffix: Option<Result<String, Failure>>,
}
