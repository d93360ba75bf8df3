//! Every fault that doctor knows, one file each.
//!
//! A file has the cause's id and explanation, the functions that find it, and its fixes. Its staged
//! hosts are in `tests/data/doctor/hosts/ID.hosts`. To add a cause, write its file and name it here.

mod cause;
mod common;
mod inquiry;

pub use cause::Cause;
pub use inquiry::claims;

use cause::{Detector, InquiryStep};

/// Declares each cause's module, and lists its `CAUSE`.
macro_rules! causes {
    ($($name:ident,)*) => {
        $(pub mod $name;)*

        impl Cause {
            pub const ALL: &[Cause] = &[$($name::CAUSE),*];
        }
    };
}

// Findings that are equally severe, relevant and proven come in this order, so a cause stands before
// those that it may bring about. It is also the order within each `InquiryStep` of an inquiry.
causes! {
    // What sets another program apart from clinfo.
    program_architecture,
    program_in_sandbox,
    program_misses_loader,
    program_opens_no_loader,
    program_has_own_loader,
    program_brings_library,
    program_variable,
    program_limit,
    program_directory,
    program_user,
    program_gets_less,
    program_never_opens_opencl,
    program_not_fully_seen,
    // What an experiment proved.
    layer_fault,
    variable_breaks_driver,
    variable_needed,
    // The loader, and the drivers that it hears of.
    no_loader,
    stray_loader,
    loader_bypassed,
    loader_too_old,
    several_loaders,
    no_loader_link,
    vendors_variable_unusable,
    variable_ignored,
    adapter_problem,
    basic_display_driver,
    filenames_variable_ignored,
    icd_file_not_read,
    driver_not_registered,
    icd_file_spoiled,
    registry_value_ignored,
    library_not_found,
    driver_rejected,
    duplicate_registration,
    sandbox_hides_drivers,
    // What keeps every runtime from a GPU, from the kernel upwards.
    gpu_reserved,
    gpu_not_in_job,
    gpu_not_in_container,
    no_kernel_driver,
    wrong_kernel_driver,
    nvidia_version_mismatch,
    no_device_access,
    device_node_missing,
    device_hidden,
    // Why a runtime offers no device.
    no_runtime,
    cannot_execute,
    disk_full,
    umask_too_strict,
    pocl_cache_unwritable,
    pocl_devices_variable,
    kernel_driver_not_ready,
    libraries_mixed,
    system_call_filtered,
    resource_limit,
    helper_fails,
    data_file_missing,
    data_file_damaged,
    dependency_not_found,
    library_does_not_load,
    gpu_blocks_runtime,
    gpu_unsupported,
    kernel_runtime_mismatch,
    memoryless_numa_node,
    file_not_accessible,
    driver_complains,
    rusticl_not_enabled,
    wsl,
    android,
    cause_unknown,
    // How drivers and devices fail.
    driver_crash,
    driver_hang,
    listing_failed,
    driver_clash,
    device_unavailable,
    cannot_compile,
    cannot_launch,
    duplicate_device,
    // Why a program may get less than clinfo does.
    device_limited,
    device_needs_variable,
    device_needs_privilege,
    first_platform_empty,
    // The machine as a whole.
    not_inspected,
    no_device,
}
