//! Tries each driver alone, and in pairs where it does worse in company.

use super::both;
use super::listing::{self, resolved, short_plan};
use crate::doctor::facts::{DriverTrial, FailedLoad, Listing, Opened, RegisteredDriver};
use crate::host::architecture::Architecture;
use crate::host::libraries::Libraries;
use crate::host::names::lossless;
use crate::host::registrations::meant_name;
use crate::host::sysroot::open_regular;
use crate::model::Result;
use crate::probe::{InspectedPlatform, Inspection, Probe};
use std::io::ErrorKind;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct TrialRunner<'a> {
    pub libraries: &'a Libraries,
    pub probe: &'a Probe,
}

/// The library that the dynamic linker did not find, in the words of glibc and of musl.
fn not_found(error: &str) -> Option<&str> {
    let in_glibc =
        error.strip_suffix(": cannot open shared object file: No such file or directory");
    let in_musl =
        || error.strip_prefix("Error loading shared library ")?.split_once(": No such file");
    // A library for another architecture gets the same message.
    in_glibc
        .or_else(|| Some(in_musl()?.0))
        .filter(|it| !it.contains('/') || !Path::new(it).exists())
}

/// The failure to load `missing`, if `nearby` is that library, and is closed to this user or is for
/// another processor. The dynamic linker passes over such a file, and then says that there is none.
fn passed_over(library: &str, missing: &str, nearby: &Path, error: &str) -> Option<FailedLoad> {
    if !nearby.ends_with(missing) {
        return None;
    }
    let (path, native) = (lossless(nearby), Architecture::native());
    let is_foreign = |it: Architecture| it != native && it.is_64_bit == native.is_64_bit;
    let error = match open_regular(nearby) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => format!("{path}: {error}"),
        Ok(_) if Architecture::of_file(nearby).is_some_and(is_foreign) => {
            format!("{error}, though there is {path}")
        }
        _ => return None,
    };
    Some(FailedLoad {
        library: if library == missing { library.into() } else { path.clone() },
        error,
        missing: None,
        nearby: Some(path),
    })
}

impl TrialRunner<'_> {
    pub fn alone(&self, name: &str) -> Result<DriverTrial> {
        let library = intended(name);
        if library.is_empty() {
            return Ok(DriverTrial::default());
        }
        let (inspection, alone) = both(
            || self.probe.inspect(&library),
            || self.probe.run_confined(std::slice::from_ref(&library), &short_plan()),
        )?;
        let holders = alone.platforms.iter().filter_map(|platform| platform.library.clone());
        Ok(DriverTrial {
            file: resolved(inspection.file.as_ref().unwrap_or(&library)),
            aliases: holders.chain(inspection.file.clone()).collect(),
            opened: self.opened(&library, inspection),
            alone: listing::of(&alone),
            watch: None,
            library,
        })
    }

    fn opened(&self, library: &str, inspection: Inspection) -> Opened {
        let platforms = inspection.platforms.map(Result::unwrap_or_default);
        let any = |is_so: fn(&InspectedPlatform) -> bool| platforms.iter().flatten().any(is_so);
        Opened {
            failure: inspection.lazy_error.map(|error| self.failed_load(library, error, library)),
            eager_error: inspection.eager_error,
            platform_count: platforms.as_ref().map(Vec::len),
            only_exports_entry: inspection.only_exported,
            lacks_icd_extension: any(
                |it| !matches!(&it.extensions, Some(Ok(all)) if all.contains("cl_khr_icd")),
            ),
            lacks_suffix: any(|platform| matches!(platform.suffix, Some(Err(_)))),
            has_incomplete_icd2: inspection.incomplete_icd2,
        }
    }

    /// `driver` is the library that wanted it.
    pub fn failed_load(&self, library: &str, error: String, driver: &str) -> FailedLoad {
        let missing = not_found(&error);
        let another_copy = || {
            let old = Path::new(error.split_once(": version `")?.0);
            let mut copies = self.libraries.anywhere(old.file_name()?.to_str()?).into_iter();
            copies.find(|copy| copy.canonicalize().ok() != old.canonicalize().ok())
        };
        let nearby = missing.and_then(|file| self.libraries.nearby(file.as_ref(), driver.as_ref()));
        if let (Some(missing), Some(nearby)) = (missing, &nearby) {
            if let Some(load) = passed_over(library, missing, nearby, &error) {
                return load;
            }
        }
        FailedLoad {
            library: library.into(),
            missing: missing.map(Into::into),
            nearby: nearby.or_else(another_copy).map(lossless),
            error,
        }
    }

    /// Finds each driver in the listing of all, and the rivals of those that lost devices there.
    pub fn compare(&self, drivers: &mut [RegisteredDriver], all: &Listing) -> Result<()> {
        for driver in drivers.iter_mut().filter(|driver| driver.trial.opened.failure.is_none()) {
            driver.platforms = places(&driver.trial, all);
        }
        // A driver that crashes or hangs is explained already, and would be waited for again.
        let is_sound = |driver: &RegisteredDriver| {
            driver.skipped.is_none()
                && driver.name == driver.trial.library
                && driver.trial.alone.problems.is_empty()
                && !all.problems.iter().any(|problem| driver.is_blamed_in(problem))
        };
        let sound: Vec<_> = (0..drivers.len()).filter(|&index| is_sound(&drivers[index])).collect();
        let libraries: Vec<_> = sound.iter().map(|&index| drivers[index].name.clone()).collect();
        let mut victims: Vec<_> = (0..sound.len()).collect();
        victims.retain(|&victim| loses_devices(&drivers[sound[victim]].trial, all));
        let pairs = self.probe.run_pairs(&libraries, &victims, &short_plan())?;
        for victim in victims {
            let alone = &drivers[sound[victim]].trial;
            let mut rivals = Vec::new();
            for pair in &pairs {
                let Some(partner) = pair.partner_of(victim) else { continue };
                let is_another_file = drivers[sound[partner]].trial.file != alone.file;
                if is_another_file && loses_devices(alone, &listing::of(pair.report())) {
                    rivals.push(sound[partner]);
                }
            }
            rivals.sort_unstable();
            drivers[sound[victim]].rivals = rivals;
        }
        Ok(())
    }
}

/// The name that the writer of a spoiled file meant.
fn intended(name: &str) -> String {
    if Path::new(name).is_file() { name.into() } else { meant_name(name) }
}

fn places(trial: &DriverTrial, all: &Listing) -> Vec<usize> {
    (0..all.platforms.len()).filter(|&index| trial.serves(&all.platforms[index])).collect()
}

fn loses_devices(trial: &DriverTrial, all: &Listing) -> bool {
    let kept = places(trial, all).into_iter().map(|index| all.platforms[index].devices.len());
    kept.sum::<usize>() < trial.device_count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_that_a_spoiled_file_meant() {
        for text in ["\u{feff}liba.so\r\n", "# Ours\n\n \"liba.so\" "] {
            assert_eq!(intended(text), "liba.so");
        }
    }

    #[test]
    fn the_missing_library_in_the_linkers_words() {
        let glibc = "libb.so: cannot open shared object file: No such file or directory";
        let musl = "Error loading shared library libb.so: No such file or directory (needed by a)";
        assert_eq!(
            [glibc, musl, "a: invalid ELF header"].map(not_found),
            [Some("libb.so"), Some("libb.so"), None]
        );
    }
}
