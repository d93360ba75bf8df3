//! A probe's settings.

use super::deadline::Deadline;
use super::observer::Observer;
use crate::model::catalog::DeviceProperties;
use crate::model::launch::Launch;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Chooses the kernels to run on a device, from what the device has answered.
pub type Kernels = dyn Fn(&DeviceProperties) -> Vec<Launch> + Send + Sync;

/// Asks this machine's OpenCL drivers for a report, in worker processes.
///
/// A driver that crashes or hangs costs only its own answers. The calling process never loads one.
///
/// The worker is either your own program, if its `main` starts with
/// [`run_worker_if_requested`](crate::run_worker_if_requested), or a
/// [`clinfo` binary](Probe::worker_program).
///
/// ```no_run
/// use std::time::Duration;
///
/// clinfo::run_worker_if_requested();
/// let report = clinfo::Probe::new().timeout(Duration::from_secs(5)).without_kernel_build().run()?;
/// for problem in report.problems() {
///     eprintln!("{:?}", problem.message);
/// }
/// # Ok::<(), clinfo::Error>(())
/// ```
///
/// With neither, there is no probe:
///
/// ```
/// let error = clinfo::Probe::new().run().unwrap_err();
/// assert_eq!(error.kind(), clinfo::ErrorKind::NoWorker);
/// ```
#[derive(Clone)]
pub struct Probe {
    pub(super) timeout: Duration,
    pub(super) total_timeout: Option<Duration>,
    /// The end of `total_timeout`. Only the copy of the probe that a run works with has one.
    pub(super) deadline: Option<Deadline>,
    pub(super) observer: Option<Arc<dyn Observer>>,
    pub(super) worker_program: Option<PathBuf>,
    pub(super) builds_kernel: bool,
    pub(super) asks_for_image_formats: bool,
    pub(super) waits_for_teardown: bool,
    pub(super) kernels: Option<Arc<Kernels>>,
    /// Variables to set, or with `None` to unset, in the workers alone. The last one counts.
    pub(super) environment: Vec<(OsString, Option<OsString>)>,
}

impl Probe {
    /// A probe that waits 20 seconds for each call into a driver.
    pub fn new() -> Probe {
        Probe {
            timeout: Duration::from_secs(20),
            total_timeout: None,
            deadline: None,
            observer: None,
            worker_program: None,
            builds_kernel: true,
            asks_for_image_formats: false,
            waits_for_teardown: true,
            kernels: None,
            environment: Vec::new(),
        }
    }

    /// Sets the longest that one call into a driver may take.
    pub fn timeout(self, timeout: Duration) -> Probe {
        // The system's timers take neither zero nor centuries.
        let timeout = timeout.clamp(Duration::from_micros(1), Duration::from_secs(i32::MAX as u64));
        Probe { timeout, ..self }
    }

    /// Sets the longest that each [`run`](Probe::run) may take in all, recovery included. There is
    /// no such limit by default.
    ///
    /// At the limit the workers are killed, and the report has what was answered by then, with a
    /// problem of kind [`OutOfTime`](crate::ProblemKind::OutOfTime) that names no driver. The other
    /// fields are [`Lost`](crate::FieldState::Lost). A hung driver is named, and the others asked
    /// without it, only if [`timeout`](Probe::timeout) ends first, so make that a fraction of this.
    ///
    /// ```standalone_crate
    /// use clinfo::{Probe, ProblemKind};
    /// use std::time::Duration;
    ///
    /// clinfo::run_worker_if_requested();
    /// let report = Probe::new().total_timeout(Duration::ZERO).run()?;
    /// assert_eq!(report.problems()[0].kind, ProblemKind::OutOfTime);
    /// assert!(report.may_lack_devices());
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn total_timeout(self, limit: Duration) -> Probe {
        Probe { total_timeout: Some(limit), ..self }
    }

    /// Sets a variable for the workers, as [`Command::env`](std::process::Command::env) does. Your
    /// own environment stays as it is.
    ///
    /// The variable reaches the loader and the drivers, and recovery looks for drivers where it says.
    ///
    /// ```standalone_crate
    /// clinfo::run_worker_if_requested();
    /// let report = clinfo::Probe::new().env("RUSTICL_ENABLE", "no-such-driver").run()?;
    /// assert_ne!(std::env::var("RUSTICL_ENABLE").as_deref(), Ok("no-such-driver"));
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn env(self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Probe {
        self.variable(name.as_ref(), Some(value.as_ref().into()))
    }

    /// Keeps a variable from the workers, as
    /// [`Command::env_remove`](std::process::Command::env_remove) does.
    ///
    /// ```standalone_crate
    /// clinfo::run_worker_if_requested();
    /// // All of NVIDIA's cards, and not only those that this job was given.
    /// let report = clinfo::Probe::new().env_remove("CUDA_VISIBLE_DEVICES").run()?;
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn env_remove(self, name: impl AsRef<OsStr>) -> Probe {
        self.variable(name.as_ref(), None)
    }

    /// Also asks for the image formats of each device that supports images. That needs a context,
    /// even [without a kernel build](Probe::without_kernel_build).
    ///
    /// ```standalone_crate
    /// clinfo::run_worker_if_requested();
    /// let report = clinfo::Probe::new().with_image_formats().without_kernel_build().run()?;
    /// for device in report.devices() {
    ///     println!("{:?}", device.properties().image2d_formats_read_only.value());
    /// }
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn with_image_formats(self) -> Probe {
        Probe { asks_for_image_formats: true, ..self }
    }

    /// Sends progress, and what the drivers print, to an observer.
    pub fn observer(self, observer: Arc<dyn Observer>) -> Probe {
        Probe { observer: Some(observer), ..self }
    }

    /// Starts this `clinfo` binary as the worker, instead of the calling program. It must be of the
    /// same version as this library. A bare name is looked for in `PATH`.
    ///
    /// ```no_run
    /// let report = clinfo::Probe::new().worker_program("/usr/bin/clinfo").run()?;
    /// # Ok::<(), clinfo::Error>(())
    /// ```
    pub fn worker_program(self, program: impl Into<PathBuf>) -> Probe {
        Probe { worker_program: Some(program.into()), ..self }
    }

    /// Leaves out the kernel's preferred work-group size multiple. The probe then creates no
    /// context and compiles nothing, which on most drivers is half of its time or more.
    pub fn without_kernel_build(self) -> Probe {
        Probe { builds_kernel: false, ..self }
    }

    /// For a program that is about to end: a worker that is done is left to the system's init,
    /// unless that would leave it a zombie.
    pub(crate) fn without_waiting_for_teardown(self) -> Probe {
        Probe { waits_for_teardown: false, ..self }
    }

    /// The longest that one call into a driver may take.
    pub(crate) fn time_limit(&self) -> Duration {
        self.timeout
    }

    /// Also runs the kernels that `choose` picks for each device.
    pub(crate) fn kernels(self, choose: Arc<Kernels>) -> Probe {
        Probe { kernels: Some(choose), ..self }
    }

    /// Sets a variable in the workers, or with `None` unsets it.
    pub(crate) fn variable(mut self, name: impl Into<OsString>, value: Option<OsString>) -> Probe {
        self.environment.push((name.into(), value));
        self
    }

    /// The value that a variable has in the workers.
    pub(super) fn worker_variable(&self, name: &str) -> Option<OsString> {
        for (changed, value) in self.environment.iter().rev() {
            if changed == name
                || (super::sys::VARIABLES_IGNORE_CASE && changed.eq_ignore_ascii_case(name))
            {
                return value.clone();
            }
        }
        std::env::var_os(name)
    }

    /// The same probe without its observer.
    pub(crate) fn unobserved(&self) -> Probe {
        Probe { observer: None, ..self.clone() }
    }

    /// The same probe, for drivers whose output has been shown once: the observer gets only progress.
    pub(crate) fn quiet(&self) -> Probe {
        let quiet = |inner| Arc::new(Quiet(inner)) as Arc<dyn Observer>;
        Probe { observer: self.observer.clone().map(quiet), ..self.clone() }
    }
}

/// Passes on progress, and drops what drivers print.
struct Quiet(Arc<dyn Observer>);

impl Observer for Quiet {
    fn waiting(&self, wait: &super::observer::Wait) {
        self.0.waiting(wait);
    }

    fn done_waiting(&self) {
        self.0.done_waiting();
    }
}

impl Default for Probe {
    fn default() -> Probe {
        Probe::new()
    }
}

impl fmt::Debug for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The variables are left out, since their values may be secrets.
        f.debug_struct("Probe")
            .field("timeout", &self.timeout)
            .field("total_timeout", &self.total_timeout)
            .finish_non_exhaustive()
    }
}
