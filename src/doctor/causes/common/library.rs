//! A library that does not load, be it a driver or one that a driver loads later.

use crate::doctor::causes::vendors_variable_unusable;
use crate::doctor::claim::{Claim, Cost, Relevance};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::drivers::{is_wanted, unseen_vendor, working_copy};
use crate::doctor::evidence::variables::Removed;
use crate::doctor::evidence::{observed, variables};
use crate::doctor::facts::{
    DriverSource, DriverStatus, DriverTrial, Facts, FailedLoad, RegisteredDriver,
};
use crate::doctor::remedies::{Shell, parent, registration};
use crate::doctor::system::Case;
use crate::knowledge::libraries::{part_of, stem};
use crate::knowledge::runtime::Runtime;

/// Makes the claim about a library. It gets the name of the driver that needs it, or is it.
type Describe = fn(Shell, &str, &FailedLoad) -> Option<Claim>;

/// The status of a driver of a loader that reads `.icd` files. `None` for other loaders, and if the
/// fault lies in a variable and not with the driver.
pub fn own_status<'a>(case: &'a Case, driver: &'a RegisteredDriver) -> Option<DriverStatus<'a>> {
    let facts = Shell::of(case)?.facts;
    let search = facts.loader.search.as_ref()?;
    // ocl-icd takes a bad OCL_ICD_VENDORS for a library or a file, which then fails.
    let is_in_filenames = driver.source == DriverSource::Variable("OCL_ICD_FILENAMES".into());
    if search.is_ocl_icd && !is_in_filenames && vendors_variable_unusable::flaw(facts).is_some() {
        return None;
    }
    let status = facts.status(driver);
    if matches!(status, DriverStatus::MalformedIcdFile(_) | DriverStatus::Duplicate(_)) {
        return Some(status);
    }
    // That another loader takes the driver does not clear it. But a directory with a loader, such
    // as conda's, may also have the library that keeps the driver from loading.
    let is_cured = variables::cure_of_driver(facts, driver).is_some_and(|removal| {
        removal.removed != Removed::LoaderDirectory || driver.trial.opened.failure.is_some()
    });
    if is_cured { None } else { Some(status) }
}

/// The claim about a registered driver that does not load, if `describe` makes one of it.
pub fn of_driver(
    case: &Case,
    driver: &RegisteredDriver,
    describe: &dyn Fn(Shell, &str, &FailedLoad) -> Option<Claim>,
) -> Option<Claim> {
    let DriverStatus::Unloadable(error) = own_status(case, driver)? else { return None };
    let (facts, library) = (&case.facts, &driver.trial.library);
    let shell = Shell::new(facts);
    // Without a failure of its own, it fails only when all of its symbols are resolved at once.
    let eager =
        FailedLoad { library: library.clone(), error: error.into(), ..FailedLoad::default() };
    let load = driver.trial.opened.failure.as_ref().unwrap_or(&eager);
    let mut claim = describe(shell, library, load)?;
    claim.cost = Cost::of_driver(facts, driver);
    claim.evidence.splice(0..0, [format!("{} names it", driver.source), error.into()]);
    if is_for_other_programs(driver, load) {
        add_other_programs(&mut claim, facts, driver);
        return Some(claim);
    }
    let removal = registration::remove_if_needless(shell, driver);
    if is_wanted(facts, driver.runtime()) || load.nearby.is_some() {
        claim.fixes.extend(removal);
    } else if unseen_vendor(facts, case.linux(), driver).is_some() {
        claim.add_evidence(
            "We see no GPU here that needs this driver, but there may be one outside",
        );
    } else {
        claim.add_evidence("We see no GPU here that needs this driver");
        claim.fixes.splice(0..0, removal);
    }
    Some(claim)
}

/// Whether the driver is one for programs of another word size. All loaders of a machine read the
/// same directory, and each passes over the drivers that are not for it.
fn is_for_other_programs(driver: &RegisteredDriver, load: &FailedLoad) -> bool {
    let name = driver.trial.file_name();
    // The dynamic linker does not look for a bare name among the libraries of another word size.
    let is_named_so = stem(name).ends_with("32") && load.missing.as_deref() == Some(name);
    is_named_so || load.error.contains(&format!("{name}: wrong ELF class"))
}

/// Those programs need the entry, so it is never to be removed. It is no fault at all if a build of
/// the driver for our own word size works.
fn add_other_programs(claim: &mut Claim, facts: &Facts, driver: &RegisteredDriver) {
    let vendor = driver.runtime().and_then(Runtime::vendor);
    let is_counterpart = |other: &&RegisteredDriver| {
        other.trial.file_name() == driver.trial.file_name()
            || vendor.is_some() && other.runtime().and_then(Runtime::vendor) == vendor
    };
    claim.add_evidence("Programs of the other word size need this entry, so keep it");
    let mut loaded = facts.drivers.iter().filter(|other| facts.is_loaded(other));
    if let Some(counterpart) = loaded.find(is_counterpart) {
        claim.cost = Cost::Nothing;
        claim.relevance = Relevance::Aside;
        if working_copy(facts, driver).is_none() {
            claim.add_evidence(format!("{} names the build for this program", counterpart.source));
        }
        claim.fixes.clear();
    }
}

/// The claim about a library that a running driver failed to load, and evidently needs.
pub fn needed_later(absence: &Absence, describe: Describe) -> Option<Claim> {
    // A driver that offers a sibling has all that it needs.
    if absence.has_working_sibling() {
        return None;
    }
    let mut loads = absence.failed_loads().into_iter();
    let (trial, load) = loads.find(|(trial, load)| is_needed(absence, trial, load))?;
    loaded_later(absence, trial, load, describe)
}

/// The claim about the last library that a running driver failed to load. Drivers also look for
/// libraries that they can do without, so it is a guess.
pub fn missed_last(absence: &Absence, describe: Describe) -> Option<Claim> {
    if absence.has_working_sibling() {
        return None;
    }
    let (trial, load) = absence.failed_loads().pop()?;
    // A driver's complaint may only be of what follows from the failed load, but a build log says
    // what the compiler lacks.
    if !absence.build_log().is_empty() {
        return None;
    }
    let mut claim = loaded_later(absence, trial, load, describe)?;
    claim.guess = true;
    claim.extend_evidence(observed::seen(trial));
    Some(claim)
}

fn loaded_later(
    absence: &Absence,
    trial: &DriverTrial,
    load: &FailedLoad,
    describe: Describe,
) -> Option<Claim> {
    let mut claim = describe(Shell::new(absence.facts), &trial.library, load)?;
    claim.evidence.insert(0, observed::describe_load(trial, load));
    claim.extend_evidence(observed::printed(trial));
    Some(claim)
}

/// Whether the driver is known to need the library, gives up over it, or works once it is found.
fn is_needed(absence: &Absence, trial: &DriverTrial, load: &FailedLoad) -> bool {
    let facts = absence.facts;
    let names_it = |line: &String| line.contains(stem(&load.library));
    let helps_on_path = |file: &String| {
        facts.helps(&variables::prepend(facts, "LD_LIBRARY_PATH", parent(file))) == Some(true)
    };
    part_of(&load.library).is_some()
        || observed::complaints(trial).last().is_some_and(names_it)
        || absence.build_log().into_iter().any(names_it)
        || load.nearby.as_ref().is_some_and(helps_on_path)
}
