//! What a supervisor and its worker say to each other. A worker serves only a supervisor of its
//! own version, so the encoding is private.

mod history;
mod identity;
pub mod packet;

pub use history::{Ban, DriverId, History, Transcript};
pub use identity::{Renumbering, has_twins, identifying_properties};

use super::timing::{Timing, TimingOutcome};
use super::{Inspection, NvmlCard};
use crate::model::plan::Plan;
use crate::model::report::DeviceId;
use crate::model::value::{Failure, Version};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

/// The exit status of a worker that can no longer reach its supervisor.
pub const CUT_OFF: i32 = 197;

/// How long drivers get to shut down.
pub const TEARDOWN: Duration = Duration::from_secs(1);

/// What a task is about. Platforms and devices go by their indices in the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TaskSubject {
    Loader,
    Platform(usize),
    Device(DeviceId),
    Offline(DeviceId),
}

/// What a task does with its subject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Step {
    OpenLoader,
    /// Opens one driver without a loader, for `doctor`.
    Inspect,
    /// Asks NVIDIA's management library about the card with this index.
    Nvml(u32),
    ListPlatforms,
    ListDevices,
    /// Lists the devices that AMD's driver can compile for, though the machine lacks them.
    ListOffline,
    /// A property, by its key.
    Query(String),
    /// A property that a later worker asks for again, to tell which platform or device it has.
    Identify(String),
    /// A kernel, by its name.
    Trial(String),
    /// A timed run, by its name.
    Timing(String),
    /// After the last timing of a device.
    ReleaseContext,
    /// This and the rest are the calls of an application that names no platform.
    NullName,
    NullDevices,
    NullContext {
        default: bool,
    },
    NullContextFromType(u64),
}

/// The work that gives one answer, and so the most that one fault can cost.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Task {
    pub subject: TaskSubject,
    pub step: Step,
}

/// What a task that succeeds gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Loader {
        path: Option<String>,
        version: Version,
    },
    NoLoader(String),
    Inspected(Box<Inspection>),
    Nvml(Box<NvmlCard>),
    /// For each platform, its driver's file.
    Platforms(Vec<Option<String>>),
    /// The length of a list of devices.
    Count(usize),
    Trial(crate::model::launch::TrialOutcome),
    Timed(TimingOutcome),
    /// A query's answer, not yet decoded.
    Bytes(Vec<u8>),
    /// The devices of a call that names no platform, with `None` for one that no platform lists.
    Devices(Vec<Option<DeviceId>>),
    BuildFailed {
        code: i32,
        log: Vec<String>,
    },
    /// Nothing promised an answer, and none came.
    Absent,
}

pub type TaskOutcome = Result<Reply, Failure>;

/// What a worker sends to its supervisor.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The first message. No driver has been loaded yet.
    Started,
    /// The task is about to call this OpenCL function.
    Calling(Task, String),
    Finished(Task, TaskOutcome),
    /// The call has returned, and the task will start again later.
    Postponed(Task),
    /// The worker waits for the list of kernels to run on this device.
    WhichKernels(TaskSubject),
    Done,
}

/// What a supervisor sends to a new worker.
#[derive(Default, Serialize, Deserialize)]
pub struct Job {
    pub plan: Plan,
    /// Inspect this library instead of following the plan.
    pub inspect: Option<String>,
    /// Ask NVIDIA's management library instead of following the plan.
    pub asks_nvml: bool,
    /// Open these drivers, in place of those that the loader would.
    pub without_loader: Option<Vec<String>>,
    pub history: History,
    /// The supervisor has kernels to run.
    pub has_kernels: bool,
    pub timings: Vec<(DeviceId, Timing)>,
    /// One call at a time, so that a fault has one suspect.
    pub serial: bool,
    /// How long to stay idle after the last answer, while the drivers' own threads go on.
    pub idle: Duration,
}

impl TaskSubject {
    /// The index of the platform that it is, or belongs to.
    pub fn platform(self) -> Option<usize> {
        match self {
            TaskSubject::Loader => None,
            TaskSubject::Platform(index) => Some(index),
            TaskSubject::Device(id) | TaskSubject::Offline(id) => Some(id.platform),
        }
    }

    pub fn task(self, step: Step) -> Task {
        Task { subject: self, step }
    }
}

impl Step {
    /// Whether it is among the calls of an application that names no platform.
    pub fn is_null_behavior(&self) -> bool {
        matches!(
            self,
            Step::NullName
                | Step::NullDevices
                | Step::NullContext { .. }
                | Step::NullContextFromType(_)
        )
    }
}

/// Encodes a message as one frame. The COBS encoding leaves no zero byte in it but the last.
pub fn frame(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec_cobs(message).expect("every message can be encoded")
}

/// Waits for one frame. The buffer can be dropped, since the supervisor sends nothing more until
/// it is asked.
pub fn receive<T: DeserializeOwned>(from: impl Read) -> io::Result<T> {
    let mut frame = Vec::new();
    BufReader::new(from).read_until(0, &mut frame)?;
    parse(&mut frame)
}

/// Decodes a frame, and overwrites it in doing so.
pub fn parse<T: DeserializeOwned>(frame: &mut [u8]) -> io::Result<T> {
    postcard::from_bytes_cobs(frame).map_err(io::Error::other)
}
