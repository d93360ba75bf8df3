//! Who runs us. None of this is saved.

use super::sysroot::{Sysroot, field};
use crate::probe::watch;

/// The user of this process, and the groups of the system.
pub struct Account {
    pub id: Option<u32>,
    /// From `/etc/passwd`.
    pub name: Option<String>,
    /// The groups that this process has, which `/etc/group` may be ahead of.
    pub process_groups: Vec<u32>,
    pub groups: Vec<Group>,
    pub has_no_new_privileges: bool,
    pub umask: u32,
}

/// A line of `/etc/group`.
pub struct Group {
    pub name: String,
    pub id: u32,
    pub members: Vec<String>,
}

impl Account {
    pub fn read(root: &Sysroot) -> Account {
        let status = root.text("/proc/self/status");
        let numbers = |label| {
            let words = field(&status, label).unwrap_or_default().split_whitespace();
            words.filter_map(|word| word.parse::<u32>().ok())
        };
        let id = numbers("Uid:").next().or_else(watch::user_id);
        let name = root.text("/etc/passwd").lines().find_map(|line| {
            let fields: Vec<_> = line.split(':').collect();
            if fields.get(2)?.parse() == Ok(id?) { Some(fields[0].into()) } else { None }
        });
        Account {
            id,
            name,
            process_groups: numbers("Gid:").chain(numbers("Groups:")).collect(),
            groups: root.text("/etc/group").lines().filter_map(group).collect(),
            has_no_new_privileges: numbers("NoNewPrivs:").next() == Some(1),
            umask: u32::from_str_radix(field(&status, "Umask:").unwrap_or_default(), 8)
                .unwrap_or(0),
        }
    }

    pub fn is_root(&self) -> bool {
        self.id == Some(0)
    }
}

fn group(line: &str) -> Option<Group> {
    let [name, _, id, members] = line.split(':').collect::<Vec<_>>().try_into().ok()?;
    let members = members.split(',').map(Into::into).collect();
    Some(Group { name: name.into(), id: id.parse().ok()?, members })
}

pub fn host_names(root: &Sysroot) -> Vec<String> {
    ["/proc/sys/kernel/hostname", "/etc/hostname"].map(|file| root.text(file)).into()
}
