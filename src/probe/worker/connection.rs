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

/// A crash must be able to reach it from any thread.
static CHANNEL: OnceLock<Channel> = OnceLock::new();

thread_local! {
    /// False on the threads that drivers start.
    #[allow(clippy::missing_const_for_thread_local, reason = "Clippy misses it on Android.")]
    static MAKES_OUR_CALLS: Cell<bool> = const { Cell::new(false) };
}

pub struct Connection {
    pub job: Job,
    /// The job's history, in this worker's numbering.
    pub history: History,
    /// This worker's lists, and what identifies their members.
    pub seen: Transcript,
    /// False if an earlier worker's answers might be another device's.
    pub trusts_history: bool,
    channel: &'static Channel,
    unsent: Mutex<Vec<u8>>,
}

fn tell_of_crash(kind: PacketKind, payload: &[u8]) {
    if let Some(channel) = CHANNEL.get() {
        let _ = packet::wrap(kind, payload, |packet| channel.send(packet));
    }
}

const WITNESS: Witness = Witness {
    thread: || match MAKES_OUR_CALLS.get() {
        true => tell_of_crash(PacketKind::EndsOnOurThread, &[]),
        false => tell_of_crash(PacketKind::EndsOnOtherThread, &[]),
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
        connection.send(Some(Message::Started), false);
        Ok(connection)
    }

    fn send(&self, message: Option<Message>, flush: bool) {
        let mut unsent = self.unsent.lock().expect("no sender panics");
        if let Some(message) = message {
            unsent.extend(protocol::frame(&message));
        }
        if flush {
            for piece in unsent.chunks(packet::MAX_PAYLOAD) {
                if packet::wrap(PacketKind::Messages, piece, |packet| self.channel.send(packet))
                    .is_err()
                {
                    std::process::exit(protocol::CUT_OFF);
                }
            }
            unsent.clear();
        }
    }

    /// Must come before every call into a driver.
    pub fn calling(&self, task: &Task, function: &str) {
        MAKES_OUR_CALLS.set(true);
        self.send(Some(Message::Calling(task.clone(), function.into())), true);
    }

    /// The outcome leaves with the next announcement or `flush`, which halves the writes.
    pub fn finished(&self, task: Task, outcome: TaskOutcome) {
        self.send(Some(Message::Finished(task, outcome)), false);
    }

    /// The same, for a list or an answer that identifies something.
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

    pub fn postponed(&self, task: &Task) {
        self.send(Some(Message::Postponed(task.clone())), true);
    }

    pub fn launches(&self, device: TaskSubject) -> Vec<Launch> {
        if !self.job.has_kernels {
            return Vec::new();
        }
        self.send(Some(Message::WhichKernels(device)), true);
        protocol::receive(self.channel).unwrap_or_else(|_| std::process::exit(protocol::CUT_OFF))
    }

    pub fn flush(&self) {
        self.send(None, true);
    }

    pub fn done(&self) {
        self.send(Some(Message::Done), true);
    }

    /// The outcome of a task that an earlier worker finished or died in, or that is banned.
    pub fn earlier_outcome(&self, task: &Task) -> Option<TaskOutcome> {
        self.history.known.0.get(task).cloned().or_else(|| {
            self.history.is_banned(task).then(|| {
                let outcome = Err(Failure::Lost("not asked after repeated faults".into()));
                self.finished(task.clone(), outcome.clone());
                outcome
            })
        })
    }

    /// Does a quick task, unless an earlier outcome stands.
    pub fn perform(&self, task: Task, work: impl FnOnce(&Task) -> TaskOutcome) -> TaskOutcome {
        let stands = |outcome: &TaskOutcome| {
            self.trusts_history
                || matches!(outcome, Err(Failure::Lost(_)))
                || self.history.is_banned(&task)
        };
        self.earlier_outcome(&task).filter(stands).unwrap_or_else(|| {
            let outcome = work(&task);
            self.finished(task, outcome.clone());
            outcome
        })
    }
}
