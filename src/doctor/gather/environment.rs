//! The facts that come from environment variables.

use crate::doctor::facts::{Facts, HIDDEN_VALUE, Privacy};
use crate::host::names::lossless;
use crate::host::sysroot::variable;
use crate::knowledge::variables::{is_known, is_plain_name, may_be_private_or_inert};
use std::collections::BTreeMap;

fn all_variables() -> BTreeMap<String, String> {
    std::env::vars_os().map(|(name, value)| (lossless(name), lossless(value))).collect()
}

/// Records the variables that loaders and drivers are known to read.
pub fn record_known_variables(facts: &mut Facts) {
    facts.variables = all_variables();
    facts.variables.retain(|name, _| is_known(name) || name == "CONDA_PREFIX");
    facts.forget_unused_conda_prefix();
}

/// The names of the other variables that a worker may be tried without. `PATH` has a trial of its
/// own, since nobody can do without it, and Windows spells it `Path`.
pub fn unknown_variables() -> Vec<String> {
    let mut names = Vec::from_iter(all_variables().into_keys());
    names.retain(|name| {
        !is_known(name)
            && !name.eq_ignore_ascii_case("PATH")
            && is_plain_name(name)
            && !may_be_private_or_inert(name)
    });
    names
}

/// Records the name of a private variable, so that a run without it is tried.
pub fn record_suspect(facts: &mut Facts, name: String) {
    facts.variables.entry(name).or_insert_with(|| HIDDEN_VALUE.into());
}

/// Takes the values of private variables out of what drivers said. Call it after each run of a
/// driver, before the rules see the facts.
pub fn hide_echoed_values(facts: &mut Facts) {
    facts.hide_values(&all_variables());
}

/// Adds the names in the environment to those that the system gives.
pub fn privacy(account: Option<String>, hosts: impl IntoIterator<Item = String>) -> Privacy {
    let users = ["USER", "LOGNAME", "SUDO_USER", "USERNAME"].into_iter().filter_map(variable);
    let named = ["HOSTNAME", "COMPUTERNAME"].into_iter().filter_map(variable);
    let home = variable("HOME").or_else(|| variable("USERPROFILE"));
    let mut privacy =
        Privacy::new(home, users.chain(account.clone()), hosts.into_iter().chain(named));
    // After `su`, or in a container, `$USER` may be another name than the account's.
    if let (Some(account), Some(user)) = (account, variable("USER")) {
        if account != user {
            privacy.tell_account_from_user(&account);
        }
    }
    privacy
}
