//! Facts format 1: the keys of a Linux host. The rules of `schema` hold here too.

use super::codec::{Reading, Saved, as_text, read_members, record, words, write_members};
use crate::host::Host;
use crate::host::gpu::{Gpu, Pci};
use crate::host::kernel::{LinuxKernel, Nvidia};
use crate::host::nodes::Node;
use crate::host::place::{Confinement, HostPlace};
use crate::host::software::Software;
use crate::knowledge::packages::Distribution;
use crate::knowledge::vendor::Vendor;
use serde_json::Value;

record!(Gpu {
    "vendor" => vendor,
    "model" => model,
    "pci" => pci,
    "kernel_driver" => kernel_driver,
    "node" => node,
    "kfd_target" => kfd_target,
});

record!(Pci required ["address", "vendor_id", "device_id"] {
    "address" => address,
    "vendor_id" => vendor_id,
    "device_id" => device_id,
});

words!(Vendor absent Other unknown Other {
    "amd" => Amd,
    "intel" => Intel,
    "nvidia" => Nvidia,
    "mali" => Mali,
    "adreno" => Adreno,
    "videocore" => VideoCore,
    "vivante" => Vivante,
    "powervr" => PowerVr,
    "apple" => Apple,
    "tegra" => Tegra,
    "other" => Other,
});

record!(HostPlace {
    "confinement" => confinement,
    "name" => name,
    "is_job" => is_job,
    "is_root" => is_root,
    "is_read_only" => is_read_only,
    "distribution" => distribution,
    "release" => release,
});

words!(Confinement absent None unknown Container {
    "none" => None,
    "service" => Service,
    "flatpak" => Flatpak,
    "snap" => Snap,
    "apptainer" => Apptainer,
    "docker" => Docker,
    "podman" => Podman,
    "kubernetes" => Kubernetes,
    "lxc" => Lxc,
    "container" => Container,
});

impl Saved for Distribution {
    fn absent() -> Distribution {
        Distribution::default()
    }

    fn write(&self) -> Value {
        self.name().into()
    }

    fn read(&mut self, json: &Value) -> Reading {
        *self = Distribution::named(as_text(json)?).unwrap_or_default();
        Ok(())
    }
}

record!(Host {
    "name" => name,
    "kernel" => kernel,
    "software" => software,
    "nodes" => nodes,
    "security_label" => security_label,
    "has_no_new_privileges" => has_no_new_privileges,
    "is_rootless" => is_rootless,
    "address_space_limit" => address_space_limit,
    "data_limit" => data_limit,
    "stack_limit" => stack_limit,
    "hard_limits_reached" => hard_limits_reached,
    "has_call_filter" => has_call_filter,
    "umask" => umask,
    "is_wsl" => is_wsl,
    "android_library" => android_library,
    "unwritable_pocl_cache" => unwritable_pocl_cache,
});

record!(LinuxKernel {
    "release" => release,
    "boot_options" => boot_options,
    "blacklisted" => blacklisted,
    "loaded" => loaded,
    "installed" => installed,
    "without_firmware" => without_firmware,
    "has_secure_boot" => has_secure_boot,
    "suspend_count" => suspend_count,
    "memoryless_nodes" => memoryless_nodes,
    "has_kfd_topology" => has_kfd_topology,
    "nvidia" => nvidia,
});

record!(Nvidia {
    "module_version" => module_version,
    "is_open_module" => is_open_module,
    "helper_mode" => helper_mode,
    "lacks_fabric_manager" => lacks_fabric_manager,
});

record!(Software {
    "packages" => packages,
    "rocm_version" => rocm_version,
});

record!(Node {
    "mode" => mode,
    "group" => group,
    "group_name" => group_name,
    "is_in_group" => is_in_group,
    "is_listed_in_group" => is_listed_in_group,
    "mode_allows" => mode_allows,
    "error" => error,
});
