//! Every fault that doctor knows, one file each.
//!
//! A file has the cause's id and explanation, the functions that find it, and its fixes. Its staged
//! hosts are in `tests/data/doctor/hosts/ID.hosts`. To add a cause, write its file and name it here.

mod cause;
mod common;
mod inquiry;

mod adapter_problem;
mod android;
mod basic_display_driver;
mod cannot_compile;
mod cannot_execute;
mod cannot_launch;
pub mod cause_unknown;
mod data_file_damaged;
mod data_file_missing;
mod dependency_not_found;
mod device_busy;
mod device_hidden;
mod device_limited;
mod device_needs_privilege;
mod device_needs_variable;
mod device_node_missing;
mod device_unavailable;
mod disk_full;
mod driver_clash;
mod driver_complains;
mod driver_crash;
mod driver_hang;
mod driver_not_registered;
mod driver_rejected;
mod duplicate_device;
mod duplicate_registration;
mod file_not_accessible;
mod filenames_variable_ignored;
mod first_platform_empty;
mod gpu_blocks_runtime;
mod gpu_not_in_container;
mod gpu_not_in_job;
mod gpu_reserved;
mod gpu_unsupported;
mod helper_fails;
mod icd_file_not_read;
mod icd_file_spoiled;
mod kernel_driver_not_ready;
mod kernel_runtime_mismatch;
mod layer_fault;
mod libraries_mixed;
mod library_does_not_load;
mod library_not_found;
mod listing_failed;
mod loader_bypassed;
mod loader_too_old;
mod memoryless_numa_node;
mod no_device;
mod no_device_access;
mod no_kernel_driver;
mod no_loader;
mod no_loader_link;
mod no_runtime;
mod not_inspected;
mod nvidia_version_mismatch;
mod pocl_cache_unwritable;
mod pocl_devices_variable;
mod program_architecture;
mod program_brings_library;
mod program_directory;
mod program_gets_less;
mod program_has_own_loader;
mod program_in_sandbox;
mod program_limit;
mod program_misses_loader;
mod program_never_opens_opencl;
mod program_not_fully_seen;
mod program_opens_no_loader;
mod program_user;
mod program_variable;
mod registry_value_ignored;
mod resource_limit;
mod rusticl_not_enabled;
mod sandbox_hides_drivers;
mod several_loaders;
mod stray_loader;
mod variable_breaks_driver;
mod variable_ignored;
mod variable_needed;
mod vendors_variable_unusable;
mod wrong_kernel_driver;
mod wsl;

pub use cause::Cause;
pub use inquiry::claims;

use cause::{Detector, InquiryStep};

impl Cause {
    /// Findings that are equally severe and relevant come in this order, so a cause stands before
    /// those that it may bring about. It is also the order within each `InquiryStep` of an inquiry.
    pub const ALL: &[Cause] = &[
        // What sets another program apart from clinfo.
        program_architecture::CAUSE,
        program_in_sandbox::CAUSE,
        program_misses_loader::CAUSE,
        program_opens_no_loader::CAUSE,
        program_has_own_loader::CAUSE,
        program_brings_library::CAUSE,
        program_variable::CAUSE,
        program_limit::CAUSE,
        program_directory::CAUSE,
        program_user::CAUSE,
        program_gets_less::CAUSE,
        program_never_opens_opencl::CAUSE,
        program_not_fully_seen::CAUSE,
        // What an experiment proved.
        layer_fault::CAUSE,
        variable_breaks_driver::CAUSE,
        variable_needed::CAUSE,
        // The loader, and the drivers that it hears of.
        no_loader::CAUSE,
        stray_loader::CAUSE,
        loader_bypassed::CAUSE,
        loader_too_old::CAUSE,
        several_loaders::CAUSE,
        no_loader_link::CAUSE,
        vendors_variable_unusable::CAUSE,
        variable_ignored::CAUSE,
        adapter_problem::CAUSE,
        basic_display_driver::CAUSE,
        filenames_variable_ignored::CAUSE,
        icd_file_not_read::CAUSE,
        driver_not_registered::CAUSE,
        icd_file_spoiled::CAUSE,
        registry_value_ignored::CAUSE,
        library_not_found::CAUSE,
        driver_rejected::CAUSE,
        duplicate_registration::CAUSE,
        sandbox_hides_drivers::CAUSE,
        // What keeps every runtime from a GPU, from the kernel upwards.
        gpu_reserved::CAUSE,
        gpu_not_in_job::CAUSE,
        gpu_not_in_container::CAUSE,
        no_kernel_driver::CAUSE,
        wrong_kernel_driver::CAUSE,
        nvidia_version_mismatch::CAUSE,
        no_device_access::CAUSE,
        device_node_missing::CAUSE,
        device_hidden::CAUSE,
        // Why a runtime offers no device.
        no_runtime::CAUSE,
        cannot_execute::CAUSE,
        disk_full::CAUSE,
        pocl_cache_unwritable::CAUSE,
        pocl_devices_variable::CAUSE,
        kernel_driver_not_ready::CAUSE,
        libraries_mixed::CAUSE,
        resource_limit::CAUSE,
        helper_fails::CAUSE,
        data_file_missing::CAUSE,
        data_file_damaged::CAUSE,
        dependency_not_found::CAUSE,
        library_does_not_load::CAUSE,
        gpu_blocks_runtime::CAUSE,
        gpu_unsupported::CAUSE,
        kernel_runtime_mismatch::CAUSE,
        memoryless_numa_node::CAUSE,
        file_not_accessible::CAUSE,
        driver_complains::CAUSE,
        rusticl_not_enabled::CAUSE,
        wsl::CAUSE,
        android::CAUSE,
        cause_unknown::CAUSE,
        // How drivers and devices fail.
        driver_crash::CAUSE,
        driver_hang::CAUSE,
        listing_failed::CAUSE,
        driver_clash::CAUSE,
        device_unavailable::CAUSE,
        device_busy::CAUSE,
        cannot_compile::CAUSE,
        cannot_launch::CAUSE,
        duplicate_device::CAUSE,
        // Why a program may get less than clinfo does.
        device_limited::CAUSE,
        device_needs_variable::CAUSE,
        device_needs_privilege::CAUSE,
        first_platform_empty::CAUSE,
        // The machine as a whole.
        not_inspected::CAUSE,
        no_device::CAUSE,
    ];
}
