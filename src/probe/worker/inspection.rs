//! Goes through a loader's first steps with one driver, keeping the reasons that a loader drops.

use super::Connection;
use crate::model::catalog::{Key, ValueSource, key};
use crate::model::value::{Failure, Typed, decode};
use crate::probe::ffi::{ClPlatform, Driver};
use crate::probe::protocol::{Reply, Step, Task, TaskSubject};
use crate::probe::sys::{Linking, OPEN_FUNCTION};
use crate::probe::{InspectedPlatform, Inspection};

/// Opens the library, and sends what it finds as one outcome.
pub fn inspect(connection: &Connection, library: &str) {
    let task = TaskSubject::Loader.task(Step::Inspect);
    connection.calling(&task, OPEN_FUNCTION);
    let eager = Driver::open(library, Linking::Eager);
    let eager_error = eager.as_ref().err().cloned();
    let mut found = match eager.or_else(|_| Driver::open(library, Linking::Lazy)) {
        Ok(driver) => examine(connection, &task, &driver),
        Err(error) => Inspection { lazy_error: Some(error), ..Inspection::default() },
    };
    found.eager_error = eager_error;
    connection.finished(task, Ok(Reply::Inspected(Box::new(found))));
}

/// Lists the platforms of a driver that has loaded, and asks each what a loader would.
fn examine(connection: &Connection, task: &Task, driver: &Driver) -> Inspection {
    let mut found = Inspection { file: driver.file(), ..Inspection::default() };
    connection.calling(task, "clIcdGetPlatformIDsKHR");
    found.only_exported = driver.only_exports_its_list();
    let platforms = match driver.platforms() {
        Some(Ok(platforms)) => platforms,
        Some(Err(failure)) => return Inspection { platforms: Some(Err(failure)), ..found },
        None => return found,
    };
    connection.calling(task, "clGetPlatformInfo");
    found.incomplete_icd2 = platforms.iter().any(|&platform| driver.is_incomplete_icd2(platform));
    let mut inspected = Vec::new();
    for platform in platforms {
        inspected.push(InspectedPlatform {
            extensions: text(driver, platform, &key::CL_PLATFORM_EXTENSIONS),
            suffix: text(driver, platform, &key::CL_PLATFORM_ICD_SUFFIX_KHR),
        });
    }
    Inspection { platforms: Some(Ok(inspected)), ..found }
}

/// A platform's answer. `None` if the driver offers no function to ask.
fn text(driver: &Driver, platform: ClPlatform, key: &Key<str>) -> Option<Result<String, Failure>> {
    let ValueSource::Info(id) = key.source else { return None };
    let bytes = driver.info(platform)?.of_any_size(id, 0);
    let answer = bytes.and_then(|bytes| decode(key.kind, &bytes));
    Some(answer.map(|value| str::within(&value).unwrap_or_default().into()))
}
