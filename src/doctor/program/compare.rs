//! Runs the diagnosis in the view of a process that was seen, and compares it with our own.

use super::differences;
use super::second_run::{Depth, Surroundings};
use super::sighting::Sighting;
use crate::doctor::contrast::{lacking, withheld_from};
use crate::doctor::facts::{
    Aspect, Change, DeviceFacts, DriverSource, Experiment, Listing, Opening, ProgramDifference,
    ProgramView, Viewer,
};
use crate::doctor::system::Case;
use crate::doctor::{causes, gather};
use crate::host::account::{Account, host_names};
use crate::host::architecture::Architecture;
use crate::host::names::lossless;
use crate::host::process::{Process, is_c_library};
use crate::host::sysroot::Sysroot;
use crate::host::{elf, place};
use crate::probe::follow::{Credentials, file_identity};
use crate::probe::{Probe, watch};
use std::path::Path;

/// The program's own setting of these would redirect or flood our workers.
const LEFT_OUT: [&str; 3] = ["OPENCL_DYLIB_PATH", "LD_DEBUG", "LD_DEBUG_OUTPUT"];

/// One process that was seen, beside clinfo's own case.
pub struct Comparison<'a> {
    pub root: &'a Sysroot,
    pub probe: &'a Probe,
    pub sighting: &'a Sighting,
    pub own: &'a Case,
}

/// A view, and the facts that were gathered in it if it could be reproduced.
pub struct Compared {
    view: ProgramView,
    reproduced: Option<(Case, Surroundings)>,
}

impl Compared {
    /// Whether the process may get less than clinfo does.
    pub fn is_amiss(&self, own: &Case) -> bool {
        let Some((case, _)) = &self.reproduced else { return true };
        let facts = &case.facts;
        !lacking(&own.facts.listing, usable(&facts.listing)).is_empty()
            || !withheld_from(&self.view, facts).is_empty()
    }

    /// Puts the view and clinfo's own case together, and tries the fixes that the causes propose now
    /// that they know both. The second run has tried the others.
    pub fn into_case(self, mut own: Case, root: &Sysroot, probe: &Probe) -> Case {
        let Some((mut case, its)) = self.reproduced else {
            own.facts.view = Some(self.view);
            return own;
        };
        case.facts.view = Some(self.view);
        case.own = Some(own.into());
        let mut changes = Vec::new();
        for (claim, _) in causes::claims(&case) {
            if claim.is_about_program {
                changes.extend(claim.fixes.into_iter().filter_map(|fix| fix.change));
            }
        }
        let facts = &mut case.facts;
        for change in changes {
            if facts.effect(&Change::default()).is_none() {
                let outcome = facts.listing.clone();
                facts.experiments.push(Experiment { change: Change::default(), outcome });
            }
            if facts.effect(&change).is_none() {
                let mut changed = its.clone();
                changed.apply(&change);
                if let Ok(trial) = changed.case(root, probe, Depth::Kernel) {
                    facts.experiments.push(Experiment { change, outcome: trial.facts.listing });
                }
            }
        }
        case
    }
}

/// For each file that is gone, the path by which we still reach it and the one that it had.
fn stand_ins(sighting: &Sighting) -> Vec<(String, String)> {
    let files = sighting.brought.iter().map(|library| &library.own).chain(&sighting.loader);
    let gone = files.filter(|file| !file.is_in_place());
    gone.map(|file| (lossless(file.current_path()), lossless(&file.path))).collect()
}

fn usable(listing: &Listing) -> Vec<&DeviceFacts> {
    listing.devices().filter(|device| device.is_usable()).collect()
}

impl Comparison<'_> {
    /// Fills in the view, which has the program's name so far.
    pub fn run(&self, mut view: ProgramView) -> Compared {
        self.describe(&mut view);
        let mut reproduced = None;
        match self.surroundings(&mut view) {
            Ok(its) if matches!(view.opening, Opening::NotFound | Opening::NoLoader) => {
                self.try_our_loader(&its, &mut view);
            }
            Ok(its) => match self.reproduce(&its, &mut view) {
                Ok(case) => reproduced = Some((case, its)),
                Err(gap) => view.gaps.push(gap),
            },
            Err(gap) => view.gaps.push(gap),
        }
        view.culprits.iter_mut().for_each(differences::hide_private_values);
        Compared { view, reproduced }
    }

    /// Records what was seen, which takes no trial.
    fn describe(&self, view: &mut ProgramView) {
        let sighting = self.sighting;
        view.loader = sighting.loader.as_ref().map(|loader| lossless(&loader.path));
        view.has_asked = sighting.has_asked;
        view.opening = match &sighting.loader {
            Some(loader) if elf::exports(&loader.current_path(), "clGetPlatformIDs") => {
                Opening::Opened
            }
            Some(_) => Opening::NoLoader,
            None if sighting.has_built_in_loader || !sighting.drivers.is_empty() => Opening::Opened,
            None if !sighting.sought.is_empty() => Opening::NotFound,
            None if sighting.mapped.is_empty() => Opening::NotShown,
            None => Opening::Never,
        };
        if view.opening == Opening::NotFound {
            view.sought = sighting.sought_names();
        }
        // The linker's log has every driver that an untraced program loaded.
        let is_logged = view.viewer == Viewer::Program && !sighting.opened.is_empty();
        if sighting.has_asked.unwrap_or(is_logged) || !sighting.drivers.is_empty() {
            view.drivers = Some(sighting.drivers.clone());
        }
        let ours = Architecture::of_file(&Process::current().path("exe"));
        let differing = sighting.architecture.zip(ours).filter(|(its, ours)| its != ours);
        view.architectures = differing.map(|(its, ours)| (its.to_string(), ours.to_string()));
        let user = sighting.credentials.as_ref().map(|credentials| credentials.user);
        view.other_user = user.filter(|&user| Some(user) != watch::user_id());
        view.is_sandboxed = sighting.sandbox.is_some();
        view.hidden_files = self.hidden_files();
        view.closed_nodes = self.closed_nodes();
    }

    /// The device nodes that we can open.
    fn open_nodes(&self) -> impl Iterator<Item = &String> {
        let nodes = self.own.linux().into_iter().flat_map(|host| &host.nodes);
        nodes.filter(|(_, node)| node.error.is_none()).map(|(path, _)| path)
    }

    fn hidden_files(&self) -> Vec<String> {
        let facts = &self.own.facts;
        let mut files: Vec<String> = self.open_nodes().cloned().collect();
        for driver in facts.drivers.iter().filter(|driver| facts.device_count(driver) > 0) {
            if let DriverSource::File(file) = &driver.source {
                files.push(file.clone());
            }
            files.extend(driver.trial.file.clone());
        }
        // A sandbox may also hide a file under /dev/null.
        files.retain(|file| {
            let reached = self.sighting.reach(file.as_ref());
            let is_masked = file_identity(&reached) == file_identity("/dev/null".as_ref());
            self.sighting.sandbox.is_some() && (!reached.exists() || is_masked)
        });
        files
    }

    /// Those that it was seen to fail at, and those whose mode lets us in and not it.
    fn closed_nodes(&self) -> Vec<String> {
        let us = Process::current().credentials();
        let is_closed = |node: &&String| {
            let lets_in = |who: &Option<Credentials>| {
                who.as_ref().is_some_and(|who| mode_allows(&self.root.path(node), who))
            };
            self.sighting.failed_nodes.iter().any(|failed| failed == Path::new(node))
                || self.sighting.has_asked.is_none()
                    && lets_in(&us)
                    && !lets_in(&self.sighting.credentials)
        };
        self.open_nodes().filter(is_closed).cloned().collect()
    }

    /// What our workers get of the process. The error is a sentence on why they cannot be like it.
    fn surroundings(&self, view: &mut ProgramView) -> Result<Surroundings, String> {
        let sighting = self.sighting;
        let us = Process::current();
        let mut variables = match &sighting.variables {
            Some(variables) if view.opening != Opening::NotShown => variables.clone(),
            None if view.viewer == Viewer::Program && view.other_user.is_none() => {
                view.gaps.push("Its variables could not be read, and were taken to be ours".into());
                us.first_variables().unwrap_or_default()
            }
            _ => {
                return Err("This user may not read its variables or libraries; try as root".into());
            }
        };
        variables.retain(|name, _| !LEFT_OUT.contains(&name.as_str()));
        if let Some((its, _)) = &view.architectures {
            return Err(format!("It is built for {its}, whose libraries our workers cannot load"));
        }
        if sighting.may_be_setuid {
            return Err("It is setuid or the like, so its variables may be another user's. Nothing of its was loaded".into());
        }
        // The user has chosen to run a program as root, but a process may be a container's.
        if view.viewer == Viewer::Process && sighting.is_confined_root {
            return Err("It runs as root with fewer rights than our workers would have. Nothing of its was loaded".into());
        }
        if let Some(file) = sighting.deleted_file() {
            return Err(format!(
                "It used {}, which has been deleted since. Try --pid while it runs",
                lossless(file)
            ));
        }
        if view.is_sandboxed {
            let mut basics = sighting.mapped.iter().filter(|file| is_c_library(file));
            let is_ours = |file: &Path| file_identity(file) == file_identity(&sighting.reach(file));
            let has_our_drivers = sighting.drivers.iter().all(|driver| is_ours(driver.as_ref()));
            let has_our_loader = sighting.loader.iter().all(|loader| loader.is_in_place());
            if !basics.all(|file| is_ours(file)) || !has_our_loader || !has_our_drivers {
                return Err("It runs in a sandbox with libraries of its own, which we do not enter. Run clinfo doctor in there".into());
            }
            view.gaps.push("It runs in a sandbox, and its view was tried outside of that".into());
        }
        let credentials = self.credentials(view)?;
        if sighting.variables.is_some()
            && !sighting.has_current_variables
            && view.drivers.is_some()
            && view.opening == Opening::Opened
        {
            view.gaps.push("Variables that it set after its start could not be read".into());
        }
        // A loader that our own search finds is left to that, so that fixes of the search can be tried.
        let our_loader =
            self.own.facts.loader.path.as_ref().and_then(|path| file_identity(path.as_ref()));
        let has_our_search = variables.get("LD_LIBRARY_PATH")
            == us.first_variables().unwrap_or_default().get("LD_LIBRARY_PATH");
        let loader = sighting.loader.as_ref().map(|loader| loader.current_path());
        let loader = loader.filter(|path| !has_our_search || file_identity(path) != our_loader);
        Ok(Surroundings {
            variables,
            loader: loader.map(lossless),
            libraries: sighting
                .brought
                .iter()
                .map(|library| lossless(library.own.current_path()))
                .collect(),
            stand_ins: stand_ins(sighting),
            limits: sighting.limits.clone(),
            directory: sighting.directory.clone(),
            credentials,
        })
    }

    /// Whom the workers must run as, or `None` if that is us.
    fn credentials(&self, view: &mut ProgramView) -> Result<Option<Credentials>, String> {
        let (Some(its), Some(ours)) =
            (&self.sighting.credentials, Process::current().credentials())
        else {
            return Err("Its user could not be read, so nothing of its was loaded".into());
        };
        if (its.user, its.group, &its.groups) == (ours.user, ours.group, &ours.groups) {
            Ok(None)
        } else if ours.user == 0 {
            Ok(Some(its.clone()))
        } else if its.user == ours.user {
            view.gaps.push("It has other groups than we have, which only root can take".into());
            Ok(None)
        } else {
            Err("It runs as another user, which only root can do; nothing of its was loaded".into())
        }
    }

    /// The case in the view. The error is a sentence on why there is none.
    fn reproduce(&self, its: &Surroundings, view: &mut ProgramView) -> Result<Case, String> {
        let mut case = its.case(self.root, self.probe, Depth::Diagnosis).map_err(|error| {
            format!("clinfo does not run with its variables and as its user: {error}")
        })?;
        // A worker that cannot open the chosen loader goes on to the system's.
        let used = case.facts.loader.path.as_deref().and_then(|path| file_identity(path.as_ref()));
        let chosen = its.loader.as_deref().map(|path| file_identity(path.as_ref()));
        let is_preloaded = its.variables.contains_key("LD_PRELOAD");
        if chosen.is_some_and(|chosen| used.is_some() && chosen != used) && !is_preloaded {
            return Err("Our workers cannot open its loader".into());
        }
        if view.opening == Opening::Opened && view.loader.is_none() {
            view.gaps.push("It has a loader built in, for which the system's stood in".into());
        }
        case.own = None;
        case.facts.privacy = gather::privacy(Account::read(self.root).name, host_names(self.root));
        if let Some((confinement, name)) = place::service(&self.sighting.control_groups) {
            if !case.facts.place.is_container() {
                (case.facts.place.confinement, case.facts.place.name) = (confinement, name);
            }
        }
        if !lacking(&self.own.facts.listing, usable(&case.facts.listing)).is_empty() {
            view.culprits = self.culprits(its, view);
        }
        Ok(case)
    }

    /// Whether the program would get all of clinfo's devices without these differences.
    fn is_mended_without(
        &self,
        its: &Surroundings,
        differences: &[ProgramDifference],
        depth: Depth,
    ) -> bool {
        let changed = differences::undo(self.sighting, its, differences);
        let Ok(trial) = changed.case(self.root, self.probe, depth) else { return false };
        lacking(&self.own.facts.listing, usable(&trial.facts.listing)).is_empty()
    }

    fn differences(&self, its: &Surroundings) -> Vec<ProgramDifference> {
        differences::all(self.sighting, its, self.own.facts.loader.path.as_deref())
    }

    fn try_our_loader(&self, its: &Surroundings, view: &mut ProgramView) {
        let mut loader = self.differences(its);
        loader.retain(|difference| difference.aspect == Aspect::Loader);
        if self.own.facts.has_usable_device() && self.is_mended_without(its, &loader, Depth::Kernel)
        {
            view.culprits = loader;
        }
    }

    /// Its user is never undone in a trial, since its code must not run as ours. So the user is to
    /// blame if all else is not.
    fn culprits(&self, its: &Surroundings, view: &ProgramView) -> Vec<ProgramDifference> {
        let all = self.differences(its);
        let fewest =
            |depth| differences::fewest(&all, &|some| self.is_mended_without(its, some, depth));
        // Listing is much quicker than running a kernel, and most often tells as much.
        let mut found = fewest(Depth::Listing);
        if found.as_ref().is_some_and(|some| !self.is_mended_without(its, some, Depth::Kernel)) {
            found = fewest(Depth::Kernel);
        }
        match found {
            Some(culprits) => culprits,
            None if its.credentials.is_some() => {
                let its = view.other_user.map(|user| user.to_string());
                vec![ProgramDifference {
                    aspect: Aspect::User,
                    name: String::new(),
                    its,
                    ours: None,
                }]
            }
            None => Vec::new(),
        }
    }
}

/// Whether the file's mode lets this user read and write it.
fn mode_allows(path: &Path, who: &Credentials) -> bool {
    let Some((owner, group, mode)) = watch::ownership(path) else { return false };
    let rights = if who.user == 0 || who.user == owner {
        mode >> 6
    } else if who.group == group || who.groups.contains(&group) {
        mode >> 3
    } else {
        mode
    };
    rights & 0o6 == 0o6
}
