//! Goes through a loader's first steps with one driver, keeping the reasons that a loader drops.

use super::Connection;
use crate::model::catalog::{Key, Source, key};
use crate::model::value::{Typed, decode};
use crate::probe::ffi::Driver;
use crate::probe::protocol::{Reply, Step, TaskSubject};
use crate::probe::sys::{Linking, OPEN_FUNCTION};
use crate::probe::{InspectedPlatform, Inspection};

pub fn inspect(connection: &Connection, library: &str) {
    let task = TaskSubject::Loader.task(Step::Inspect);
    connection.calling(&task, OPEN_FUNCTION);
    let eager = Driver::open(library, Linking::Eager);
    let mut found =
        Inspection { eager_error: eager.as_ref().err().cloned(), ..Inspection::default() };
    match eager.or_else(|_| Driver::open(library, Linking::Lazy)) {
        Err(error) => found.lazy_error = Some(error),
        Ok(driver) => {
            found.file = driver.file();
            connection.calling(&task, "clIcdGetPlatformIDsKHR");
            found.only_exported = driver.only_exports_its_list();
            let platforms = driver.platforms();
            connection.calling(&task, "clGetPlatformInfo");
            let mut listed = platforms.iter().flatten().flatten();
            found.incomplete_icd2 = listed.any(|&platform| driver.is_incomplete_icd2(platform));
            let describe = |platform| {
                let text = |key: &Key<str>| {
                    let Source::Info(id) = key.source else { return None };
                    let bytes = driver.info(platform)?.of_any_size(id, 0);
                    let answer = bytes.and_then(|bytes| decode(key.kind, &bytes));
                    Some(answer.map(|value| str::within(&value).unwrap_or_default().into()))
                };
                InspectedPlatform {
                    extensions: text(&key::CL_PLATFORM_EXTENSIONS),
                    suffix: text(&key::CL_PLATFORM_ICD_SUFFIX_KHR),
                }
            };
            found.platforms =
                platforms.map(|listed| listed.map(|all| all.into_iter().map(describe).collect()));
        }
    }
    connection.finished(task, Ok(Reply::Inspected(Box::new(found))));
}
