//! Fixes that change which libraries a loader of `.icd` files hears of.

use super::{Remedies, Shell};
use crate::doctor::evidence::drivers::is_only_driver_of_a_gpu;
use crate::doctor::evidence::variables::prepend;
use crate::doctor::facts::{
    Change, Confinement, DriverSource, Facts, RegisteredDriver, Search, Stray,
};
use crate::finding::Fix;
use crate::host::registrations::is_library_itself;
use crate::knowledge::runtime::Runtime;

/// Adds the setting that leaves the loader this one driver. It has both variables, so that it works
/// with every loader.
pub fn only_driver(change: Change, library: &str) -> Change {
    change.and("OCL_ICD_VENDORS", Some(library)).and("OCL_ICD_FILENAMES", Some(library))
}

/// A trial with the drivers that load now, less one, and with some more.
pub fn with_drivers(facts: &Facts, without: Option<&RegisteredDriver>, more: &[&str]) -> Change {
    let is_kept = |driver: &&RegisteredDriver| {
        let is_gone =
            without.is_some_and(|gone| gone.source == driver.source && gone.name == driver.name);
        driver.skipped.is_none() && facts.is_loaded(driver) && !is_gone
    };
    let kept = facts.drivers.iter().filter(is_kept).map(|driver| driver.name.as_str());
    let drivers = kept.chain(more.iter().copied()).map(Into::into).collect();
    Change { drivers: Some(drivers), ..Change::default() }
}

fn write_icd(shell: Shell, sudo: &str, file: &str, library: &str) -> String {
    format!("printf '%s\\n' {} | {sudo}tee {}", shell.quote(library), shell.quote(file))
}

/// The `.icd` files that we know to exist, whether or not the loader reads them.
pub fn known_files(facts: &Facts) -> Vec<String> {
    let unread = facts.strays.iter().flat_map(|stray| &stray.source);
    facts
        .drivers
        .iter()
        .map(|driver| &driver.source)
        .chain(unread)
        .map(DriverSource::to_string)
        .collect()
}

/// `STEM.icd`, with a number before the dot if that is taken.
pub fn free_name(stem: &str, taken: &[String]) -> String {
    let mut file = format!("{stem}.icd");
    let mut number = 1;
    while taken.contains(&file) {
        number += 1;
        file = format!("{stem}-{number}.icd");
    }
    file
}

/// The commands that give each library an `.icd` file of its own.
fn write_icds(shell: Shell, sudo: &str, directory: &str, libraries: &[&str]) -> Vec<String> {
    let mut commands = vec![format!("{sudo}mkdir -p {}", shell.quote(directory))];
    let mut taken = known_files(shell.facts);
    for library in libraries {
        let stem = Runtime::of_library(library).map_or("driver", Runtime::icd_stem);
        let file = free_name(&format!("{directory}/{stem}"), &taken);
        commands.push(write_icd(shell, sudo, &file, library));
        taken.push(file);
    }
    commands
}

/// Makes the driver's file or variable name another library, or none.
fn replace_entry(
    shell: Shell,
    advice: &str,
    driver: &RegisteredDriver,
    library: Option<&str>,
) -> Fix {
    match (&driver.source, library) {
        (DriverSource::File(file), Some(library)) => {
            shell.on_file(advice, file, |sudo| {
                let mut commands = vec![write_icd(shell, sudo, file, library)];
                // The file may be a link, and writing to it would then destroy the library.
                if is_library_itself(&driver.name) {
                    commands.insert(0, format!("{sudo}rm {}", shell.quote(file)));
                }
                commands
            })
        }
        (DriverSource::File(file), None) => {
            shell.move_file(advice, file, &format!("{file}.disabled"))
        }
        (DriverSource::Variable(name), _) => {
            let mut list: Vec<_> =
                shell.facts.variable(name).unwrap_or_default().split(':').collect();
            if let Some(index) = list.iter().rposition(|entry| *entry == driver.name) {
                list.splice(index..=index, library);
            }
            let value = list.join(":");
            let change =
                if value.is_empty() { Change::unset(name) } else { Change::set(name, &value) };
            Fix { change: None, ..shell.change(advice, change) }
        }
        (DriverSource::Other(_), _) => Fix::advice(advice),
    }
}

/// Takes away the file or the entry that names the driver.
pub fn unregister(shell: Shell, advice: &str, driver: &RegisteredDriver) -> Fix {
    Fix { gives_up: true, ..replace_entry(shell, advice, driver, None) }
}

/// A broken entry costs nothing, so only one that no GPU here needs is worth removing.
pub fn remove_if_needless(shell: Shell, driver: &RegisteredDriver) -> Option<Fix> {
    if driver.runtime().is_some() && is_only_driver_of_a_gpu(shell.facts, driver) {
        return None;
    }
    Some(shell.set_aside(driver))
}

/// Makes the driver's entry name `library`. If the entry cannot be changed from here, a way that
/// needs no root comes first.
pub fn correct(
    shell: Shell,
    search: &Search,
    advice: &str,
    driver: &RegisteredDriver,
    library: &str,
) -> Vec<Fix> {
    let fix = replace_entry(shell, advice, driver, Some(library));
    if fix.commands.is_empty() {
        return vec![register_for_user(shell, search, &[library], Change::default()), fix];
    }
    vec![fix.trying(with_drivers(shell.facts, Some(driver), &[library]))]
}

/// Tells the loader of these drivers: for the whole system if that can be done from here, and for
/// this user.
pub fn register(shell: Shell, search: &Search, strays: &[&Stray]) -> Vec<Fix> {
    let libraries: Vec<_> = strays.iter().map(|stray| stray.trial.library.as_str()).collect();
    let directory = strays.iter().find_map(|stray| stray.needs_on_path.as_ref());
    let needed = match directory {
        Some(directory) => prepend(shell.facts, "LD_LIBRARY_PATH", directory),
        None => Change::default(),
    };
    let for_user = register_for_user(shell, search, &libraries, needed.clone());
    let for_all = register_for_all(shell, search, &libraries, needed);
    let mut fixes =
        if for_all.commands.is_empty() { vec![for_user, for_all] } else { vec![for_all, for_user] };
    if let Some(directory) = directory {
        for fix in &mut fixes {
            fix.advice += &format!(", and put {directory} on the library path");
        }
    }
    if shell.facts.place.confinement == Confinement::Apptainer {
        let advice = "Start the container with --bind /etc/OpenCL, to use the host's .icd files";
        fixes.insert(1, Fix::advice(advice));
    }
    fixes
}

/// Writes `.icd` files where the loader looks. `needed` is what else the drivers need.
fn register_for_all(shell: Shell, search: &Search, libraries: &[&str], needed: Change) -> Fix {
    let directory = search.directory_in_use.as_ref().unwrap_or(&search.default_directory);
    let directory = directory.trim_end_matches('/');
    let them = if libraries.len() == 1 { "it" } else { "them" };
    let advice = format!("Register {them} where this loader looks");
    let mut fix =
        shell.on_file(&advice, directory, |sudo| write_icds(shell, sudo, directory, libraries));
    if fix.commands.is_empty() {
        return fix;
    }
    if search.directory_in_use.is_none() {
        fix.commands.push("unset OCL_ICD_VENDORS".into());
    }
    if !needed.variables.is_empty() {
        let settings = shell.change("", needed.clone());
        fix.commands.extend(settings.commands);
        (fix.lasting, fix.sets_variables) = (settings.lasting, settings.sets_variables);
    }
    let place = &shell.facts.place;
    if place.is_container() && place.confinement != Confinement::Lxc {
        fix.lasting = Some("Do the same when you build the image".into());
    }
    fix.trying(Change { variables: needed.variables, ..with_drivers(shell.facts, None, libraries) })
}

/// Gives the loader more drivers without root, and keeps those that it has. `needed` is what else
/// they need.
fn register_for_user(shell: Shell, search: &Search, libraries: &[&str], needed: Change) -> Fix {
    let facts = shell.facts;
    if search.reads_filenames {
        let mut list = Vec::from_iter(facts.variable("OCL_ICD_FILENAMES"));
        list.retain(|present| !present.is_empty());
        list.extend(libraries);
        let change = needed.and("OCL_ICD_FILENAMES", Some(&list.join(":")));
        return shell.change("Name it in a variable", change);
    }
    let working = facts.drivers.iter().filter(|driver| facts.device_count(driver) > 0);
    let mut all: Vec<_> = working.map(|driver| driver.name.as_str()).collect();
    all.extend(libraries);
    if let [library] = all[..] {
        return shell.change("Name it in a variable", only_driver(needed, library));
    }
    let Some(home) = facts.variable("HOME") else {
        return shell.change("Use it alone", only_driver(needed, all.last().unwrap_or(&"")));
    };
    // ocl-icd takes several drivers only as a directory.
    let directory = format!("{home}/.config/OpenCL/vendors");
    let change = needed.clone().and("OCL_ICD_VENDORS", Some(&format!("{directory}/")));
    let mut fix = shell.change("Register all drivers in a directory of your own", change);
    fix.commands.splice(0..0, write_icds(shell, "", &directory, &all));
    let drivers = all.into_iter().map(Into::into).collect();
    fix.trying(Change { drivers: Some(drivers), ..needed })
}
