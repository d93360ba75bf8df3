//! The three ways to come by a program's view: running it, reading a process, and the active
//! environment.

use super::compare::{Compared, Comparison};
use super::sighting::{BroughtLibrary, KeptFile, Sighting};
use super::untraced;
use super::watcher::Watcher;
use crate::doctor::facts::{Opening, ProgramView, Viewer};
use crate::doctor::system::Case;
use crate::host::libraries::Libraries;
use crate::host::process::Process;
use crate::host::sysroot::{Sysroot, file_name};
use crate::model::{Error, ErrorKind, Result};
use crate::probe::Probe;
use crate::probe::follow::{self, FollowedRun, Invocation, file_identity};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Each names the directory of an active environment: that of conda, mamba or pixi, of Python, and
/// the view of Spack's.
const ENVIRONMENTS: [(&str, &str); 3] =
    [("CONDA_PREFIX", "lib"), ("VIRTUAL_ENV", "lib"), ("SPACK_ENV", ".spack-env/view/lib")];

/// Gathers cases on this machine.
#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub root: &'a Sysroot,
    pub probe: &'a Probe,
    /// Is told of each step that may take long.
    pub stage: &'a dyn Fn(&str),
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Io(io::ErrorKind::Other), message)
}

/// Programs load the real ones, whatever `--sysroot` says.
fn systems_libraries() -> Libraries {
    Libraries::read(&Sysroot("/".into()))
}

impl Examiner<'_> {
    /// Fails on a system on which no program's view can be taken.
    pub fn check_system() -> Result<()> {
        if follow::IS_SUPPORTED {
            return Ok(());
        }
        Err(refusal("doctor can take the view of a program only on Linux".into()))
    }

    fn own_case(self) -> Result<Case> {
        Case::gather(self.root, self.probe, self.stage)
    }

    fn compare(self, sighting: &Sighting, own: &Case, view: ProgramView) -> Compared {
        (self.stage)("trying the program's view");
        Comparison { root: self.root, probe: self.probe, sighting, own }.run(view)
    }

    /// clinfo's own case, or that of the active environment if it has a loader of its own.
    pub fn machine(self) -> Result<Case> {
        let own = self.own_case()?;
        let Some(sighting) = self.active_environment(&own) else { return Ok(own) };
        let name = "A program of the active environment".into();
        let view = ProgramView { viewer: Viewer::Environment, name, ..ProgramView::default() };
        Ok(self.compare(&sighting, &own, view).into_case(own, self.root, self.probe))
    }

    fn active_environment(self, own: &Case) -> Option<Sighting> {
        if !follow::IS_SUPPORTED {
            return None;
        }
        let loader = ENVIRONMENTS.iter().find_map(|(name, directory)| {
            let prefix = PathBuf::from(std::env::var_os(name)?);
            let path = prefix.join(directory).join("libOpenCL.so.1");
            if prefix.is_absolute() { KeptFile::open(&path, &path) } else { None }
        })?;
        let ours = own.facts.loader.path.as_ref().and_then(|path| file_identity(path.as_ref()));
        if ours == file_identity(&loader.path) {
            return None;
        }
        let mut sighting = Sighting::default();
        sighting.look_at(&Process::current(), None);
        sighting.has_current_variables = true;
        // Of an environment's libraries, this is the one that its programs and drivers both load.
        let name = "libstdc++.so.6";
        let path = loader.path.with_file_name(name);
        let systems = systems_libraries().on_search_path(name).into_iter().next();
        if let (Some(own), Some(systems)) = (KeptFile::open(&path, &path), systems) {
            sighting.brought.push(BroughtLibrary { own, systems });
        }
        Some(Sighting { loader: Some(loader), ..sighting })
    }

    /// Runs the program once. Call this before any thread has been started.
    pub fn program(self, words: &[OsString]) -> Result<Case> {
        let typed = Path::new(&words[0]);
        let system = systems_libraries();
        let mut watcher = Watcher::new(&system);
        let logs = tempfile::Builder::new().prefix("clinfo-").tempdir().ok();
        let logging = logs.iter().flat_map(|logs| untraced::logging_variables(logs.path()));
        let invocation = Invocation { words, variables_if_untraced: &logging.collect::<Vec<_>>() };
        let run = follow::run(&invocation, &mut watcher)
            .map_err(|error| refusal(format!("cannot start {}: {error}", typed.display())))?;
        let logged = logs.map(|logs| untraced::sightings(logs.path(), &mut watcher));
        let sightings = watcher.finish(logged.unwrap_or_default());

        let mut own = self.own_case()?;
        let typed = file_name(typed);
        let view = |name: &str| {
            // `python` is a link to `python3.12`, and a script is run by its interpreter.
            let is_typed = name.starts_with(typed);
            ProgramView {
                name: if is_typed { typed } else { name }.into(),
                launcher: if is_typed { None } else { Some(typed.into()) },
                ending: run.ending.clone(),
                gaps: gaps_in(&run, &sightings),
                ..ProgramView::default()
            }
        };
        // Of several processes that use OpenCL, the last is shown, unless an earlier one gets less.
        let mut chosen = None;
        for sighting in sightings.iter().rev() {
            let compared = self.compare(sighting, &own, view(&sighting.name));
            if compared.is_amiss(&own) {
                chosen = Some(compared);
                break;
            }
            chosen = chosen.or(Some(compared));
        }
        if let Some(compared) = chosen {
            return Ok(compared.into_case(own, self.root, self.probe));
        }
        let mut view = view(typed);
        view.opening = if view.gaps.is_empty() { Opening::Never } else { Opening::NotShown };
        own.facts.view = Some(view);
        Ok(own)
    }

    /// Reads a running process.
    pub fn process(self, id: u32) -> Result<Case> {
        let process = Process::with_id(id);
        let identity = || Some((process.start_time()?, process.credentials()?));
        let missing =
            || refusal(format!("there is no process {id}, or it is hidden from this user"));
        let before = identity().ok_or_else(missing)?;
        let was_setuid = process.may_be_setuid();
        let mut sighting = Sighting::default();
        let mut environment = process.environment();
        sighting.look_at(&process, environment.as_mut().and_then(|list| list.read()));
        sighting.conclude(&systems_libraries());
        // It may have started a setuid program meanwhile, or left one.
        sighting.may_be_setuid |= was_setuid;
        if identity() != Some(before) {
            return Err(refusal(format!(
                "process {id} ended or changed its user while it was read"
            )));
        }
        let own = self.own_case()?;
        let view = ProgramView {
            viewer: Viewer::Process,
            name: sighting.name.clone(),
            ..ProgramView::default()
        };
        Ok(self.compare(&sighting, &own, view).into_case(own, self.root, self.probe))
    }
}

/// What was not traced, if that may have kept something from us.
fn gaps_in(run: &FollowedRun, sightings: &[Sighting]) -> Vec<String> {
    let has_seen_it = sightings.iter().any(|sighting| sighting.has_asked == Some(true));
    let all = [
        (
            run.is_untraced,
            "This system does not allow tracing, so only /proc and the dynamic linker's log were read",
        ),
        (
            run.has_own_tracer && !has_seen_it,
            "It traces processes itself, so our tracing stopped there",
        ),
        (
            run.has_privileged_helper && !has_seen_it,
            "It started a setuid program, which was not followed because it would have lost its privileges",
        ),
        (
            run.has_left_processes && !has_seen_it,
            "It left processes running, which were not followed further; try --pid",
        ),
    ];
    all.iter().filter(|(applies, _)| *applies).map(|(_, gap)| (*gap).into()).collect()
}
