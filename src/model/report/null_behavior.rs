//! What an application gets when it names no platform.

use super::DeviceId;
use crate::model::value::{Answer, Failure, constants as cl};

/// The device types with which `clCreateContextFromType` is tried, and their names.
pub const CONTEXT_TYPES: [(u64, &str); 6] = [
    (cl::CL_DEVICE_TYPE_DEFAULT, "CL_DEVICE_TYPE_DEFAULT"),
    (cl::CL_DEVICE_TYPE_CPU, "CL_DEVICE_TYPE_CPU"),
    (cl::CL_DEVICE_TYPE_GPU, "CL_DEVICE_TYPE_GPU"),
    (cl::CL_DEVICE_TYPE_ACCELERATOR, "CL_DEVICE_TYPE_ACCELERATOR"),
    (cl::CL_DEVICE_TYPE_CUSTOM, "CL_DEVICE_TYPE_CUSTOM"),
    (cl::CL_DEVICE_TYPE_ALL, "CL_DEVICE_TYPE_ALL"),
];

/// The devices that a call gave, by their places in the report. `None` stands for a handle that no
/// platform listed.
pub type FoundDevices = Result<Vec<Option<DeviceId>>, Failure>;

/// The results of the calls that take NULL for a platform.
#[derive(Clone, Debug, PartialEq)]
pub struct NullBehavior {
    /// From `clGetPlatformInfo`.
    pub name: Answer,
    /// From `clGetDeviceIDs`.
    pub devices: FoundDevices,
    /// A context on a device of the default platform, if it has one.
    pub default_context: Option<FoundDevices>,
    /// A context on a device of another platform, if there is one.
    pub other_context: Option<FoundDevices>,
    /// One for each of `CONTEXT_TYPES`.
    pub contexts_from_type: Vec<FoundDevices>,
}
