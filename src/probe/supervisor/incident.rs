//! A worker's death or stall, and how to word it.

use crate::model::report::{Fault, Problem};
use crate::probe::protocol::{Step, Task, TaskSubject, Transcript};
use std::path::Path;
use std::time::Duration;

/// A call that had not returned.
#[derive(Clone)]
pub struct Suspect {
    pub task: Task,
    pub function: String,
}

/// The thread that ended a worker.
#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    /// It was making one of our calls.
    Ours,
    /// A driver had started it.
    Other,
    /// The worker hung, or had no chance to say.
    Unknown,
}

/// All that is known of a worker's death or stall.
#[derive(Clone)]
pub struct Incident {
    pub fault: Fault,
    pub suspects: Vec<Suspect>,
    pub thread: Thread,
    /// The libraries on that thread's stack, innermost first.
    pub stack: Vec<String>,
    /// How long the worker had run.
    pub age: Duration,
    /// The first and last lines that it printed.
    pub output: Vec<String>,
}

impl Suspect {
    /// The call in words, such as `clGetDeviceInfo(CL_DEVICE_NAME)`.
    pub fn call(&self) -> String {
        let function = &self.function;
        match &self.task.step {
            Step::Query(name) | Step::Identify(name) if function.ends_with("Info") => {
                format!("{function}({name})")
            }
            step if step.is_null_behavior() => format!("{function}(NULL)"),
            _ => function.clone(),
        }
    }
}

/// The driver of a platform or device in words, such as `/usr/lib/libfoo.so (device 0:1)`.
pub fn culprit(subject: TaskSubject, known: &Transcript) -> String {
    let place = match subject {
        TaskSubject::Loader => return "the loader or a driver".into(),
        TaskSubject::Platform(index) if index >= known.libraries().len() => {
            "the NULL platform".into()
        }
        TaskSubject::Platform(index) => format!("platform {index}"),
        TaskSubject::Device(id) => format!("device {id}"),
        TaskSubject::Offline(id) => format!("offline device {id}"),
    };
    match known.library(subject) {
        Some(library) => format!("{library} ({place})"),
        None => format!("the driver of {place}"),
    }
}

/// Whether a loaded file is the library that was registered under this name, which may be bare.
pub fn is_file_of(file: &str, name: &str) -> bool {
    // Windows does not keep the case of a name.
    Path::new(&file.to_lowercase()).ends_with(name.to_lowercase())
}

impl Incident {
    pub fn is_hang(&self) -> bool {
        matches!(self.fault, Fault::Hang(_))
    }

    /// Of these drivers, the one that the last thread was running. The outermost is the one that
    /// started the thread, or that the loader called.
    pub fn driver_on_stack<'a>(&self, libraries: &'a [String]) -> Option<&'a String> {
        let mut outermost_first = self.stack.iter().rev();
        outermost_first.find_map(|file| libraries.iter().find(|name| is_file_of(file, name)))
    }

    /// Whether it happened in a step that every worker must pass to list the devices.
    pub fn stops_listing(&self) -> bool {
        let Some(Suspect { task, .. }) = self.suspects.first() else { return true };
        task.subject == TaskSubject::Loader || task.step == Step::ListDevices
    }

    fn happened_in(&self, suspect: Option<&Suspect>) -> String {
        match suspect {
            Some(suspect) => format!("{} in {}", self.fault, suspect.call()),
            None => format!("{} between calls", self.fault),
        }
    }

    /// The fault and its call in words, such as `crashed with SIGSEGV in clGetPlatformIDs`.
    pub fn happened(&self) -> String {
        self.happened_in(self.suspects.first())
    }

    /// Why a worker never got to its job.
    pub fn at_start(&self) -> String {
        let ending = match self.fault {
            Fault::Exit(status) => format!("it ended with status {status}"),
            Fault::Hang(limit) => format!("it did not answer in {} s", limit.as_secs_f64()),
            _ => format!("it {}", self.fault),
        };
        match self.output.iter().find(|line| !line.is_empty()) {
            Some(line) => format!("{ending}: {line}"),
            None => ending,
        }
    }

    /// The incident as a problem of these drivers, with this message.
    pub fn blame(&self, drivers: Vec<String>, message: String) -> Problem {
        let call = self.suspects.first().map(Suspect::call);
        Problem {
            drivers,
            call,
            output: self.output.clone(),
            stack: self.stack.clone(),
            ..Problem::new(self.fault.kind(), message)
        }
    }

    /// Blames these drivers, which were the only ones loaded.
    pub fn of_drivers(&self, drivers: &[String]) -> Problem {
        self.blame(drivers.into(), format!("{} {}", drivers.join(" and "), self.happened()))
    }

    /// Blames a driver's own thread, and not the call that we were making meanwhile.
    pub fn of_thread(&self, driver: Option<&String>) -> Problem {
        let message = match driver {
            Some(driver) => format!("{driver} {} in a thread of its own", self.fault),
            None => format!("a driver {}, and there is no telling which", self.fault),
        };
        Problem { call: None, ..self.blame(driver.into_iter().cloned().collect(), message) }
    }

    /// Blames the driver that the suspect was calling.
    pub fn problem(&self, suspect: Option<&Suspect>, known: &Transcript) -> Problem {
        let subject = suspect.map_or(TaskSubject::Loader, |suspect| suspect.task.subject);
        let message = format!("{} {}", culprit(subject, known), self.happened_in(suspect));
        let drivers = known.library(subject).into_iter().cloned().collect();
        let trial = match suspect.map(|suspect| &suspect.task) {
            Some(Task { subject: TaskSubject::Device(id), step: Step::Trial(kernel) }) => {
                Some((*id, kernel.clone()))
            }
            _ => None,
        };
        Problem { trial, call: suspect.map(Suspect::call), ..self.blame(drivers, message) }
    }

    /// Names the call and no driver, for when the trials have not found a cause.
    pub fn unexplained(&self) -> Problem {
        self.problem(self.suspects.first(), &Transcript::default())
    }
}
