//! Facts format 1: the key under which each fact is saved. `host`, `view` and `windows` have
//! the rest of it.
//!
//! What users have saved must open in every later release. So a key never changes its name or its
//! meaning, whatever becomes of the field. A new fact is a new line here, and older files give it
//! its empty value: false, 0, `None` or no items. So that value must mean "not seen".

use super::codec::{
    Reading, Saved, SchemaMismatch, as_text, read_members, record, tag, unknown_variant, variants,
    write_members,
};
use crate::doctor::facts::{
    Change, DeviceFacts, DriverSource, DriverTrial, Experiment, Facts, Failed, FailedLoad,
    FailedProgram, Listing, LoaderFacts, Named, Opened, PlatformFacts, RegisteredDriver, Search,
    SkippedFile, Stray, Watch,
};
use crate::doctor::system::{Case, System};
use crate::host::nodes::OsError;
use crate::model::report::{Problem, ProblemKind};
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
    "title" => title,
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
    "forbidden" => Forbidden(error),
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
    "preloaded" => preloaded,
    "crashed_in" => crashed_in,
    "failed_calls" => failed_calls,
    "failed_programs" => failed_programs,
    "damaged_files" => damaged_files,
    "misnamed_libraries" => misnamed_libraries,
    "altered_files" => altered_files,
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
