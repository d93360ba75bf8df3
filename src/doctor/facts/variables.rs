//! Keeps the values of private variables out of the facts.
//!
//! A variable is private unless a loader or a driver is known to read it. A driver may still print
//! its value, so what drivers said gets `$NAME` in place of the value.

use super::privacy::is_common_name;
use super::{Change, DriverTrial, Facts, FailedLoad, Listing};
use crate::knowledge::variables::{
    has_drivers_prefix, is_known, is_plain_name, may_be_private_or_inert,
};
use std::collections::BTreeMap;
use std::path::Path;

/// What the facts have in place of a private variable's value.
pub const HIDDEN_VALUE: &str = "(hidden)";

/// `Privacy` hides the values of these, and the working directory is just another path.
const NAMES_AND_PLACES: &str =
    "USER LOGNAME SUDO_USER USERNAME USERPROFILE HOSTNAME COMPUTERNAME PWD OLDPWD CONDA_PREFIX";
/// Values of ordinary settings, which drivers also use as words.
const ORDINARY_VALUES: &str =
    "true false none auto base default unknown error warn warning fatal info debug trace verbose";
/// Every message has words and numbers that are shorter, so such a value is taken for an echo only
/// in a line that names its variable.
const SHORTEST_ECHO: usize = 4;

/// The private variables, each with its value.
struct PrivateValues<'a> {
    all: Vec<(&'a str, &'a str)>,
    /// The values that are no secret, though a private variable may have them too.
    public: Vec<&'a str>,
}

impl<'a> PrivateValues<'a> {
    fn of(variables: &'a BTreeMap<String, String>) -> PrivateValues<'a> {
        let mut values =
            PrivateValues { all: vec![], public: ORDINARY_VALUES.split(' ').collect() };
        for (name, value) in variables {
            if is_known(name) || NAMES_AND_PLACES.split(' ').any(|other| other == name) {
                values.public.push(value);
            } else if value != HIDDEN_VALUE {
                values.all.push((name, value));
            }
        }
        values
    }

    fn is_distinctive(&self, text: &str) -> bool {
        text.len() >= SHORTEST_ECHO
            && !is_common_name(text)
            && !self.public.iter().any(|public| public.eq_ignore_ascii_case(text))
    }

    /// The texts to hide in this line, each with the name of its variable.
    fn echoes<'b>(&'b self, line: &'b str) -> Vec<(&'b str, &'b str)> {
        let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let mut echoes = assigned_secrets(line);
        for &(name, value) in &self.all {
            let is_named = words.contains(&name);
            for value_line in value.lines().map(str::trim).filter(|text| !text.is_empty()) {
                if is_named || self.is_distinctive(value_line) {
                    echoes.push((name, value_line));
                }
            }
            // A driver may take a value apart, as into a user, a password and a server. The parts
            // of other values, such as lists of settings, are ordinary words.
            let may_be_parsed = is_named
                || has_drivers_prefix(name)
                || value.contains('@')
                || value.contains("://");
            if may_be_parsed && !Path::new(value).has_root() {
                let parts = value.split(['/', ':', ';', ',', '=', '@', ' ']);
                echoes.extend(parts.filter(|part| self.is_distinctive(part)).map(|it| (name, it)));
            }
        }
        echoes
    }

    fn hide_in_line(&self, line: &mut String) {
        *line = replace_echoes(line, &self.echoes(line));
    }

    fn hide_in_lines(&self, lines: &mut [String]) {
        for line in lines {
            self.hide_in_line(line);
        }
    }

    /// The rules need the path of a file that a driver wanted, even if it lies in a directory that
    /// some variable names. So a value is hidden only if it is the whole path, or is itself no path.
    fn hide_in_path(&self, path: &mut String, message: Option<&mut String>) {
        if path.starts_with("/dev/") {
            return;
        }
        let mut echoes = self.all.clone();
        echoes.retain(|(_, value)| {
            self.is_distinctive(value) && (value == path || !Path::new(value).has_root())
        });
        let hidden = replace_echoes(path, &echoes);
        if let Some(message) = message {
            *message = message.replace(path.as_str(), &hidden);
        }
        *path = hidden;
    }

    fn hide_in_listing(&self, listing: &mut Listing) {
        for problem in &mut listing.problems {
            self.hide_in_lines(&mut problem.output);
        }
        for device in listing.platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
            self.hide_in_lines(&mut device.build_log);
        }
    }

    fn hide_in_trial(&self, trial: &mut DriverTrial) {
        self.hide_in_listing(&mut trial.alone);
        let Some(watch) = &mut trial.watch else { return };
        self.hide_in_lines(&mut watch.output);
        self.hide_in_lines(&mut watch.loader_output);
        for call in &mut watch.failed_calls {
            self.hide_in_path(&mut call.path, None);
        }
        let misnamed = watch.misnamed_libraries.iter_mut().map(|(path, _)| path);
        for path in watch.damaged_files.iter_mut().chain(misnamed) {
            self.hide_in_path(path, None);
        }
        for program in &mut watch.failed_programs {
            self.hide_in_path(&mut program.path, None);
        }
        for FailedLoad { library, error, missing, .. } in &mut watch.failed_loads {
            self.hide_in_path(library, Some(error));
            if let Some(missing) = missing {
                self.hide_in_path(missing, None);
            }
        }
    }
}

/// Each `NAME=value` whose name ends like a secret's. Saved facts may have such a line without the
/// variable itself.
fn assigned_secrets(line: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for (before, value) in line.split_whitespace().filter_map(|word| word.split_once('=')) {
        let name = before.trim_start_matches(|c: char| !c.is_alphanumeric());
        if is_plain_name(name) && may_be_private_or_inert(name) && !is_known(name) {
            found.push((name, value));
        }
    }
    found
}

/// The length of the echo of a value at this place in a line, or 0.
fn echo_length(line: &str, start: usize, value: &str) -> usize {
    let (before, rest) = line.split_at(start);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let is_word_start = !before.ends_with(is_in_word);
    if let Some(after) = rest.strip_prefix(value) {
        // The value `test` must not change `latest` or `self-test`, nor `1` change `gfx1030`.
        let may_be_part_of_word = value.len() < SHORTEST_ECHO
            || value.chars().all(char::is_alphabetic)
            || value.chars().all(char::is_numeric);
        let is_whole_word = is_word_start && !after.starts_with(is_in_word);
        return if is_whole_word || !may_be_part_of_word { value.len() } else { 0 };
    }
    // A long line is cut, perhaps within the value.
    let is_cut = is_word_start
        && rest.len() >= 2 * SHORTEST_ECHO
        && value.starts_with(rest)
        && !Path::new(value).has_root();
    if is_cut { rest.len() } else { 0 }
}

fn replace_echoes(line: &str, echoes: &[(&str, &str)]) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for (start, character) in line.char_indices() {
        if start < done {
            continue;
        }
        let lengths = echoes.iter().map(|(name, value)| (echo_length(line, start, value), name));
        match lengths.max() {
            Some((length @ 1.., name)) => {
                replaced += &format!("${name}");
                done = start + length;
            }
            _ => replaced.push(character),
        }
    }
    replaced
}

impl Facts {
    /// Takes the values of the private ones among these variables out of the facts.
    pub fn hide_values(&mut self, variables: &BTreeMap<String, String>) {
        let private = PrivateValues::of(variables);
        private.hide_in_listing(&mut self.listing);
        for driver in &mut self.drivers {
            private.hide_in_trial(&mut driver.trial);
        }
        for stray in &mut self.strays {
            private.hide_in_trial(&mut stray.trial);
        }
        for experiment in &mut self.experiments {
            private.hide_in_listing(&mut experiment.outcome);
        }
        for (name, value) in &mut self.variables {
            if !is_known(name) && name != "CONDA_PREFIX" {
                *value = HIDDEN_VALUE.into();
            }
        }
        // An echoed `NAME=value` may have been tried as if it were the driver's advice.
        for (name, value) in private.all {
            let echo = Change::set(name, value);
            self.experiments.retain(|experiment| experiment.change != echo);
        }
    }

    /// Forgets even the name of a private variable, unless a run without it was better.
    pub fn forget_blameless_variables(&mut self) {
        let mut blameless = Vec::new();
        for (name, value) in &self.variables {
            if value == HIDDEN_VALUE && self.helps(&Change::unset(name)) != Some(true) {
                blameless.push(name.clone());
            }
        }
        for name in blameless {
            self.variables.remove(&name);
            let removal = Change::unset(&name);
            self.experiments.retain(|experiment| experiment.change != removal);
        }
    }

    /// No driver reads `CONDA_PREFIX`. It only tells which of the files in the facts are the user's
    /// own, so it is kept only if one of them lies there, and so shows its value anyway.
    pub fn forget_unused_conda_prefix(&mut self) {
        let Some(prefix) = self.variable("CONDA_PREFIX") else { return };
        let mut paths: Vec<String> = self.loader.path.iter().cloned().collect();
        paths.extend(self.loader.search.iter().filter_map(|it| it.directory_in_use.clone()));
        paths.extend(self.drivers.iter().map(|driver| driver.source.to_string()));
        for stray in &self.strays {
            paths.push(stray.trial.library.clone());
            paths.extend(stray.source.as_ref().map(ToString::to_string));
        }
        if !paths.iter().any(|path| path.starts_with(prefix)) {
            self.variables.remove("CONDA_PREFIX");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(name: &str, value: &str, line: &str) -> String {
        let variables = BTreeMap::from([(name.into(), value.into())]);
        let mut line = line.into();
        PrivateValues::of(&variables).hide_in_line(&mut line);
        line
    }

    #[test]
    fn a_value_is_hidden_whole_in_parts_and_cut() {
        assert_eq!(hidden("PIN", "7", "PIN is '7' on gfx7"), "PIN is '$PIN' on gfx7");
        assert_eq!(hidden("PASS", "hunter2", "run -phunter2"), "run -p$PASS");
        assert_eq!(hidden("GPU_DB", "bob:sesame@db", "bad word sesame"), "bad word $GPU_DB");
        assert_eq!(hidden("proxy", "http://bob:sesame@gate", "as bob:sesame"), "as bob:$proxy");
        assert_eq!(hidden("CERT", "BEGIN\nMIIBVwIBADAN", "read MIIBVwIBA"), "read $CERT");
    }

    #[test]
    fn ordinary_words_and_known_values_stay() {
        let line = "error: the latest self-test of device 1 is not radeonsi";
        for (name, value) in
            [("LEVEL", "error"), ("STAGE", "test"), ("SHLVL", "1"), ("RUSTICL_ENABLE", "radeonsi")]
        {
            assert_eq!(hidden(name, value, line), line);
        }
    }
}
