//! What the rules know on every system.
//!
//! `saved::schema` says how `--save` writes each of these types.

mod driver;
mod experiment;
mod gpu;
mod letter_cases;
mod listing;
mod privacy;
mod status;
mod variables;
mod view;

pub use crate::finding::Change;
pub use crate::host::gpu::Gpu;
pub use crate::host::nodes::OsError;
pub use crate::host::place::{Confinement, HostPlace};
pub use driver::{
    DriverSource, DriverTrial, Failed, FailedLoad, FailedProgram, LoaderFacts, Named, Opened,
    RegisteredDriver, Search, SkippedFile, Stray, Watch,
};
pub use experiment::{Effect, Experiment, TEMPORARY_DIRECTORIES};
pub use gpu::MappedGpu;
pub use listing::{DeviceFacts, Listing, PlatformFacts};
pub use privacy::{Piece, Privacy};
pub use status::{DriverStatus, Rejection};
pub use variables::HIDDEN_VALUE;
pub use view::{Aspect, Opening, ProgramDifference, ProgramView, Viewer};

use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;
use crate::model::report::Problem;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Facts {
    /// What an application sees.
    pub listing: Listing,
    pub loader: LoaderFacts,
    /// In the loader's order.
    pub drivers: Vec<RegisteredDriver>,
    pub strays: Vec<Stray>,
    pub gpus: Vec<Gpu>,
    /// Otherwise `gpus` is empty because we cannot look.
    pub are_gpus_known: bool,
    pub place: HostPlace,
    /// The variables that bear on OpenCL. One that we do not know has `HIDDEN_VALUE` for its value.
    pub variables: BTreeMap<String, String>,
    pub experiments: Vec<Experiment>,
    /// Our workers that hang in the kernel, beyond killing.
    pub stuck_workers: usize,
    /// The program that the diagnosis is for, if it is not clinfo.
    pub view: Option<ProgramView>,
    pub privacy: Privacy,
}

impl Facts {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// NVIDIA's loader hangs on an empty `.icd` file, which is the fault of no driver.
    pub fn is_due_to_empty_file(&self, problem: &Problem) -> bool {
        self.loader.search.as_ref().is_some_and(|search| !search.is_ocl_icd)
            && self.drivers.iter().any(|driver| driver.skipped == Some(SkippedFile::Empty))
            && problem.call.as_deref() == Some("clGetPlatformIDs")
            && problem.drivers.is_empty()
    }

    /// The problems that drivers may have caused.
    pub fn driver_problems(&self) -> impl Iterator<Item = &Problem> {
        self.listing.problems.iter().filter(|problem| !self.is_due_to_empty_file(problem))
    }

    pub fn has_usable_device(&self) -> bool {
        self.listing.devices().any(DeviceFacts::is_usable)
    }

    pub fn has_gpu_device_of(&self, vendor: Vendor) -> bool {
        self.listing.devices().any(|device| device.gpu_vendor() == Some(vendor))
    }

    pub fn devices_of<'a>(
        &'a self,
        driver: &'a RegisteredDriver,
    ) -> impl Iterator<Item = &'a DeviceFacts> {
        let platforms = driver.platforms.iter().filter_map(|&at| self.listing.platforms.get(at));
        platforms.flat_map(|platform| &platform.devices)
    }

    pub fn device_count(&self, driver: &RegisteredDriver) -> usize {
        self.devices_of(driver).count()
    }

    pub fn drivers_of(&self, runtime: Runtime) -> impl Iterator<Item = &RegisteredDriver> {
        self.drivers.iter().filter(move |driver| driver.runtime() == Some(runtime))
    }

    pub fn driver_of(&self, device: &DeviceFacts) -> Option<&RegisteredDriver> {
        let has_it =
            |driver: &&RegisteredDriver| self.devices_of(driver).any(|it| std::ptr::eq(it, device));
        self.drivers.iter().find(has_it)
    }
}
