//! A probe's settings.

use super::observer::Observer;
use crate::model::catalog::DeviceProperties;
use crate::model::launch::Launch;
use std::ffi::OsString;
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
    pub(super) observer: Option<Arc<dyn Observer>>,
    pub(super) worker_program: Option<PathBuf>,
    pub(super) builds_kernel: bool,
    pub(super) waits_for_teardown: bool,
    pub(super) kernels: Option<Arc<Kernels>>,
    /// Variables to set, or with `None` to unset, in the workers alone.
    pub(super) environment: Vec<(OsString, Option<OsString>)>,
}

impl Probe {
    /// A probe that waits 20 seconds for each call into a driver.
    pub fn new() -> Probe {
        Probe {
            timeout: Duration::from_secs(20),
            observer: None,
            worker_program: None,
            builds_kernel: true,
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
        f.debug_struct("Probe").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}
