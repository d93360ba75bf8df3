//! How much memory the host can spare. Linux grants any allocation, and kills the process that
//! then uses too much, so a device that lives in the host's memory would get no error to act on.

use std::path::Path;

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
    let own_group = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    for group in Path::new(own_group).ancestors() {
        let directory = root.join("sys/fs/cgroup").join(group);
        let Some(limit) = number_after("", &directory.join("memory.max")) else { continue };
        // The rest of what the group uses is mostly files, which the kernel can drop.
        let used = number_after("anon ", &directory.join("memory.stat")).unwrap_or(0);
        limits.push(limit.saturating_sub(used));
    }
    limits.into_iter().min()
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
    }
}
