//! Decides which files and folders are hosts, so that each host counts once. `count` lists the rules.

use super::names::{self, FileEndings, NameForm, has_number, last_part, series};
use super::sources::SourceContent;
use super::survey::{HostCandidate, HostClaim};
use crate::model::ErrorKind;
use crate::model::sorting::StableSort;
use crate::model::text::natural_key;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The candidates that are left, and a note on each of the others.
pub struct Census {
    pub hosts: Vec<HostCandidate>,
    pub notes: Vec<String>,
}

/// The hosts come in the order of the arguments, and within one `node2` before `node10`.
pub fn count(candidates: Vec<HostCandidate>) -> Census {
    let mut census = Census { hosts: candidates, notes: Vec::new() };
    census.drop_folders_with_reports();
    census.drop_side_files();
    census.merge_files_of_one_host();
    census.drop_copies();
    census.name_by_folder();
    census.merge_files_of_one_host();
    census.drop_strangers();
    census.name_by_report();
    census
}

impl HostCandidate {
    /// It is a host by what it holds, whatever its name is.
    fn is_certain(&self) -> bool {
        self.claim >= HostClaim::Report
    }

    fn name(&self) -> String {
        last_part(&self.stem)
    }

    fn folder(&self) -> &Path {
        self.stem.parent().unwrap_or(Path::new(""))
    }

    /// Tools that write a file for each host leave such a one for a host that did not answer.
    fn is_bare_and_empty(&self) -> bool {
        let SourceContent::NoReport(error) = &self.sources[0].content else { return false };
        error.kind() == ErrorKind::Empty && self.endings.as_ref().is_some_and(FileEndings::is_empty)
    }

    /// Such as `clinfo.json` or `report.txt`, which every host's folder may have.
    fn may_have_common_name(&self) -> bool {
        let name = self.name();
        !has_number(&name) || name.contains("clinfo")
    }
}

impl Census {
    fn certain(&self) -> impl Iterator<Item = &HostCandidate> {
        self.hosts.iter().filter(|host| host.is_certain())
    }

    /// Drops each candidate for which `reason` completes "skipped, since".
    fn skip(&mut self, reason: &dyn Fn(&HostCandidate) -> Option<String>) {
        self.hosts.retain(|host| {
            let Some(reason) = reason(host) else { return true };
            for source in &host.sources {
                self.notes.push(format!("{}: skipped, since {reason}", source.origin));
            }
            false
        });
    }

    fn drop_folders_with_reports(&mut self) {
        // Most hosts share their folders, so each is copied only once the repeats are gone.
        let folders: HashSet<&Path> =
            self.certain().flat_map(|host| host.path.ancestors().skip(1)).collect();
        let folders: HashSet<PathBuf> = folders.into_iter().map(Into::into).collect();
        self.hosts.retain(|host| host.claim != HostClaim::Folder || !folders.contains(&host.path));
    }

    /// `gpu3.json.1` beside `gpu3.json`, and `gpu3.err` beside a report of `gpu3`.
    fn drop_side_files(&mut self) {
        let files = self.hosts.iter().filter(|host| host.claim != HostClaim::Folder);
        let mut originals: HashSet<PathBuf> = files.map(|host| host.path.clone()).collect();
        originals.extend(self.certain().map(|host| host.stem.clone()));
        self.skip(&|host| {
            let has_other_ending = host.endings.as_ref().is_some_and(|known| known.is_empty());
            if host.depth == 0 || !has_other_ending || host.path.extension().is_none() {
                return None;
            }
            let original = host.path.with_extension("");
            if !originals.contains(&original) {
                return None;
            }
            Some(format!("it belongs to {}", original.display()))
        });
    }

    /// `gpu3.json` and `gpu3.txt` are one host, with the most faithful form first.
    fn merge_files_of_one_host(&mut self) {
        let mut hosts = std::mem::take(&mut self.hosts);
        hosts.stable_sort_by_key(|host| {
            let host_order = natural_key(host.stem.as_os_str().as_encoded_bytes());
            // A file with no known ending comes late, and a folder last.
            let endings = host.endings.clone().unwrap_or_default();
            let form_order = (host.endings.is_none(), endings.is_empty(), endings);
            (host.argument, host_order, host.stem.clone(), form_order)
        });
        for host in hosts {
            match self.hosts.last_mut() {
                Some(last) if last.argument == host.argument && last.stem == host.stem => {
                    if host.claim > last.claim {
                        (last.claim, last.endings) = (host.claim, host.endings);
                    }
                    last.sources.extend(host.sources);
                }
                _ => self.hosts.push(host),
            }
        }
    }

    /// `old/gpu3.json` is a copy if there is a `gpu3.json`: one path is the other with folders added.
    fn drop_copies(&mut self) {
        let files = self.hosts.iter().filter(|host| host.claim != HostClaim::Folder);
        let depths: HashMap<(usize, PathBuf), usize> =
            files.map(|host| ((host.argument, host.stem.clone()), host.depth)).collect();
        self.skip(&|host| {
            if host.depth == 0 {
                return None;
            }
            // `gpu4/clinfo.json` is no copy of a `clinfo.json` at the top.
            let folder = last_part(host.folder());
            let is_in_own_folder = host.may_have_common_name()
                && has_number(&folder)
                && folder.starts_with(char::is_alphabetic);
            let parts: Vec<_> = host.stem.components().collect();
            for end in 1..parts.len() {
                for start in 0..end {
                    let original: PathBuf = parts[..start].iter().chain(&parts[end..]).collect();
                    match depths.get(&(host.argument, original.clone())) {
                        None => {}
                        Some(1) if is_in_own_folder => {}
                        Some(_) => return Some(format!("it is a copy of {}", original.display())),
                    }
                }
            }
            None
        });
    }

    /// `gpu4/clinfo.json` and `gpu5/clinfo.json` are the hosts `gpu4` and `gpu5`.
    fn name_by_folder(&mut self) {
        let tails = self.common_tails();
        for host in &mut self.hosts {
            let Some(tail) = tails.get(&host.name()) else { continue };
            let folder = host.stem.ancestors().nth(tail.components().count());
            let Some(folder) = folder.filter(|folder| folder.file_name().is_some()) else {
                continue;
            };
            if host.stem.ends_with(tail) && host.claim != HostClaim::Folder {
                host.stem = folder.into();
                host.endings = None;
                host.claim = host.claim.max(HostClaim::InPlaceOfReport);
            }
        }
    }

    /// By a file's name, the end of the path that follows the host's folder, such as `tmp/clinfo`.
    fn common_tails(&self) -> HashMap<String, PathBuf> {
        let mut reports_in: HashMap<&Path, usize> = HashMap::new();
        let mut namesakes: HashMap<String, Vec<&HostCandidate>> = HashMap::new();
        for host in self.certain() {
            *reports_in.entry(host.folder()).or_default() += 1;
            if host.may_have_common_name() {
                namesakes.entry(host.name()).or_default().push(host);
            }
        }
        let bare_folders = self.hosts.iter().filter(|host| host.claim == HostClaim::Folder);
        let bare_series: HashSet<_> = bare_folders.map(|folder| series(&folder.name())).collect();

        let mut tails = HashMap::new();
        for (name, hosts) in namesakes {
            let alone = hosts.iter().filter(|host| reports_in[host.folder()] == 1).count();
            let is_common = match hosts[..] {
                [only] => {
                    let has_sibling = bare_series.contains(&series(&last_part(only.folder())));
                    alone == 1 && only.depth > 1 && (name == "clinfo" || has_sibling)
                }
                _ => alone > 1 || name == "clinfo",
            };
            if !is_common {
                continue;
            }
            let mut tail = PathBuf::from(&name);
            for folder in hosts[0].folder().iter().rev() {
                let longer = Path::new(folder).join(&tail);
                if hosts.len() == 1 || !hosts.iter().all(|host| host.stem.ends_with(&longer)) {
                    break;
                }
                tail = longer;
            }
            tails.insert(name, tail);
        }
        tails
    }

    /// What holds no report is a host that failed if it is named like the others, and is skipped if
    /// not, or if its host has a report elsewhere.
    fn drop_strangers(&mut self) {
        if self.hosts.iter().all(HostCandidate::is_certain) {
            return;
        }
        let peers = PeerNames::of(self.certain());
        let is_host = |host: &HostCandidate| host.is_certain() || peers.include(host);
        let hosts = self.hosts.iter().filter(|host| is_host(host));
        let stems: HashSet<PathBuf> = hosts.map(|host| host.stem.clone()).collect();
        // A folder is spoken for by the files in it.
        let filled: HashSet<PathBuf> = self.hosts.iter().map(|host| host.folder().into()).collect();
        self.hosts.retain(|host| {
            host.claim != HostClaim::Folder || is_host(host) || !filled.contains(&host.stem)
        });
        self.skip(&|host| {
            let is_in_host = host.folder().ancestors().any(|folder| stems.contains(folder));
            if host.is_certain() || (is_host(host) && !is_in_host) {
                return None;
            }
            Some("it is no clinfo report".into())
        });
    }

    /// A `clinfo.json` that no folder has named says nothing of its host, but the report in it may.
    fn name_by_report(&mut self) {
        for host in &mut self.hosts {
            if host.name() == "clinfo" {
                host.stem.extend(host.sources[0].own_name());
            }
        }
    }
}

/// How the hosts that have a report are named.
#[derive(Default)]
struct PeerNames {
    names: HashSet<String>,
    series: HashSet<String>,
    folder_series: HashSet<String>,
    /// The endings that go with each form of name. `None` stands for a folder.
    forms: HashMap<NameForm, BTreeSet<Option<FileEndings>>>,
}

impl PeerNames {
    fn of<'a>(hosts: impl Iterator<Item = &'a HostCandidate>) -> PeerNames {
        let mut peers = PeerNames::default();
        for host in hosts {
            let name = host.name();
            peers.forms.entry(NameForm::of(&name)).or_default().insert(host.endings.clone());
            peers.folder_series.insert(series(&last_part(host.folder())));
            peers.series.insert(series(&name));
            peers.names.insert(name);
        }
        peers
    }

    fn include(&self, host: &HostCandidate) -> bool {
        let name = host.name();
        if self.names.is_empty() {
            return host.claim != HostClaim::Folder && has_number(&name) && !name.contains('.');
        }
        if self.names.contains(&name) {
            // `rack2/n1` is a host beside `rack1/n1`, but `errors/n1` is none beside `output/n1`.
            return self.folder_series.contains(&series(&last_part(host.folder())));
        }
        if host.claim == HostClaim::InPlaceOfReport || self.series.contains(&series(&name)) {
            return true;
        }
        let Some(endings) = self.forms.get(&NameForm::of(&name)) else { return false };
        endings.contains(&host.endings) || host.is_bare_and_empty()
    }
}

/// A distinct name for each host.
pub fn host_names(hosts: &[HostCandidate]) -> Vec<String> {
    names::distinct(&hosts.iter().map(|host| host.stem.as_path()).collect::<Vec<_>>())
}
