//! Finds which of several host lists cover a host. The lists may have wildcards.

use crate::analysis::hostlist;
use std::collections::HashMap;

/// The most names and patterns in all lists together. A few bytes can stand for 100,000 names.
const MAX_NAMES: usize = 400_000;
/// The most lists that may have one name or pattern.
const MAX_LISTS_OF_HOST: usize = 64;
const WILDCARDS: [char; 2] = ['*', '?'];

/// Lists are known by their positions, in the order in which they were added. Case does not count.
#[derive(Default)]
pub struct HostIndex {
    list_count: usize,
    /// The names without a wildcard, as they were typed and in their order.
    listed: Vec<String>,
    /// For each name or pattern, the lists that have it.
    lists_by_name: HashMap<String, Vec<usize>>,
    /// For a short name, the first name with a domain that it stands for.
    long_names: HashMap<String, String>,
    /// The patterns, under the text before their first wildcard, so that a host tries only a few.
    patterns: HashMap<String, Vec<glob::Pattern>>,
}

impl HostIndex {
    /// Adds a list. Returns the earlier lists that share a name with it, each with that name.
    pub fn add(&mut self, list: &str) -> Result<Vec<(usize, String)>, String> {
        let names = hostlist::expand(list)?;
        if names.is_empty() {
            return Err("it names no host".into());
        }
        let mut shared = HashMap::new();
        for typed in names {
            if self.lists_by_name.len() >= MAX_NAMES {
                return Err(format!("there may be at most {MAX_NAMES} names"));
            }
            let lists = self.lists_by_name.entry(typed.to_lowercase()).or_default();
            if lists.last() == Some(&self.list_count) {
                continue;
            }
            if lists.len() >= MAX_LISTS_OF_HOST {
                return Err(format!("{typed} is listed more than {MAX_LISTS_OF_HOST} times"));
            }
            for &earlier in lists.iter() {
                shared.entry(earlier).or_insert_with(|| typed.clone());
            }
            lists.push(self.list_count);
            if lists.len() == 1 {
                self.add_new_name(typed)?;
            }
        }
        self.list_count += 1;
        let mut shared = Vec::from_iter(shared);
        shared.sort_unstable();
        Ok(shared)
    }

    fn add_new_name(&mut self, typed: String) -> Result<(), String> {
        let name = typed.to_lowercase();
        if let Some(wildcard) = name.find(WILDCARDS) {
            let pattern = glob::Pattern::new(&name).map_err(|_| format!("'{typed}' has **"))?;
            self.patterns.entry(name[..wildcard].into()).or_default().push(pattern);
            return Ok(());
        }
        let short = hostlist::short_name(&name);
        if short != name {
            self.long_names.entry(short.into()).or_insert(name);
        }
        self.listed.push(typed);
        Ok(())
    }

    pub fn list_count(&self) -> usize {
        self.list_count
    }

    /// The hosts that are named without a wildcard, and so must have a report.
    pub fn listed_hosts(&self) -> &[String] {
        &self.listed
    }

    /// The lists that name the host, with or without its domain. If there is none, they are the
    /// lists of the longest pattern that it matches, so that `*` can stand for all other hosts.
    pub fn lists_of(&self, host: &str) -> Vec<usize> {
        let host = host.to_lowercase();
        let short = hostlist::short_name(&host);
        let mut names = vec![host.as_str(), short];
        names.extend(self.long_names.get(&host).map(String::as_str));
        names.retain(|name| self.lists_by_name.contains_key(*name));
        if names.is_empty() {
            names = self.longest_patterns(&host, short);
        }
        let mut lists = Vec::new();
        for name in names {
            lists.extend(&self.lists_by_name[name]);
        }
        lists.sort_unstable();
        lists.dedup();
        lists
    }

    fn longest_patterns(&self, host: &str, short: &str) -> Vec<&str> {
        let mut matching = Vec::new();
        for end in (0..=host.len()).filter(|&end| host.is_char_boundary(end)) {
            for pattern in self.patterns.get(&host[..end]).into_iter().flatten() {
                if pattern.matches(host) || pattern.matches(short) {
                    matching.push(pattern.as_str());
                }
            }
        }
        let length = |pattern: &str| pattern.chars().filter(|&c| c != '*').count();
        let longest = matching.iter().map(|pattern| length(pattern)).max();
        matching.retain(|pattern| Some(length(pattern)) == longest);
        matching
    }
}
