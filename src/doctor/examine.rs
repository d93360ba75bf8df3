//! Gathers a case from this machine. If something is amiss, it then watches the drivers and tries
//! the fixes that the causes propose.

use super::causes::{self, cause_unknown};
use super::evidence::{observed, variables};
use super::facts::{Change, Facts};
use super::gather::{self, TrialRunner};
use super::system::{Case, System};
use super::{rank, windows};
use crate::finding::{Finding, Severity};
use crate::host::account::{Account, host_names};
use crate::host::libraries::Libraries;
use crate::host::sysroot::Sysroot;
use crate::host::{self, Host};
use crate::model::Result;
use crate::model::report::ProblemKind;
use crate::probe::{Probe, windows_setup};

impl Case {
    /// `stage` is told of each step that may take long.
    pub fn gather(root: &Sysroot, probe: &Probe, stage: &dyn Fn(&str)) -> Result<Case> {
        crate::probe::watch::spare_address_space();
        let libraries = Libraries::read(root);
        let trials = TrialRunner { libraries: &libraries, probe: &probe.unobserved() };
        let account = Account::read(root);
        let setup = windows_setup();
        let mut facts = gather::drivers(root, probe, &trials, || match &setup {
            Some(setup) => windows::find_drivers(setup, &trials),
            None => gather::icd::find(root, &trials),
        })?;
        facts.privacy = gather::privacy(account.name.clone(), host_names(root));
        facts.place.is_root = account.is_root();
        let system = match (setup, std::env::consts::OS) {
            (Some(setup), _) => System::Windows(windows::WindowsHost::read(setup, &mut facts)),
            (_, "linux" | "android") => {
                System::Linux(read_linux(&mut facts, root, &account, probe).into())
            }
            (_, other) => System::Other(other.into()),
        };
        let mut case = Case { facts, system, own: None };
        case.investigate(root, &account, &trials, stage)?;
        Ok(case)
    }

    /// Watches the drivers that are amiss, and tries the fixes. A healthy machine needs neither,
    /// and gets a trial only if a GPU may depend on a variable.
    fn investigate(
        &mut self,
        root: &Sysroot,
        account: &Account,
        trials: &TrialRunner,
        stage: &dyn Fn(&str),
    ) -> Result<()> {
        let without_enablers =
            variables::enablers(&self.facts).into_iter().map(Change::unset).collect();
        gather::try_changes(&mut self.facts, without_enablers, trials.probe)?;
        let suspects = gather::suspects(&self.facts);
        let has_idle_driver = !self.facts.are_gpus_known && !suspects.is_empty();
        if !has_idle_driver && self.serious_findings().is_empty() {
            return Ok(());
        }
        stage("watching the drivers");
        gather::watch_drivers(&mut self.facts, &suspects, root, trials)?;
        self.describe_failed_nodes(root, account);

        stage("trying fixes");
        let mut changes = self.proposed_changes();
        let is_driver_amiss = !suspects.is_empty() || has_failure(&self.facts);
        if is_driver_amiss {
            changes.extend(variables::changes_to_try(&self.facts));
        }
        gather::try_changes(&mut self.facts, changes, trials.probe)?;
        if is_driver_amiss && !self.facts.has_helpful_change() {
            gather::try_unknown_variables(&mut self.facts, trials.probe)?;
        }
        // What the first round shows may lead to another cause, with fixes of its own.
        let changes = self.proposed_changes();
        gather::try_changes(&mut self.facts, changes, trials.probe)
    }

    /// The findings that are worth a closer look, with all of their fixes.
    fn serious_findings(&self) -> Vec<Finding> {
        let mut all = rank::with_untried_fixes(&self.facts, causes::claims(self));
        all.retain(|finding| {
            finding.severity != Severity::Note || finding.id == cause_unknown::CAUSE.id
        });
        all
    }

    fn proposed_changes(&self) -> Vec<Change> {
        let fixes = self.serious_findings().into_iter().flat_map(|finding| finding.fixes);
        fixes.filter_map(|fix| fix.change).collect()
    }

    /// A driver may use nodes that we do not know of, and so have not looked at yet.
    fn describe_failed_nodes(&mut self, root: &Sysroot, account: &Account) {
        let System::Linux(host) = &mut self.system else { return };
        for call in
            self.facts.drivers.iter().flat_map(|driver| observed::failed_calls(&driver.trial))
        {
            if !call.path.starts_with("/dev/") {
                continue;
            }
            if let Some(node) = host::nodes::describe(root, account, &call.path) {
                host.nodes.entry(call.path.clone()).or_insert(node);
            }
        }
    }
}

fn has_failure(facts: &Facts) -> bool {
    facts.drivers.iter().any(|driver| driver.trial.opened.failure.is_some())
        || !facts.has_usable_device()
        || !facts.listing.problems.is_empty()
}

fn read_linux(facts: &mut Facts, root: &Sysroot, account: &Account, probe: &Probe) -> Host {
    let has_hung = facts.listing.problems.iter().any(|problem| problem.kind == ProblemKind::Hang);
    facts.gpus = host::gpus::read(root);
    facts.are_gpus_known = true;
    facts.place = host::place::read(root, account);
    facts.stuck_workers = if has_hung { host::kernel::stuck_workers(root) } else { 0 };
    // This comes after the drivers have run, since NVIDIA's creates its nodes on first use. Opening
    // the node of a wedged GPU would hang this process too.
    let open_within = if has_hung { None } else { Some(probe.time_limit()) };
    Host { nodes: host::nodes::read(root, account, open_within), ..Host::read(root, account) }
}
