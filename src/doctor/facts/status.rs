//! What became of a registered driver.

use super::Facts;
use super::driver::{RegisteredDriver, SkippedFile};
use crate::host::registrations::text_defect;
use crate::model::report::{Problem, ProblemKind};

pub enum DriverStatus<'a> {
    Works,
    /// It loads, and finds nothing to drive.
    NoDevice,
    MalformedIcdFile(&'static str),
    /// With the dynamic linker's words.
    Unloadable(&'a str),
    Rejected(Rejection),
    Duplicate(&'a RegisteredDriver),
    Faulty(&'a Problem),
    /// It has fewer devices in company than alone.
    Displaced,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rejection {
    EntryPointsMissing,
    EntryPointNotOffered,
    ExtensionUnlisted,
    SuffixUnanswered,
    IncompleteIcd2,
    /// It has a platform, and the loader does not list that.
    Unexplained,
}

impl Rejection {
    pub fn reason(self) -> &'static str {
        match self {
            Rejection::EntryPointsMissing => "it lacks the entry points of an OpenCL driver",
            Rejection::EntryPointNotOffered => {
                "its clGetExtensionFunctionAddress does not give clIcdGetPlatformIDsKHR"
            }
            Rejection::ExtensionUnlisted => "its platform does not list cl_khr_icd",
            Rejection::SuffixUnanswered => {
                "its platform does not answer CL_PLATFORM_ICD_SUFFIX_KHR"
            }
            Rejection::IncompleteIcd2 => {
                "it claims cl_khr_icd 2.0, but lacks a tag or a function that this needs"
            }
            Rejection::Unexplained => "it has a platform, which the loader does not accept",
        }
    }
}

impl Facts {
    pub fn status<'a>(&'a self, driver: &'a RegisteredDriver) -> DriverStatus<'a> {
        if let Some(defect) = defect(driver) {
            return DriverStatus::MalformedIcdFile(defect);
        }
        let file = &driver.trial.file;
        let mut earlier = self.drivers.iter().take_while(|other| !std::ptr::eq(*other, driver));
        let is_same = |other: &&RegisteredDriver| {
            file.is_some() && other.trial.file == *file && defect(other).is_none()
        };
        if let Some(first) = earlier.find(is_same) {
            return DriverStatus::Duplicate(first);
        }
        if let Some(problem) = self.driver_problems().find(|it| driver.is_blamed_in(it)) {
            return DriverStatus::Faulty(problem);
        }
        if self.device_count(driver) < driver.trial.device_count() {
            return DriverStatus::Displaced;
        }
        if self.device_count(driver) > 0 {
            return DriverStatus::Works;
        }
        if !driver.platforms.is_empty() {
            return DriverStatus::NoDevice;
        }
        self.why_dropped(driver).unwrap_or(DriverStatus::NoDevice)
    }

    /// Whether the loader has the driver, so that it is the driver that withholds a device.
    pub fn is_loaded(&self, driver: &RegisteredDriver) -> bool {
        match self.status(driver) {
            DriverStatus::Works | DriverStatus::NoDevice => true,
            DriverStatus::Faulty(problem) => problem.kind != ProblemKind::Clash,
            _ => false,
        }
    }

    fn why_dropped<'a>(&self, driver: &'a RegisteredDriver) -> Option<DriverStatus<'a>> {
        let (opened, alone) = (&driver.trial.opened, &driver.trial.alone);
        let is_ocl_icd = self.loader.search.as_ref().is_some_and(|search| search.is_ocl_icd);
        let eager_error = if is_ocl_icd { None } else { opened.eager_error.as_ref() };
        if let Some(error) = opened.failure.as_ref().map(|it| &it.error).or(eager_error) {
            return Some(DriverStatus::Unloadable(error));
        }
        if let Some(crash) = alone.problems.iter().find(|it| it.kind != ProblemKind::ListFailed) {
            return Some(DriverStatus::Faulty(crash));
        }
        let needs_extension = is_ocl_icd && self.variable("OCL_ICD_ASSUME_ICD_EXTENSION").is_none();
        Some(DriverStatus::Rejected(match opened.platform_count {
            None => Rejection::EntryPointsMissing,
            _ if opened.only_exports_entry && !is_ocl_icd => Rejection::EntryPointNotOffered,
            Some(0) => return None,
            _ if !alone.platforms.is_empty() => return None,
            _ if opened.has_incomplete_icd2 => Rejection::IncompleteIcd2,
            _ if opened.lacks_icd_extension && needs_extension => Rejection::ExtensionUnlisted,
            _ if opened.lacks_suffix => Rejection::SuffixUnanswered,
            _ => Rejection::Unexplained,
        }))
    }
}

/// What is wrong with the text that names the driver.
fn defect(driver: &RegisteredDriver) -> Option<&'static str> {
    let name = &driver.name;
    Some(match driver.skipped {
        Some(SkippedFile::Forbidden(_) | SkippedFile::Unreadable(_)) => "cannot be read",
        Some(SkippedFile::Empty) => "has no name on its first line",
        Some(SkippedFile::Misnamed) => "does not end in lower-case .icd",
        None if *name == driver.trial.library => return None,
        None => text_defect(name),
    })
}
