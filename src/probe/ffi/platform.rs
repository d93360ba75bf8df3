//! Platforms and devices, which live as long as the process.

use super::headers::CL_DEVICE_TYPE_ALL;
use super::{Handle, list_handles};
use crate::model::value::Failure;

/// A platform, or a loader's NULL platform.
#[derive(Clone, Copy)]
pub struct ClPlatform(pub(super) Handle);

/// A `cl_device_id`.
#[derive(Clone, Copy)]
pub struct ClDevice(pub(super) Handle);

// SAFETY: OpenCL lets any thread make any call on a platform or a device.
unsafe impl Send for ClPlatform {}
unsafe impl Sync for ClPlatform {}
unsafe impl Send for ClDevice {}
unsafe impl Sync for ClDevice {}

impl ClPlatform {
    /// The handle as a number. It is zero for the NULL platform.
    pub fn address(self) -> usize {
        self.0.raw as usize
    }

    /// Its devices of every type.
    pub fn devices(self) -> Result<Vec<ClDevice>, Failure> {
        let Handle { raw, api } = self.0;
        // SAFETY: `out` is null or has room for `room` handles.
        let listed = list_handles(|room, out, count| unsafe {
            api.clGetDeviceIDs(raw, CL_DEVICE_TYPE_ALL, room, out.cast(), count)
        });
        Ok(listed?.into_iter().map(|raw| ClDevice(Handle { raw, api })).collect())
    }
}

impl ClDevice {
    /// The handle as a number.
    pub fn address(self) -> usize {
        self.0.raw as usize
    }
}
