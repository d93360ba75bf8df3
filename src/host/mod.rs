//! What a Linux system says of itself in `/sys`, `/dev`, `/proc` and `/etc`, under any root: its
//! GPUs and their nodes, its kernel, its libraries and packages, and what confines this process.
//!
//! Nothing here loads a driver.

pub mod account;
pub mod architecture;
pub mod cards;
pub mod checksums;
pub mod data_files;
pub mod elf;
pub mod gpu;
pub mod gpus;
pub mod identity;
pub mod kernel;
pub mod libraries;
pub mod library_reader;
pub mod linker;
pub mod names;
pub mod nodes;
pub mod overlay;
pub mod place;
pub mod process;
pub mod processor;
pub mod registrations;
pub mod search_path;
pub mod software;
pub mod sysroot;
mod threads;

use account::Account;
use kernel::LinuxKernel;
use nodes::Node;
use place::{Confinement, HostPlace};
use software::Software;
use std::collections::BTreeMap;
use sysroot::{Sysroot, field};

/// The facts that only Linux has.
#[derive(Default)]
pub struct Host {
    /// What `os-release` calls the system.
    pub name: Option<String>,
    pub kernel: LinuxKernel,
    pub software: Software,
    /// The nodes that exist, by their path in `/dev`.
    pub nodes: BTreeMap<String, Node>,
    /// Our SELinux context or AppArmor profile.
    pub security_label: Option<String>,
    /// Setuid programs gain nothing when we run them.
    pub has_no_new_privileges: bool,
    /// The container's root is not the host's.
    pub is_rootless: bool,
    /// `ulimit -v` in bytes, if there is one.
    pub address_space_limit: Option<u64>,
    /// The same for `ulimit -d` and `ulimit -s`.
    pub data_limit: Option<u64>,
    pub stack_limit: Option<u64>,
    /// The letters in `ulimit` of the limits that a shell cannot raise, since they are at their hard
    /// limits.
    pub hard_limits_reached: Vec<String>,
    /// A seccomp filter judges our system calls.
    pub has_call_filter: bool,
    pub umask: u32,
    pub is_wsl: bool,
    /// The OpenCL library of an Android device's maker.
    pub android_library: Option<String>,
    /// PoCL's cache directory, if it cannot be written.
    pub unwritable_pocl_cache: Option<String>,
}

impl Host {
    /// Such as `Linux 6.1.0, Debian GNU/Linux 12, in a Docker container`.
    pub fn description(&self, place: &HostPlace) -> String {
        let kernel =
            self.kernel.release.as_ref().map_or("Linux".into(), |it| format!("Linux {it}"));
        let confinement = match place.confinement {
            Confinement::None => None,
            Confinement::Service => Some("in a service"),
            Confinement::Flatpak => Some("in a Flatpak"),
            Confinement::Snap => Some("in a snap"),
            Confinement::Apptainer => Some("in an Apptainer container"),
            Confinement::Docker => Some("in a Docker container"),
            Confinement::Podman => Some("in a Podman container"),
            Confinement::Kubernetes => Some("in a Kubernetes pod"),
            Confinement::Lxc => Some("in an LXC container"),
            Confinement::Container => Some("in a container"),
        };
        let job = if place.is_job { Some("in a batch job") } else { None };
        let parts = [Some(kernel.as_str()), self.name.as_deref(), confinement, job];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// It may be so though `is_wsl`, which stands for `/dev/dxg`, is not.
    pub fn has_wsl_kernel(&self) -> bool {
        self.kernel.release.as_ref().is_some_and(|it| it.to_lowercase().contains("microsoft"))
    }

    /// All but the nodes, which a driver may yet create.
    pub fn read(root: &Sysroot, account: &Account) -> Host {
        let limits = root.text("/proc/self/limits");
        let limit = |label| field(&limits, label)?.split(' ').next()?.parse().ok();
        let android = ["/vendor/lib64/libOpenCL.so", "/vendor/lib/libOpenCL.so"];
        let owners = root.text("/proc/self/uid_map");
        Host {
            name: place::system_name(root),
            kernel: LinuxKernel::read(root),
            software: Software::read(root),
            nodes: BTreeMap::new(),
            security_label: place::security_label(root),
            has_no_new_privileges: account.has_no_new_privileges,
            is_rootless: root.text("/run/.containerenv").contains("rootless=1")
                || owners.split_whitespace().nth(1).is_some_and(|outside| outside != "0"),
            address_space_limit: limit("Max address space"),
            data_limit: limit("Max data size"),
            stack_limit: limit("Max stack size"),
            hard_limits_reached: hard_limits_reached(&limits),
            has_call_filter: field(&root.text("/proc/self/status"), "Seccomp:") == Some("2"),
            umask: account.umask,
            is_wsl: root.has("/dev/dxg"),
            android_library: android.into_iter().find(|file| root.has(file)).map(Into::into),
            unwritable_pocl_cache: software::unwritable_pocl_cache(),
        }
    }
}

/// `table` is `/proc/PID/limits`, in which each soft limit stands before its hard one.
fn hard_limits_reached(table: &str) -> Vec<String> {
    let mut options = Vec::new();
    for limit in &process::LIMITS {
        let Some(row) = field(table, &format!("Max {}", limit.name)) else { continue };
        let mut values = row.split_whitespace();
        let (soft, hard) = (values.next(), values.next());
        if soft == hard && soft != Some("unlimited") {
            options.push(limit.option.into());
        }
    }
    options
}
