//! Whether this process can open the device nodes of GPUs.

use super::account::Account;
use super::sysroot::{Sysroot, file_name};
use super::threads::results_within;
use crate::probe::watch;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

const READ_WRITE: u32 = 0o6;
/// Each directory, and how the names of the nodes in it start.
const KNOWN: [(&str, &[&str]); 2] = [
    ("/dev", &["kfd", "nvidia", "mali", "kgsl", "galcore", "nvhost-gpu", "nvgpu"]),
    ("/dev/dri", &["renderD"]),
];

/// A device node, and what this process may do with it.
#[derive(Default)]
pub struct Node {
    pub mode: u32,
    pub group: u32,
    pub group_name: Option<String>,
    /// This process has the group.
    pub is_in_group: bool,
    /// `/etc/group` has the user in it.
    pub is_listed_in_group: bool,
    /// Its mode lets this process read and write it.
    pub mode_allows: bool,
    pub error: Option<OsError>,
}

impl Node {
    pub fn is_open_to_group(&self) -> bool {
        self.mode >> 3 & READ_WRITE == READ_WRITE
    }
}

/// Why a system call failed.
#[derive(Clone, Debug, PartialEq)]
pub struct OsError {
    /// Such as `EACCES`; empty for an error that no rule asks about.
    pub errno: String,
    pub message: String,
}

impl OsError {
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.errno.as_str())
    }
}

impl fmt::Display for OsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.errno.as_str() {
            "" => self.message.fmt(f),
            errno => write!(f, "{} ({errno})", self.message),
        }
    }
}

pub fn os_error(errno: i32) -> OsError {
    let message = std::io::Error::from_raw_os_error(errno).to_string();
    let message = message.split(" (os error").next().unwrap_or_default().into();
    OsError { errno: watch::error_name(errno).unwrap_or_default().into(), message }
}

/// Looks at a node without entering its kernel driver.
pub fn describe(root: &Sysroot, account: &Account, path: &str) -> Option<Node> {
    let (owner, group, mode) = watch::ownership(&root.path(path))?;
    let named = account.groups.iter().find(|it| it.id == group);
    let is_in_group = account.process_groups.contains(&group);
    let shift = if account.id == Some(owner) {
        6
    } else if is_in_group {
        3
    } else {
        0
    };
    Some(Node {
        mode: mode & 0o777,
        group,
        group_name: named.map(|group| group.name.clone()),
        is_in_group,
        is_listed_in_group: named
            .zip(account.name.as_ref())
            .is_some_and(|(it, user)| it.members.contains(user)),
        mode_allows: mode >> shift & READ_WRITE == READ_WRITE,
        error: watch::access(&root.path(path)).err().map(os_error),
    })
}

/// With `open_within`, each node is also really opened, which shows a sandbox's refusal and a node
/// whose driver is gone.
pub fn read(
    root: &Sysroot,
    account: &Account,
    open_within: Option<Duration>,
) -> BTreeMap<String, Node> {
    let mut nodes = BTreeMap::new();
    let mut files = Vec::new();
    for (directory, starts) in KNOWN {
        let mut paths = root.list(directory);
        paths.retain(|path| starts.iter().any(|start| file_name(path).starts_with(start)));
        for path in paths {
            let name = format!("{directory}/{}", file_name(&path));
            let Some(mut node) = describe(root, account, &name) else { continue };
            if path.is_dir() {
                node.error = None;
            } else {
                files.push((name.clone(), path));
            }
            nodes.insert(name, node);
        }
    }
    let Some(limit) = open_within else { return nodes };
    // For a node that gives no answer in time, what the permissions say stands.
    for (name, result) in results_within(limit, files, |(name, path)| (name, watch::open(&path))) {
        nodes.entry(name).and_modify(|node| node.error = result.err().map(os_error));
    }
    nodes
}
