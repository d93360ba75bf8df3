//! Facts format 1: the key under which each fact is saved.
//!
//! What users have saved must open in every later release. So a key never changes its name or its
//! meaning, whatever becomes of the field. A new fact is a new line here, and older files give it
//! its empty value: false, 0, `None` or no items. So that value must mean "not seen".

use super::codec::{
    Reading, Saved, SchemaMismatch, as_text, read_members, record, tag, unknown_variant, variants,
    words, write_members,
};
use crate::doctor::facts::{
    Change, DeviceFacts, DriverSource, DriverTrial, Experiment, Facts, Failed, FailedLoad,
    FailedProgram, Listing, LoaderFacts, Named, Opened, PlatformFacts, RegisteredDriver, Search,
    SkippedFile, Stray, Watch,
};
use crate::doctor::system::{Case, System};
use crate::doctor::windows::{Defect, WindowsHost};
use crate::host::Host;
use crate::host::gpu::{Gpu, Pci};
use crate::host::kernel::{LinuxKernel, Nvidia};
use crate::host::nodes::{Node, OsError};
use crate::host::place::{Confinement, HostPlace};
use crate::host::software::Software;
use crate::knowledge::packages::Distribution;
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Problem, ProblemKind};
use crate::probe::windows_setup::{
    Adapter, Setup, WindowsRegistration, WindowsSkipped, WindowsSource,
};
use serde::Deserialize;
use serde_json::{Value, json};

record!(Case required ["facts", "system"] {
    "facts" => facts,
    "system" => system,
    "own" => own,
});

variants!(System tag "os" content "host" absent System::Other(String::new()), {
    "linux" => Linux(host),
    "windows" => Windows(host),
    "other" => Other(name),
});

record!(Facts {
    "listing" => listing,
    "loader" => loader,
    "drivers" => drivers,
    "strays" => strays,
    "gpus" => gpus,
    "are_gpus_known" => are_gpus_known,
    "place" => place,
    "variables" => variables,
    "experiments" => experiments,
    "stuck_workers" => stuck_workers,
    "view" => view,
} unsaved privacy);

// What the drivers offer.

record!(Listing {
    "platforms" => platforms,
    "problems" => problems,
    "loader_version" => loader_version,
    "has_launches" => has_launches,
});

record!(PlatformFacts {
    "name" => name,
    "opencl_version" => opencl_version,
    "library" => library,
    "devices" => devices,
});

record!(DeviceFacts {
    "id" => id,
    "name" => name,
    "is_gpu" => is_gpu,
    "vendor" => vendor,
    "pci_address" => pci_address,
    "identity" => identity,
    "opencl_version" => opencl_version,
    "has_images" => has_images,
    "is_embedded" => is_embedded,
    "is_unavailable" => is_unavailable,
    "build_error" => build_error,
    "build_log" => build_log,
    "is_lost" => is_lost,
    "has_run" => has_run,
    "launch_error" => launch_error,
    "is_busy" => is_busy,
    "failed_call" => failed_call,
});

/// A problem is saved as it is in a report, whose format is as lasting.
impl Saved for Problem {
    fn absent() -> Problem {
        Problem::new(ProblemKind::Other, String::new())
    }

    fn write(&self) -> Value {
        json!(self)
    }

    fn read(&mut self, json: &Value) -> Reading {
        let problem = Problem::deserialize(json);
        *self =
            problem.map_err(|error| SchemaMismatch::expected(&format!("a problem ({error})")))?;
        Ok(())
    }
}

// The loader and its drivers.

record!(LoaderFacts {
    "path" => path,
    "version" => version,
    "opencl_version" => opencl_version,
    "search" => search,
    "hidden" => hidden,
    "elsewhere" => elsewhere,
    "lacks_unversioned_name" => lacks_unversioned_name,
    "layer_files" => layer_files,
    "chosen_errors" => chosen_errors,
});

record!(Search {
    "is_ocl_icd" => is_ocl_icd,
    "reads_filenames" => reads_filenames,
    "default_directory" => default_directory,
    "directory_in_use" => directory_in_use,
    "directory_error" => directory_error,
    "vendors" => vendors,
});

variants!(Named tag "kind" content "path" absent Named::Nothing, {
    "directory" => Directory,
    "file" => File(library),
    "list" => List(first),
    "nothing" => Nothing,
    "empty" => Empty,
});

record!(RegisteredDriver required ["source", "name", "trial", "platforms", "rivals"] {
    "source" => source,
    "name" => name,
    "skipped" => skipped,
    "trial" => trial,
    "platforms" => platforms,
    "rivals" => rivals,
});

/// It is an object with one member, such as `{"file": PATH}`.
impl Saved for DriverSource {
    fn absent() -> DriverSource {
        DriverSource::Other(String::new())
    }

    fn write(&self) -> Value {
        match self {
            DriverSource::File(path) => write_members(&[("file", path)]),
            DriverSource::Variable(name) => write_members(&[("variable", name)]),
            DriverSource::Other(words) => write_members(&[("other", words)]),
        }
    }

    fn read(&mut self, json: &Value) -> Reading {
        let Some((kind, text)) = json.as_object().and_then(|object| object.iter().next()) else {
            return Err(SchemaMismatch::expected("an object with one member"));
        };
        let text = as_text(text)?.into();
        *self = match kind.as_str() {
            "file" => DriverSource::File(text),
            "variable" => DriverSource::Variable(text),
            "other" => DriverSource::Other(text),
            other => return Err(unknown_variant(other)),
        };
        Ok(())
    }
}

variants!(SkippedFile tag "kind" content "error" absent SkippedFile::Empty, {
    "unreadable" => Unreadable(error),
    "empty" => Empty,
    "misnamed" => Misnamed,
});

record!(Stray required ["trial"] {
    "source" => source,
    "needs_on_path" => needs_on_path,
    "trial" => trial,
});

// What was observed and tried.

record!(DriverTrial {
    "library" => library,
    "file" => file,
    "aliases" => aliases,
    "opened" => opened,
    "alone" => alone,
    "watch" => watch,
});

record!(Opened {
    "failure" => failure,
    "eager_error" => eager_error,
    "platform_count" => platform_count,
    "only_exports_entry" => only_exports_entry,
    "lacks_icd_extension" => lacks_icd_extension,
    "lacks_suffix" => lacks_suffix,
    "has_incomplete_icd2" => has_incomplete_icd2,
});

record!(FailedLoad {
    "library" => library,
    "error" => error,
    "missing" => missing,
    "nearby" => nearby,
});

record!(Watch {
    "output" => output,
    "loader_output" => loader_output,
    "failed_loads" => failed_loads,
    "loaded" => loaded,
    "crashed_in" => crashed_in,
    "failed_calls" => failed_calls,
    "failed_programs" => failed_programs,
    "damaged_files" => damaged_files,
    "opened_nodes" => opened_nodes,
    "is_traced" => is_traced,
});

record!(FailedProgram required ["path", "status"] {
    "path" => path,
    "status" => status,
});

record!(Failed required ["call", "path", "error"] {
    "call" => call,
    "path" => path,
    "error" => error,
});

record!(OsError required ["errno", "message"] {
    "errno" => errno,
    "message" => message,
});

record!(Experiment required ["change", "outcome"] {
    "change" => change,
    "outcome" => outcome,
});

record!(Change {
    "variables" => variables,
    "drivers" => drivers,
});

// The host.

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

// Windows.

record!(WindowsHost {
    "setup" => setup,
    "loaders" => loaders,
    "defects" => defects,
});

record!(Setup {
    "is_elevated" => is_elevated,
    "system_directory" => system_directory,
    "registrations" => registrations,
    "adapters" => adapters,
});

record!(WindowsRegistration required ["source", "library"] {
    "source" => source,
    "library" => library,
    "skipped" => skipped,
});

variants!(WindowsSource tag "kind" content "detail" absent WindowsSource::Variable, {
    "variable" => Variable,
    "graphics-kernel" => GraphicsKernel,
    "adapter" => Adapter(name),
    "package" => Package,
    "registry" => Registry(key),
});

variants!(WindowsSkipped tag "kind" content "detail" absent WindowsSkipped::Elevated, {
    "elevated" => Elevated,
    "needs-restart" => NeedsRestart,
    "disabled" => Disabled(value),
    "wrong-type" => WrongType(name),
    "after" => After(value),
    "outside-code-page" => OutsideCodePage,
    "wrong-key" => WrongKey,
});

record!(Adapter {
    "name" => name,
    "hardware_id" => hardware_id,
    "service" => service,
    "driver_version" => driver_version,
    "problem" => problem,
    "needs_restart" => needs_restart,
} unsaved pci_address);

/// Its variants' fields lie beside its `kind`.
impl Saved for Defect {
    fn absent() -> Defect {
        Defect::NotFound
    }

    fn write(&self) -> Value {
        match self {
            Defect::NotFound => json!({"kind": "not-found"}),
            Defect::Unfit { file, reason } => {
                json!({"kind": "unfit", "file": file, "reason": reason})
            }
            Defect::DependencyNotFound { name, needed_by } => {
                json!({"kind": "dependency-not-found", "name": name, "needed_by": needed_by})
            }
        }
    }

    fn read(&mut self, json: &Value) -> Reading {
        let text = |key| tag(json, key).map(String::from);
        *self = match tag(json, "kind")? {
            "not-found" => Defect::NotFound,
            "unfit" => Defect::Unfit { file: text("file")?, reason: text("reason")? },
            "dependency-not-found" => {
                Defect::DependencyNotFound { name: text("name")?, needed_by: text("needed_by")? }
            }
            other => return Err(unknown_variant(other)),
        };
        Ok(())
    }
}
