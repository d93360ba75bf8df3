//! How much memory the host can spare. Linux grants any allocation, and kills the process that
//! then uses too much, so a device that lives in the host's memory would get no error to act on.

use std::path::Path;

/// Where one version of control groups keeps a group's limit.
struct GroupFiles {
    /// Its name in `/proc/self/cgroup`, which is empty for version 2.
    controller: &'static str,
    mount: &'static str,
    limit: &'static str,
    /// The label in `memory.stat` of the memory that is no file's, with that of the groups below.
    used: &'static str,
}

const GROUP_FILES: [GroupFiles; 2] = [
    GroupFiles { controller: "", mount: "sys/fs/cgroup", limit: "memory.max", used: "anon " },
    GroupFiles {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        used: "total_rss ",
    },
];

/// In bytes, or `None` where the system does not say.
pub fn free() -> Option<u64> {
    free_under(Path::new("/"))
}

/// The least that is free on the machine and in our control groups, by the files under `root`.
fn free_under(root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    if let Some(kib) = number_after("MemAvailable:", &root.join("proc/meminfo")) {
        limits.push(kib << 10);
    }

    // A container or a batch job has the limits of its control group, and of each group above.
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    for files in &GROUP_FILES {
        for group in Path::new(own_group(&groups, files.controller)).ancestors() {
            let directory = root.join(files.mount).join(group);
            let Some(limit) = number_after("", &directory.join(files.limit)) else { continue };
            // The rest of what the group uses is mostly files, which the kernel can drop.
            let used = number_after(files.used, &directory.join("memory.stat")).unwrap_or(0);
            limits.push(limit.saturating_sub(used));
        }
    }
    limits.into_iter().min()
}

/// Our group below the controller's mount. A line of `groups` is `ID:CONTROLLERS:/GROUP`.
fn own_group<'a>(groups: &'a str, controller: &str) -> &'a str {
    for line in groups.lines() {
        let Some((_, rest)) = line.split_once(':') else { continue };
        let Some((controllers, group)) = rest.split_once(":/") else { continue };
        if controllers.split(',').any(|name| name == controller) {
            return group;
        }
    }
    ""
}

/// The number on the file's first line that starts with `label`.
fn number_after(label: &str, file: &Path) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_the_machine_and_the_control_groups_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        assert_eq!(free_under(root.path()), None);
        write("proc/meminfo", "MemTotal:   900 kB\nMemAvailable:     8 kB\n");
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        assert_eq!(free_under(root.path()), Some(8192));
        write("sys/fs/cgroup/job/memory.max", "5000\n");
        write("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 1000\nfile 3000\n");
        assert_eq!(free_under(root.path()), Some(4000));

        write("proc/self/cgroup", "5:cpu:/other\n4:memory,hugetlb:/slurm/job\n0::/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        assert_eq!(free_under(root.path()), Some(8192));
        write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "3000\n");
        write("sys/fs/cgroup/memory/slurm/job/memory.stat", "rss 1\ntotal_rss 500\n");
        assert_eq!(free_under(root.path()), Some(2500));
        // A container has its own group at the mount, under whatever name.
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n");
        assert_eq!(free_under(root.path()), Some(2000));
    }
}
