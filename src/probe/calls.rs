//! The calls that every run of a kernel makes, each announced before it is made.

use super::ffi::headers::{
    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, CL_KERNEL_WORK_GROUP_SIZE, CL_PROGRAM_BUILD_LOG,
};
use super::ffi::{ClDevice, Context, Info, Kernel, Program};
use crate::model::launch::TrialFailure;
use crate::model::text::Excerpt;
use crate::model::value::{Failure, Typed, ValueKind, decode};
use std::ffi::CString;

/// Makes the calls for one task on one device.
#[derive(Clone, Copy)]
pub struct Calls<'a> {
    /// Tells the supervisor which function comes next.
    pub calling: &'a dyn Fn(&str),
    pub device: ClDevice,
}

impl Calls<'_> {
    /// Announces the function and makes the call. A failure names the function.
    pub fn call<T>(
        &self,
        function: &str,
        call: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, TrialFailure> {
        (self.calling)(function);
        call().map_err(|failure| TrialFailure::in_call(function, &failure))
    }

    /// Compiles a program. A failure comes with the build log.
    pub fn build(
        &self,
        context: &Context,
        source: &str,
        options: &str,
    ) -> Result<Program, TrialFailure> {
        let program = self.call("clCreateProgramWithSource", || context.program(source))?;
        let options = CString::new(options).unwrap_or_default();
        match self.call("clBuildProgram", || program.build(self.device, &options)) {
            Ok(()) => Ok(program),
            Err(failure) => Err(TrialFailure { log: self.build_log(&program), ..failure }),
        }
    }

    /// The first and last lines of the build log, or none if the driver does not give it.
    pub fn build_log(&self, program: &Program) -> Vec<String> {
        let info = Info::Build(program, self.device);
        (self.calling)(info.function());
        let log = info.of_any_size(CL_PROGRAM_BUILD_LOG, 0).unwrap_or_default();
        Excerpt::of(String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n']))
    }

    /// The bytes of the kernel's preferred work-group size multiple.
    pub fn group_multiple(&self, kernel: &Kernel) -> Result<Vec<u8>, Failure> {
        let info = Info::WorkGroup(kernel, self.device);
        (self.calling)(info.function());
        info.of_size(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_of::<usize>())
    }

    /// The largest power of two that the kernel allows as the size of a work-group.
    pub fn largest_group(&self, kernel: &Kernel) -> Result<usize, TrialFailure> {
        let info = Info::WorkGroup(kernel, self.device);
        let query = || {
            decode(ValueKind::Size, &info.of_size(CL_KERNEL_WORK_GROUP_SIZE, size_of::<usize>())?)
        };
        let most = self.call(info.function(), query)?;
        let exponent = u64::within(&most).and_then(|most| most.checked_ilog2()).unwrap_or(0);
        // The cap keeps an absurd answer within a 32-bit `usize`.
        Ok(1 << exponent.min(30))
    }
}
