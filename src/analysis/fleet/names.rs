//! What the names of hosts tell. A login node and a node that lost every GPU send the same report.

use crate::analysis::hostlist;
use std::collections::HashMap;

/// The roles of hosts that are meant to have no GPU.
const ROLES: [&str; 11] = [
    "login",
    "loginnode",
    "head",
    "headnode",
    "master",
    "admin",
    "mgmt",
    "submit",
    "front",
    "frontend",
    "cpu",
];

/// One host's name, taken apart.
pub struct Naming {
    /// The name without its digits and domain. Hosts that share it are a series.
    pub series: String,
    /// The name without its last number, which keeps that of a rack or a type: `gpu-8x-`, `r2n`.
    pub stem: String,
    /// It is made from an IP address, as clouds name hosts of any type: `ip-10-0-3-17`.
    pub is_address: bool,
    /// No other host is of its series.
    pub is_loner: bool,
    pub has_role: bool,
    pub says_gpu: bool,
}

impl Naming {
    fn of(host: &str) -> Naming {
        let host = host.to_lowercase();
        let label = hostlist::short_name(&host);
        let is_digit = |c: char| c.is_ascii_digit();
        let words: Vec<_> = label.split(|c: char| !c.is_alphabetic()).collect();
        let numbers = label.split(['.', '-']).filter(|part| part.parse::<u8>().is_ok());
        let (start, end) = host.split_at(label.rfind(is_digit).map_or(0, |last| last + 1));
        // Of two such words the first is the cluster's, and the last the host's: `gpu-prod-login1`.
        let purpose = words.iter().rfind(|word| **word == "gpu" || ROLES.contains(word));
        let says_gpu = purpose == Some(&"gpu");
        Naming {
            series: label.replace(is_digit, ""),
            stem: format!("{}{end}", start.trim_end_matches(is_digit)),
            is_address: numbers.count() >= 4,
            is_loner: false,
            has_role: purpose.is_some() && !says_gpu,
            says_gpu,
        }
    }

    /// The name says that the host has GPUs, and nothing else: `gpu017`.
    pub fn says_only_gpu(&self) -> bool {
        self.series.trim_matches(['-', '_']) == "gpu"
    }
}

/// The naming of each host. A cloud ends the names of a pool with an id in place of a number, as in
/// `gke-lab-pool-x7k2`, so hosts that differ only in such ids are a series too.
pub fn of_fleet(hosts: &[&str]) -> Vec<Naming> {
    let mut namings: Vec<_> = hosts.iter().map(|host| Naming::of(host)).collect();
    let mut sizes: HashMap<String, usize> = HashMap::new();
    for naming in &namings {
        *sizes.entry(naming.series.clone()).or_default() += 1;
    }
    let mut pools: HashMap<_, Vec<_>> = HashMap::new();
    for (position, host) in hosts.iter().enumerate() {
        namings[position].is_loner = sizes[&namings[position].series] == 1;
        let Some((pool, id)) = hostlist::short_name(host).rsplit_once('-') else { continue };
        if namings[position].is_loner && !namings[position].has_role {
            pools.entry((pool, id.len())).or_default().push((position, id));
        }
    }
    for ((pool, _), members) in pools {
        if members.len() > 2 && members.iter().any(|(_, id)| has_letter_after_digit(id)) {
            for (position, _) in members {
                namings[position].series = format!("{pool}-*");
                namings[position].stem = pool.into();
                namings[position].is_loner = false;
            }
        }
    }
    namings
}

/// This tells an id from a word with a number, such as `viz1`.
fn has_letter_after_digit(id: &str) -> bool {
    id.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
}
