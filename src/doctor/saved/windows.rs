//! Facts format 1: the keys of a Windows host. The rules of `schema` hold here too.

use super::codec::{
    Reading, Saved, read_members, record, tag, unknown_variant, variants, write_members,
};
use crate::doctor::windows::{Defect, WindowsHost};
use crate::probe::windows_setup::{
    Adapter, Setup, WindowsRegistration, WindowsSkipped, WindowsSource,
};
use serde_json::{Value, json};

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
