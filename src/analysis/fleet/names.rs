//! What the names of hosts tell. A login node and a node that lost every GPU send the same report.

use crate::analysis::hostlist;
use std::collections::HashMap;

/// The roles of hosts that are meant to have no GPU.
const ROLES: [&str; 8] = ["login", "head", "master", "admin", "mgmt", "submit", "front", "cpu"];

/// One host's name, taken apart.
pub struct Naming {
    /// The name without its digits and domain. Hosts that share it are a series.
    pub series: String,
    /// The name without its last number, which keeps that of a type: `a100-8g-`.
    pub stem: String,
    /// Its name tells nothing: it is made from an address, or no other host is of its series.
    pub is_loner: bool,
    pub has_role: bool,
    pub says_gpu: bool,
}

impl Naming {
    fn of(host: &str) -> Naming {
        let host = host.to_lowercase();
        let label = hostlist::short_name(&host);
        let is_digit = |c: char| c.is_ascii_digit();
        let (start, end) = host.split_at(label.rfind(is_digit).map_or(0, |last| last + 1));
        // Of two such words the first is the cluster's, and the last the host's: `gpu-prod-login1`.
        let mut words = label.split(|c: char| !c.is_alphabetic());
        let purpose = words.rfind(|word| *word == "gpu" || ROLES.contains(word));
        let says_gpu = purpose == Some("gpu");
        let octets = label.split(['.', '-']).filter(|part| part.parse::<u8>().is_ok());
        Naming {
            series: label.replace(is_digit, ""),
            stem: format!("{}{end}", start.trim_end_matches(is_digit)),
            // A cloud names hosts of any type so: `ip-10-0-3-17`.
            is_loner: octets.count() >= 4,
            has_role: purpose.is_some() && !says_gpu,
            says_gpu,
        }
    }

    /// The name says that the host has GPUs, and nothing else: `gpu017`.
    pub fn says_only_gpu(&self) -> bool {
        self.series.trim_matches(['-', '_']) == "gpu"
    }
}

/// The naming of each host.
pub fn of_fleet(hosts: &[String]) -> Vec<Naming> {
    let mut namings: Vec<_> = hosts.iter().map(|host| Naming::of(host)).collect();
    let mut sizes: HashMap<String, usize> = HashMap::new();
    for naming in &namings {
        *sizes.entry(naming.series.clone()).or_default() += 1;
    }
    for naming in &mut namings {
        naming.is_loner |= sizes[&naming.series] == 1 && !naming.has_role;
    }
    namings
}
