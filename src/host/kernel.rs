//! The kernel, and its modules for GPUs.

use super::gpus::{self, KFD_NODES};
use super::sysroot::{Sysroot, entries, field, file_name, text};
use crate::knowledge::vendor::KernelDriver;
use crate::knowledge::{ReleaseNumber, version};
use crate::probe::watch;
use std::collections::BTreeMap;
use std::path::PathBuf;

const SECURE_BOOT: &str =
    "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

/// The running kernel, as far as it bears on GPUs.
#[derive(Default)]
pub struct LinuxKernel {
    pub release: Option<String>,
    /// Those that bear on GPUs. The whole command line is not fit to show.
    pub boot_options: Vec<String>,
    /// Each module for GPUs that `modprobe.d` keeps from loading, with the file that does.
    pub blacklisted: BTreeMap<String, String>,
    /// The modules for GPUs that are loaded. `None` if we cannot tell.
    pub loaded: Option<Vec<String>>,
    /// The modules for GPUs that this kernel has. `None` if we cannot tell.
    pub installed: Option<Vec<String>>,
    /// The modules for GPUs that have no directory in `/lib/firmware`.
    pub without_firmware: Vec<String>,
    /// It loads only signed modules.
    pub has_secure_boot: bool,
    pub suspend_count: u32,
    /// NUMA nodes that have processors but no memory.
    pub memoryless_nodes: Vec<u32>,
    /// AMD's compute driver shows which GPUs it has.
    pub has_kfd_topology: bool,
    pub nvidia: Nvidia,
}

/// NVIDIA's kernel module and its helpers.
#[derive(Default)]
pub struct Nvidia {
    pub module_version: Option<String>,
    pub is_open_module: bool,
    /// The mode of `nvidia-modprobe`, which makes the nodes for users other than root.
    pub helper_mode: Option<u32>,
    /// The board has NVSwitches, and we can see that their service does not run.
    pub lacks_fabric_manager: bool,
}

/// Such as `570.86.10`.
pub fn is_dotted_version(text: &str) -> bool {
    text.contains('.') && text.split('.').all(|part| part.parse::<u32>().is_ok())
}

fn is_for_gpus(module: &&str) -> bool {
    KernelDriver::named(module).is_some()
}

impl LinuxKernel {
    pub fn read(root: &Sysroot) -> LinuxKernel {
        let release = release(root);
        let lockdown = root.text("/sys/kernel/security/lockdown");
        LinuxKernel {
            boot_options: boot_options(&root.text("/proc/cmdline")),
            blacklisted: blacklisted(root),
            loaded: loaded(root),
            installed: release.as_ref().and_then(|release| installed(root, release)),
            without_firmware: without_firmware(root),
            has_secure_boot: root.text(SECURE_BOOT).ends_with('\u{1}')
                || lockdown.contains('[') && !lockdown.contains("[none]"),
            suspend_count: root.text("/sys/power/suspend_stats/success").parse().unwrap_or(0),
            memoryless_nodes: memoryless_nodes(root),
            has_kfd_topology: !root.list(KFD_NODES).is_empty(),
            nvidia: nvidia(root),
            release,
        }
    }

    pub fn version(&self) -> Option<ReleaseNumber> {
        version(self.release.as_ref()?)
    }
}

fn release(root: &Sysroot) -> Option<String> {
    let release = root.text("/proc/sys/kernel/osrelease");
    if !release.is_empty() {
        return Some(release);
    }
    root.text("/proc/version").split(' ').nth(2).map(Into::into)
}

fn loaded(root: &Sysroot) -> Option<Vec<String>> {
    let list = root.text("/proc/modules");
    if list.is_empty() {
        return None;
    }
    let names = list.lines().filter_map(|line| line.split(' ').next());
    Some(names.filter(is_for_gpus).map(Into::into).collect())
}

fn without_firmware(root: &Sysroot) -> Vec<String> {
    let mut modules = Vec::new();
    let mut directories = ["/lib/firmware", "/usr/lib/firmware"].into_iter();
    let Some(directory) = directories.find(|directory| root.has(directory)) else { return modules };
    // These do not take a GPU at all without its firmware.
    for module in ["amdgpu", "radeon", "xe"] {
        if !root.has(&format!("{directory}/{module}")) {
            modules.push(module.into());
        }
    }
    modules
}

fn boot_options(line: &str) -> Vec<String> {
    let is_kept = |option: &&str| {
        let blacklist = option.split_once("blacklist=").map_or("", |(_, modules)| modules);
        *option == "nomodeset"
            || blacklist.split(',').any(|module| is_for_gpus(&module))
            || option.split_once('.').is_some_and(|(module, _)| is_for_gpus(&module))
    };
    line.split_whitespace().filter(is_kept).map(Into::into).collect()
}

/// The files that modprobe reads. One in an earlier directory replaces any of its name in a later.
fn modprobe_files(root: &Sysroot) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    for directory in ["/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib"] {
        for file in root.list(&format!("{directory}/modprobe.d")) {
            let is_replaced = files.iter().any(|earlier| earlier.file_name() == file.file_name());
            if file_name(&file).ends_with(".conf") && !is_replaced {
                files.push(file);
            }
        }
    }
    files
}

fn blacklisted(root: &Sysroot) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for file in modprobe_files(root) {
        for line in text(&file).lines() {
            let module = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["blacklist", module] | ["alias", module, "off"] => module,
                ["install", module, "/bin/false" | "/bin/true"] => module,
                _ => continue,
            };
            if is_for_gpus(&module) {
                let path = root.inside(&file.to_string_lossy());
                found.entry(module.replace('-', "_")).or_insert(path);
            }
        }
    }
    found
}

fn installed(root: &Sysroot, release: &str) -> Option<Vec<String>> {
    let directories = ["/lib/modules", "/usr/lib/modules"].into_iter();
    let directory = directories.map(|it| format!("{it}/{release}")).find(|it| root.has(it))?;
    let list = root.text(&format!("{directory}/modules.dep"));
    if list.is_empty() {
        return None;
    }
    let built_in = root.text(&format!("{directory}/modules.builtin"));
    let files = list.lines().chain(built_in.lines()).filter_map(|line| line.split(".ko").next());
    let names = files.filter_map(|file| file.rsplit('/').next()).filter(is_for_gpus);
    Some(names.map(|name| name.replace('-', "_")).collect())
}

/// Reads `0-1,3`.
fn node_list(list: &str) -> Vec<u32> {
    let mut nodes = Vec::new();
    for range in list.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if let (Ok(first), Ok(last)) = (first.parse::<u16>(), last.parse::<u16>()) {
            nodes.extend((first..=last).map(u32::from));
        }
    }
    nodes
}

fn memoryless_nodes(root: &Sysroot) -> Vec<u32> {
    let with_memory = node_list(&root.text("/sys/devices/system/node/has_memory"));
    if !with_memory.is_empty() {
        let mut nodes = node_list(&root.text("/sys/devices/system/node/has_cpu"));
        nodes.retain(|node| !with_memory.contains(node));
        return nodes;
    }
    // Where the kernel has no such list, AMD's compute driver shows the same.
    let mut nodes = Vec::new();
    for node in root.list(KFD_NODES) {
        let properties = text(node.join("properties"));
        let has_cores = field(&properties, "cpu_cores_count ").is_some_and(|cores| cores != "0");
        if has_cores && field(&properties, "mem_banks_count ") == Some("0") {
            nodes.extend(file_name(&node).parse::<u32>().ok());
        }
    }
    nodes
}

/// Whether `/proc` is mounted with `hidepid`, so that a service may run without our seeing it.
fn hides_processes(root: &Sysroot) -> bool {
    let mounts = root.text("/proc/self/mountinfo") + "\n" + &root.text("/proc/self/mounts");
    let mut options = mounts
        .lines()
        .filter(|line| line.contains(" /proc "))
        .flat_map(|line| line.split([' ', ',']));
    options.any(|option| {
        option.starts_with("hidepid=") && !["hidepid=0", "hidepid=off"].contains(&option)
    })
}

fn nvidia(root: &Sysroot) -> Nvidia {
    let banner = root.text("/proc/driver/nvidia/version");
    let banner = field(&banner, "NVRM version:").unwrap_or_default();
    let in_sysfs = root.text("/sys/module/nvidia/version");
    let mut words = banner.split_whitespace().chain([in_sysfs.as_str()]);

    let is_manager = |process: &PathBuf| text(process.join("comm")).starts_with("nv-fabric");
    Nvidia {
        module_version: words.find(|word| is_dotted_version(word)).map(Into::into),
        is_open_module: banner.contains("Open Kernel Module"),
        helper_mode: watch::ownership(&root.path("/usr/bin/nvidia-modprobe"))
            .map(|(.., mode)| mode),
        lacks_fabric_manager: gpus::has_nvswitch(root)
            && !hides_processes(root)
            && !root.list("/proc").iter().any(is_manager),
    }
}

/// Our workers that are in uninterruptible sleep.
pub fn stuck_workers(root: &Sysroot) -> usize {
    let processes = entries(&root.path("/proc"));
    processes.iter().filter(|process| text(process.join("stat")).contains("(clinfo) D ")).count()
}

/// How many tasks share each of our processors, in the last minute or now, rounded up.
pub fn tasks_per_processor(root: &Sysroot) -> u32 {
    let load = root.text("/proc/loadavg");
    let numbers: Vec<f64> = load.split([' ', '/']).map_while(|word| word.parse().ok()).collect();
    let [last_minute, _, _, running, ..] = numbers[..] else { return 1 };
    let processors = std::thread::available_parallelism().map_or(1, usize::from);
    // One of those that run now is this process.
    (last_minute.max(running - 1.0) / processors as f64).ceil() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_boot_options_for_gpus_are_kept() {
        let line = "root=UUID=1 nomodeset ip=10.0.0.2 i915.modeset=0 modprobe.blacklist=amdgpu";
        assert_eq!(
            boot_options(line),
            ["nomodeset", "i915.modeset=0", "modprobe.blacklist=amdgpu"]
        );
    }

    #[test]
    fn lists_of_nodes() {
        assert_eq!(node_list("0-2,5"), [0, 1, 2, 5]);
        assert!(node_list("").is_empty());
    }
}
