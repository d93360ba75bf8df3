//! The worker's end of the channel.

use crate::model::launch::Launch;
use crate::model::value::Failure;
use crate::probe::protocol::packet::{self, PacketKind};
use crate::probe::protocol::{
    self, History, Job, Message, Task, TaskOutcome, TaskSubject, Transcript,
};
use crate::probe::sys::{self, Channel, Witness};
use std::cell::Cell;
use std::io;
use std::sync::{Mutex, OnceLock};

/// The channel is global, since a crash on any thread must be able to reach it.
static CHANNEL: OnceLock<Channel> = OnceLock::new();

thread_local! {
    /// False on the threads that drivers start.
    #[allow(clippy::missing_const_for_thread_local, reason = "Clippy misses it on Android.")]
    static MAKES_OUR_CALLS: Cell<bool> = const { Cell::new(false) };
}

/// A worker's job, what it knows of earlier workers, and its way to the supervisor.
pub struct Connection {
    pub job: Job,
    /// The job's history, in this worker's numbering.
    pub history: History,
    /// This worker's lists, and what identifies their members.
    pub seen: Transcript,
    /// False if an earlier worker's answers might be another device's.
    pub trusts_history: bool,
    channel: &'static Channel,
    /// Encoded messages that wait for the next write.
    unsent: Mutex<Vec<u8>>,
}

fn tell_of_crash(kind: PacketKind, payload: &[u8]) {
    if let Some(channel) = CHANNEL.get() {
        let _ = packet::wrap(kind, payload, |packet| channel.send(packet));
    }
}

/// Tells the supervisor which thread is ending the worker, and what is on its stack.
const WITNESS: Witness = Witness {
    thread: || {
        if MAKES_OUR_CALLS.get() {
            tell_of_crash(PacketKind::EndsOnOurThread, &[]);
        } else {
            tell_of_crash(PacketKind::EndsOnOtherThread, &[]);
        }
    },
    library: |file| tell_of_crash(PacketKind::Library, file),
};

impl Connection {
    /// Makes this process a worker, and waits for its job.
    pub fn open() -> io::Result<Connection> {
        let channel = sys::become_worker()?;
        let channel = CHANNEL.get_or_init(|| channel);
        let job: Job = protocol::receive(channel)?;
        sys::watch::start_if_requested();
        sys::watch_for_crashes(WITNESS);
        let connection = Connection {
            history: job.history.clone(),
            job,
            seen: Transcript::default(),
            trusts_history: true,
            channel,
            unsent: Mutex::default(),
        };
        connection.queue(&Message::Started);
        Ok(connection)
    }

    /// Keeps a message for the next write.
    fn queue(&self, message: &Message) {
        self.unsent.lock().expect("no sender panics").extend(protocol::frame(message));
    }

    /// Sends a message now, after those that are queued.
    fn send(&self, message: &Message) {
        self.queue(message);
        self.flush();
    }

    /// Sends the queued messages. The worker ends if it cannot reach its supervisor.
    pub fn flush(&self) {
        let mut unsent = self.unsent.lock().expect("no sender panics");
        for piece in unsent.chunks(packet::MAX_PAYLOAD) {
            let sent = packet::wrap(PacketKind::Messages, piece, |bytes| self.channel.send(bytes));
            if sent.is_err() {
                std::process::exit(protocol::CUT_OFF);
            }
        }
        unsent.clear();
    }

    /// Announces a call. This must come before every call into a driver.
    pub fn calling(&self, task: &Task, function: &str) {
        MAKES_OUR_CALLS.set(true);
        self.send(&Message::Calling(task.clone(), function.into()));
    }

    /// Reports an outcome. It leaves with the next announcement or `flush`, which halves the writes.
    pub fn finished(&self, task: Task, outcome: TaskOutcome) {
        self.queue(&Message::Finished(task, outcome));
    }

    /// Reports a list, or an answer that identifies something, and keeps it for `renumber`.
    pub fn saw(&mut self, task: Task, outcome: TaskOutcome) {
        self.seen.0.insert(task.clone(), outcome.clone());
        self.finished(task, outcome);
    }

    /// Brings the history in line with what this worker has seen so far.
    pub fn renumber(&mut self) {
        if self.job.history.known.platforms().is_some() {
            self.history = self.job.history.clone();
            let is_unchanged = self.history.follow(self.seen.clone()).is_identity();
            self.trusts_history = is_unchanged && !protocol::has_twins(&self.history.known);
        }
    }

    /// Says that the task's call has returned, and that the task will start again later.
    pub fn postponed(&self, task: &Task) {
        self.send(&Message::Postponed(task.clone()));
    }

    /// Asks the supervisor which kernels to run on a device.
    pub fn launches(&self, device: TaskSubject) -> Vec<Launch> {
        if !self.job.has_kernels {
            return Vec::new();
        }
        self.send(&Message::WhichKernels(device));
        protocol::receive(self.channel).unwrap_or_else(|_| std::process::exit(protocol::CUT_OFF))
    }

    pub fn done(&self) {
        self.send(&Message::Done);
    }

    /// The outcome of a task that an earlier worker finished or died in. A banned task is reported
    /// as lost here, and that is its outcome.
    pub fn earlier_outcome(&self, task: &Task) -> Option<TaskOutcome> {
        if let Some(outcome) = self.history.known.0.get(task) {
            return Some(outcome.clone());
        }
        if !self.history.is_banned(task) {
            return None;
        }
        let outcome = Err(Failure::Lost("not asked after repeated faults".into()));
        self.finished(task.clone(), outcome.clone());
        Some(outcome)
    }

    /// Does a quick task, unless an earlier outcome stands.
    pub fn perform(&self, task: Task, work: impl FnOnce(&Task) -> TaskOutcome) -> TaskOutcome {
        if let Some(earlier) = self.earlier_outcome(&task) {
            let is_lost = matches!(earlier, Err(Failure::Lost(_)));
            if self.trusts_history || is_lost || self.history.is_banned(&task) {
                return earlier;
            }
        }
        let outcome = work(&task);
        self.finished(task, outcome.clone());
        outcome
    }
}
