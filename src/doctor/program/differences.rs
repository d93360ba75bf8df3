//! Lists what sets a program apart from clinfo, and finds by trial which of that matters.

use super::second_run::Surroundings;
use super::sighting::Sighting;
use crate::doctor::facts::{Aspect, Change, HIDDEN_VALUE, ProgramDifference};
use crate::host::names::lossless;
use crate::host::process::{Process, Variables};
use crate::host::sysroot::file_name;
use crate::knowledge::variables::{DIRECTORIES, is_known, is_plain_name};

fn difference(
    aspect: Aspect,
    name: &str,
    its: Option<String>,
    ours: Option<String>,
) -> ProgramDifference {
    ProgramDifference { aspect, name: name.into(), its, ours }
}

/// All the differences. Where either of two would explain a loss, the earlier is named.
pub fn all(
    sighting: &Sighting,
    its: &Surroundings,
    our_loader: Option<&str>,
) -> Vec<ProgramDifference> {
    let mut all = Vec::new();
    if let Some(ours) = our_loader {
        let loader = sighting.loader.as_ref().map(|loader| lossless(&loader.path));
        all.push(difference(Aspect::Loader, "", loader, Some(ours.into())));
    }
    for library in &sighting.brought {
        let (own, systems) = (lossless(&library.own.path), lossless(&library.systems));
        all.push(difference(
            Aspect::Library,
            file_name(&library.systems),
            Some(own),
            Some(systems),
        ));
    }
    let us = Process::current();
    let ours = us.first_variables().unwrap_or_default();
    let is_other_user = its.credentials.is_some();
    let (known, unknown): (Vec<_>, Vec<_>) = in_variables(&its.variables, &ours, is_other_user)
        .into_iter()
        .partition(|variable| is_known(&variable.name));
    all.extend(known);
    for ((option, value), (_, our_value)) in its.limits.iter().zip(us.limits()) {
        if *value != our_value {
            let [its, ours] = [*value, our_value].map(|value| Some(value.to_string()));
            all.push(difference(Aspect::Limit, option, its, ours));
        }
    }
    if its.directory.is_some() && its.directory != std::env::current_dir().ok() {
        all.push(difference(Aspect::Directory, "", None, None));
    }
    all.extend(unknown);
    all
}

fn in_variables(its: &Variables, ours: &Variables, is_other_user: bool) -> Vec<ProgramDifference> {
    let mut all = Vec::new();
    let only_ours = ours.keys().filter(|name| !its.contains_key(*name));
    for name in its.keys().chain(only_ours).filter(|name| is_plain_name(name)) {
        // Another user cannot use our home, and drivers that have none fail in new ways.
        if is_other_user && name == "HOME" {
            continue;
        }
        let (its, mut ours) = (its.get(name).cloned(), ours.get(name).cloned());
        // Another user's code must not learn our secrets, and has no use for our directories.
        if is_other_user
            && (!is_known(name) && name != "PATH" || DIRECTORIES.contains(&name.as_str()))
        {
            ours = None;
        }
        if its != ours {
            all.push(difference(Aspect::Variable, name, its, ours));
        }
    }
    all
}

/// The program's surroundings, but like clinfo's in these respects.
pub fn undo(
    sighting: &Sighting,
    its: &Surroundings,
    differences: &[ProgramDifference],
) -> Surroundings {
    let mut changed = its.clone();
    for ProgramDifference { aspect, name, ours, .. } in differences {
        match aspect {
            Aspect::Loader => changed.loader = ours.clone(),
            Aspect::Library => {
                for (library, brought) in changed.libraries.iter_mut().zip(&sighting.brought) {
                    if file_name(&brought.systems) == name {
                        *library = lossless(&brought.systems);
                    }
                }
            }
            Aspect::Variable => changed.apply(&Change::default().and(name, ours.as_deref())),
            Aspect::Limit => changed.limits.retain(|(option, _)| option != name),
            Aspect::Directory => changed.directory = std::env::current_dir().ok(),
            Aspect::User | Aspect::Other => {}
        }
    }
    changed
}

/// Some of the candidates that together are enough, and of which none can be spared. `None` if even
/// all of them are not enough. It takes a number of trials that grows with their logarithm.
pub fn fewest<T: Clone>(mut candidates: &[T], is_enough: &dyn Fn(&[T]) -> bool) -> Option<Vec<T>> {
    if candidates.is_empty() || !is_enough(candidates) {
        return None;
    }
    let mut needed: Vec<T> = Vec::new();
    while !candidates.is_empty() && !is_enough(&needed) {
        // The last of the shortest start of the list that is enough cannot be spared.
        let (mut too_few, mut enough) = (0, candidates.len());
        while enough - too_few > 1 {
            let middle = (too_few + enough) / 2;
            if is_enough(&[&needed, &candidates[..middle]].concat()) {
                enough = middle;
            } else {
                too_few = middle;
            }
        }
        needed.insert(0, candidates[too_few].clone());
        candidates = &candidates[..too_few];
    }
    Some(needed)
}

/// Takes out the values of a variable that no loader or driver is known to read.
pub fn hide_private_values(difference: &mut ProgramDifference) {
    if difference.aspect == Aspect::Variable && !is_known(&difference.name) {
        for value in difference.its.iter_mut().chain(&mut difference.ours) {
            *value = HIDDEN_VALUE.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::fewest;

    #[test]
    fn only_what_is_needed_is_named_and_the_earlier_of_two_alternatives() {
        let all: Vec<_> = (0..40).collect();
        let is_enough =
            |some: &[i32]| some.contains(&31) && (some.contains(&4) || some.contains(&9));
        assert_eq!(fewest(&all, &is_enough), Some(vec![4, 31]));
        assert_eq!(fewest(&all, &|_| false), None);
        assert_eq!(fewest(&all, &|_| true), Some(vec![]));
    }
}
