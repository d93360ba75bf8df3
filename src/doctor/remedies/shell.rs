//! Fixes as commands for a POSIX shell, in the words of the place where we run.

use super::Remedies;
use super::registration::{only_driver, unregister};
use crate::doctor::evidence::variables::{costs_a_device, prepend};
use crate::doctor::facts::{Change, Confinement, Facts, RegisteredDriver, TEMPORARY_DIRECTORIES};
use crate::doctor::system::{Case, System};
use crate::finding::Fix;
use crate::knowledge::packages::{Distribution, Package};

/// Words fixes for any system but Windows.
#[derive(Clone, Copy)]
pub struct Shell<'a> {
    pub facts: &'a Facts,
}

/// The directory of a file.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(directory, _)| directory)
}

/// The sentence with a small first letter, to go on from other words.
fn continued(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

impl<'a> Shell<'a> {
    pub fn new(facts: &'a Facts) -> Shell<'a> {
        Shell { facts }
    }

    /// `None` on Windows.
    pub fn of(case: &'a Case) -> Option<Shell<'a>> {
        match case.system {
            System::Windows(_) => None,
            _ => Some(Shell::new(&case.facts)),
        }
    }

    /// One word of a command.
    pub fn quote(self, text: &str) -> String {
        self.facts.privacy.quote(text)
    }

    /// The Flatpak, snap or service, as a word of a command.
    pub fn own_name(self) -> String {
        self.facts.place.name.as_ref().map_or("NAME".into(), |name| self.quote(name))
    }

    /// The name of the user whom the diagnosis is for, as a word of a command.
    pub fn account(self) -> String {
        match self.facts.view.as_ref().and_then(|view| view.other_user) {
            Some(user) => format!("\"$(id -un {user})\""),
            None => "\"$(id -un)\"".into(),
        }
    }

    /// A fix for the kernel's side. `commands` gets what goes before a command that needs root.
    pub fn on_host(self, advice: &str, commands: impl Fn(&str) -> Vec<String>) -> Fix {
        let place = &self.facts.place;
        if place.is_container() {
            Fix::new(format!("On the host, as root, {}", continued(advice)), commands(""))
        } else if place.can_change_system() {
            Fix::new(advice, commands(place.sudo()))
        } else {
            Fix::new(format!("Have an administrator {}", continued(advice)), commands(""))
        }
    }

    /// A fix for the kernel's side that has no commands.
    pub fn host_advice(self, advice: &str) -> Fix {
        self.on_host(advice, |_| Vec::new())
    }

    /// Looks for a word in the kernel's log.
    pub fn kernel_log(self, advice: &str, word: &str) -> Fix {
        // A name as short as `xe` is part of many words.
        let option = if word.len() < 3 { "-w" } else { "-i" };
        let word = self.quote(word);
        self.on_host(advice, |sudo| vec![format!("{sudo}dmesg | grep {option} {word}")])
    }

    /// A fix in the settings of the service that we run in.
    pub fn in_unit(self, advice: &str) -> Fix {
        self.on_host(advice, |sudo| vec![format!("{sudo}systemctl edit {}", self.own_name())])
    }

    /// A fix that changes `path`. Where that cannot be done from here, it has no commands.
    pub fn on_file(self, advice: &str, path: &str, commands: impl Fn(&str) -> Vec<String>) -> Fix {
        let is_under = |variable| {
            let directory = self.facts.variable(variable).unwrap_or_default();
            directory.len() > 1 && path.starts_with(&format!("{directory}/"))
        };
        if is_under("HOME") || is_under("CONDA_PREFIX") {
            Fix::new(advice, commands(""))
        } else if self.facts.place.can_change_system() {
            Fix::new(advice, commands(self.facts.place.sudo()))
        } else {
            self.in_system(&format!("{advice} ({path})"))
        }
    }

    /// `mv -i` asks before it overwrites a file, such as one that was set aside earlier.
    pub fn move_file(self, advice: &str, from: &str, to: &str) -> Fix {
        let files = format!("{} {}", self.quote(from), self.quote(to));
        self.on_file(advice, from, |sudo| vec![format!("{sudo}mv -i {files}")])
    }

    /// Advice on the system's own files, for whoever can change them.
    pub fn in_system(self, advice: &str) -> Fix {
        let place = &self.facts.place;
        if place.can_change_system() {
            return Fix::advice(advice);
        }
        let who = if place.is_sandbox() {
            "Ask the application's packager to"
        } else if place.is_container() {
            "When you build the image,"
        } else if place.is_read_only {
            "In the system's image or configuration,"
        } else {
            "Have an administrator"
        };
        Fix::advice(format!("{who} {}", continued(advice)))
    }

    pub fn install(self, package: Package) -> Fix {
        let place = &self.facts.place;
        let what = package.description();
        let name = package.name(place.distribution, place.release);
        if place.distribution == Distribution::NIXOS && package.is_driver() {
            let is_old = place.release.is_some_and(|release| release < (24, 11));
            let option = if is_old { "opengl" } else { "graphics" };
            let name = name.map(|name| format!(": {name}")).unwrap_or_default();
            return Fix::advice(format!("To hardware.{option}.extraPackages, add {what}{name}"));
        }
        if let Some(name) = name {
            return self.install_named(what, name);
        }
        self.in_system(&match (package.source(), place.distribution, place.release) {
            (None, ..) => format!("Install {what}"),
            (Some(source), Distribution::DEBIAN, Some((..=13, _))) => {
                format!("Install {what}, which this release does not package: {source}")
            }
            (Some(source), ..) => {
                format!("Install {what}: the distribution's package if it has one, or {source}")
            }
        })
    }

    pub fn install_named(self, what: &str, name: &str) -> Fix {
        let place = &self.facts.place;
        match place.distribution.install_command() {
            Some(install) if place.can_change_system() => {
                let command = format!("{}{install} {}", place.sudo(), self.quote(name));
                Fix::new(format!("Install {what}"), [command])
            }
            _ => self.in_system(&format!("Install {what} (the package {name})")),
        }
    }

    /// Puts the directory of this file on the library path.
    pub fn add_directory_of(self, file: &str) -> Fix {
        let change = prepend(self.facts, "LD_LIBRARY_PATH", parent(file));
        self.change("Add its directory to the library path", change)
    }

    /// `NAME=value`. A value that only adds to the present one refers to that.
    fn assignment(self, name: &str, value: &str) -> String {
        if TEMPORARY_DIRECTORIES.contains(&value) {
            return format!("{name}=\"{value}\"");
        }
        let present = self.facts.variable(name).unwrap_or_default();
        match value.strip_suffix(&format!(":{present}")) {
            Some(added) if !present.is_empty() => {
                format!("{name}={}:\"${name}\"", self.quote(added))
            }
            _ => format!("{name}={}", self.quote(value)),
        }
    }

    /// Makes the settings of `change` in the user's shell, and has `trial` tried for it. If the trial
    /// lost a device, they are made for one program only.
    fn set_variables(self, advice: &str, change: &Change, trial: Change) -> Fix {
        let (mut set, mut unset) = (Vec::new(), Vec::new());
        for (name, value) in &change.variables {
            match value {
                Some(value) => set.push(self.assignment(name, value)),
                None => unset.push(name.as_str()),
            }
        }
        if costs_a_device(self.facts, &trial) {
            let options = unset.iter().map(|name| format!("-u {name}"));
            let command =
                format!("env {} clinfo -l", options.chain(set).collect::<Vec<_>>().join(" "));
            let advice = format!(
                "{advice}, just for the programs that need it. Put each in clinfo's place here"
            );
            return Fix { is_for_one_program: true, ..Fix::new(advice, [command]) }.trying(trial);
        }
        let mut fix = Fix { sets_variables: true, ..Fix::advice(advice) };
        if !unset.is_empty() {
            fix.commands.push(format!("unset {}", unset.join(" ")));
        }
        let how = if set.is_empty() {
            "remove it where it is set, such as a profile, a unit, a module or an image".into()
        } else {
            fix.commands.push(format!("export {}", set.join(" ")));
            self.how_to_keep_variable()
        };
        fix.lasting = Some(format!("To make it last, {how}"));
        fix.trying(trial)
    }

    /// Where a variable is set for good.
    fn how_to_keep_variable(self) -> String {
        let place = &self.facts.place;
        let name = self.own_name();
        match place.confinement {
            Confinement::Service => format!("add Environment= lines with `systemctl edit {name}`"),
            Confinement::Flatpak => format!("use `flatpak override --user --env=VAR=VALUE {name}`"),
            Confinement::Docker | Confinement::Podman => {
                "pass it with -e, or put ENV in the image".into()
            }
            Confinement::Kubernetes => "put it under env: in the pod's container".into(),
            Confinement::Apptainer => {
                "pass it with --env, or put it in the image's %environment".into()
            }
            _ if place.is_job => "put it in the job's script".into(),
            _ => "put the export in ~/.profile, and log in again".into(),
        }
    }
}

impl Remedies for Shell<'_> {
    fn change(&self, advice: &str, change: Change) -> Fix {
        self.set_variables(advice, &change, change.clone())
    }

    fn set_aside(&self, driver: &RegisteredDriver) -> Fix {
        unregister(*self, &format!("Set {} aside", driver.trial.file_name()), driver)
    }

    fn use_alone(&self, library: &str) -> Option<Fix> {
        let advice = format!("Use only {}", library.rsplit('/').next()?);
        // Recovery looks for a crashing driver among those that are registered, so the trial names
        // the driver and does not set the variables.
        let trial = Change { drivers: Some(vec![library.into()]), ..Change::default() };
        Some(self.set_variables(&advice, &only_driver(Change::default(), library), trial))
    }

    fn cpu_runtime(&self) -> Fix {
        self.install(Package::Pocl)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor::facts::HostPlace;

    fn debian(confinement: Confinement) -> Facts {
        let place =
            HostPlace { confinement, distribution: Distribution::DEBIAN, ..HostPlace::default() };
        Facts { place, ..Facts::default() }
    }

    #[test]
    fn a_package_is_a_command_only_where_one_can_be_installed() {
        let commands = |place| Shell::new(&debian(place)).install(Package::Pocl).commands;
        assert_eq!(commands(Confinement::None), ["sudo apt install pocl-opencl-icd"]);
        for place in [Confinement::Flatpak, Confinement::Apptainer, Confinement::Kubernetes] {
            assert!(commands(place).is_empty(), "{place:?}");
        }
    }

    #[test]
    fn a_longer_path_keeps_the_present_one() {
        let mut facts = debian(Confinement::None);
        facts.variables.insert("LD_LIBRARY_PATH".into(), "/job/lib".into());
        let fix = Shell::new(&facts).add_directory_of("/a b/lib.so");
        assert_eq!(fix.commands, ["export LD_LIBRARY_PATH='/a b':\"$LD_LIBRARY_PATH\""]);
    }
}
