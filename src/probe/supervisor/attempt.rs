//! Runs one worker until it is done, dies or stalls, or the run is out of time.

use super::incident::{Incident, Suspect, Thread, culprit};
use super::output::Output;
use crate::model::Result;
use crate::model::report::Fault;
use crate::probe::confine::Drivers;
use crate::probe::deadline::Deadline;
use crate::probe::protocol::packet::{self, PacketKind};
use crate::probe::protocol::{self, Job, Message, Step, Task, Transcript};
use crate::probe::role::Role;
use crate::probe::sys::{self, Worker};
use crate::probe::{Probe, Wait, children};
use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

/// How often the supervisor checks for overdue calls while the worker is silent.
const TICK: Duration = Duration::from_millis(50);
/// The least time that a worker gets to start, which is no call into a driver.
const START_LIMIT: Duration = Duration::from_secs(10);
/// The number of reads that is enough to empty a full pipe.
const MAX_LAST_READS: usize = 16;

/// Gives the time limit of a task's calls, with the lists that the worker has sent so far.
pub type TimeLimit<'a> = &'a dyn Fn(&Task, &Transcript) -> Duration;

/// The result of one worker.
pub struct Attempt {
    /// What this worker sent, in its own numbering.
    pub seen: Transcript,
    pub ending: AttemptEnd,
}

/// How an attempt ended.
pub enum AttemptEnd {
    Done,
    /// The worker died or stalled.
    Failed(Incident),
    /// The limit for the whole run ended it, which shows nothing about the drivers.
    OutOfTime(Deadline),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Working,
    Done,
}

/// A call that the worker has announced and not yet finished.
struct Pending {
    function: String,
    since: Instant,
}

/// Follows a running worker's messages, and keeps the time of its calls.
struct Monitor<'a> {
    job: &'a Job,
    probe: &'a Probe,
    worker: Worker,
    stage: Stage,
    packets: packet::PacketReader,
    /// The start of a message whose end has not arrived yet.
    frame: Vec<u8>,
    output: Output<'a>,
    seen: Transcript,
    in_flight: BTreeMap<Task, Pending>,
    last_heard: Instant,
    /// When the calls in flight were last checked against their limits.
    last_check: Instant,
    /// The thread that ended the worker and the libraries on its stack, if it could tell us.
    thread: Thread,
    stack: Vec<String>,
}

/// Starts a worker with this job, and waits for its end.
///
/// Fails if the worker does not get as far as loading the loader, which is no driver's fault.
pub fn run(job: &mut Job, drivers: &Drivers, probe: &Probe, limit: TimeLimit) -> Result<Attempt> {
    if let Some(deadline) = probe.passed_deadline() {
        return Ok(Attempt {
            seen: Transcript::default(),
            ending: AttemptEnd::OutOfTime(deadline),
        });
    }
    job.has_kernels = probe.kernels.is_some();
    let mut worker = start(job, drivers, probe)?;
    let start = Instant::now();
    // A worker that dies before it has read the job is noticed below, like any other.
    let _ = worker.send(&protocol::frame(job));
    if !job.has_kernels {
        worker.close_input();
    }
    // This reads /proc, so it is done while we would only wait for the worker to start.
    let leaves_worker = !probe.waits_for_teardown && sys::collects_orphans();
    let mut monitor = Monitor {
        job,
        probe,
        worker,
        stage: Stage::Starting,
        packets: packet::PacketReader::default(),
        frame: Vec::new(),
        output: Output::new(probe.observer.as_deref()),
        seen: Transcript::default(),
        in_flight: BTreeMap::new(),
        last_heard: start,
        last_check: start,
        thread: Thread::Unknown,
        stack: Vec::new(),
    };
    let fault = monitor.wait_for_end(limit);
    let age = start.elapsed();
    monitor.dismiss(leaves_worker);
    let Monitor { worker, stage, output, seen, thread, stack, .. } = monitor;
    if leaves_worker {
        children::leave(worker.release());
    } else {
        children::collect_surely(worker.release());
    }
    let output = output.finish();
    let Some((fault, suspects)) = fault? else {
        let ending = match probe.deadline {
            Some(deadline) if stage != Stage::Done => AttemptEnd::OutOfTime(deadline),
            _ => AttemptEnd::Done,
        };
        return Ok(Attempt { seen, ending });
    };
    let incident = Incident { fault, suspects, thread, stack, age, output };
    if stage == Stage::Starting {
        return Err(probe.no_worker(incident.at_start()));
    }
    Ok(Attempt { seen, ending: AttemptEnd::Failed(incident) })
}

/// Starts a worker. Our own workers and threads count against a limit on processes until a moment
/// after their end, so when the system has no room, this tries again a few times.
fn start(job: &mut Job, drivers: &Drivers, probe: &Probe) -> Result<Worker> {
    let mut pauses = [0, 5, 25, 100].map(Duration::from_millis).into_iter();
    loop {
        let mut command = probe.command(Role::Worker)?;
        drivers.apply(&mut command, job);
        // The system takes no limit of zero.
        let send_limit = probe.within_deadline(probe.timeout.max(START_LIMIT)).max(TICK);
        let error = match Worker::start(command, send_limit) {
            Ok(worker) => return Ok(worker),
            Err(error) => error,
        };
        match pauses.next() {
            Some(pause) if error.kind() == io::ErrorKind::WouldBlock => {
                children::collect_those_left();
                std::thread::sleep(pause);
            }
            _ => return Err(probe.no_worker(&error).with_source(error)),
        }
    }
}

impl Monitor<'_> {
    /// Returns the fault and the calls that may have caused it, or `None` if the worker is done or
    /// the run is out of time.
    fn wait_for_end(&mut self, limit: TimeLimit) -> io::Result<Option<(Fault, Vec<Suspect>)>> {
        loop {
            let heard = self.listen(self.probe.within_deadline(TICK))?;
            self.update_clock();
            if self.stage == Stage::Done || self.probe.passed_deadline().is_some() {
                return Ok(None);
            }
            // The channel may stay open in a driver's child process, so ask after the worker too.
            if !heard {
                if let Some(fault) = self.worker.ending() {
                    return Ok(self.after_death(fault));
                }
            }
            if let Some(hang) = self.hang(|task| limit(task, &self.seen)) {
                // The answer may have come while we were not looking.
                if !self.listen(Duration::ZERO)? {
                    return Ok(Some(hang));
                }
            }
            self.show_waiting();
        }
    }

    /// Reads the last messages of a worker that has ended. It may turn out to have been done.
    fn after_death(&mut self, mut fault: Fault) -> Option<(Fault, Vec<Suspect>)> {
        // The reads are counted, since a driver's own child may go on printing for ever.
        for _ in 0..MAX_LAST_READS {
            let _ = self.listen(Duration::ZERO);
        }
        if self.stage == Stage::Done {
            return None;
        }
        if fault == Fault::Exit(protocol::CUT_OFF) {
            fault = Fault::ClosedChannel;
        }
        Some((fault, self.suspects(|_, _| true)))
    }

    /// The hang, if a call is overdue or the worker has been silent for too long between calls.
    fn hang(&self, limit: impl Fn(&Task) -> Duration) -> Option<(Fault, Vec<Suspect>)> {
        for (task, call) in &self.in_flight {
            if self.last_check - call.since >= limit(task) {
                // Calls that began at nearly the same time count as overdue too.
                let suspects = self.suspects(|task, waited| waited >= limit(task).mul_f64(0.9));
                return Some((Fault::Hang(limit(task)), suspects));
            }
        }
        let timeout = match self.stage {
            Stage::Starting => self.probe.timeout.max(START_LIMIT),
            _ => self.probe.timeout,
        };
        let silence = self.last_check - self.last_heard;
        if self.in_flight.is_empty() && silence >= timeout + self.job.idle {
            return Some((Fault::Hang(timeout), Vec::new()));
        }
        None
    }

    /// Takes the time that calls are judged by. A check that comes much later than a tick after the
    /// last one means that we were stopped, or blocked on a pager, and that time is not the driver's.
    fn update_clock(&mut self) {
        let now = Instant::now();
        let stall = (now - self.last_check).saturating_sub(2 * TICK);
        self.last_check = now;
        self.last_heard = now.min(self.last_heard + stall);
        for call in self.in_flight.values_mut() {
            call.since = now.min(call.since + stall);
        }
    }

    /// Takes in what the worker has sent or printed, and says whether it had sent anything.
    fn listen(&mut self, limit: Duration) -> io::Result<bool> {
        let received = self.worker.listen(limit)?;
        self.output.push(received.printed);
        let packets = self.packets.push(received.sent);
        for (kind, payload) in &packets {
            match kind {
                PacketKind::Messages => self.take_frames(payload),
                PacketKind::EndsOnOurThread => self.thread = Thread::Ours,
                PacketKind::EndsOnOtherThread => self.thread = Thread::Other,
                PacketKind::Library => self.stack.push(String::from_utf8_lossy(payload).into()),
            }
        }
        Ok(!packets.is_empty())
    }

    /// Joins pieces of the stream into messages, each of which ends with a zero byte.
    fn take_frames(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == 0) {
            self.frame.extend(piece);
            if piece.ends_with(&[0]) {
                match protocol::parse(&mut std::mem::take(&mut self.frame)) {
                    Ok(message) => self.take_message(message),
                    // A driver has written over the worker's memory.
                    Err(_) => self.worker.kill(),
                }
            }
        }
    }

    fn take_message(&mut self, message: Message) {
        self.last_heard = Instant::now();
        match message {
            Message::Started => self.stage = Stage::Working,
            Message::Calling(task, function) => {
                self.in_flight.insert(task, Pending { function, since: self.last_heard });
            }
            Message::Finished(task, outcome) => {
                self.in_flight.remove(&task);
                self.seen.0.insert(task, outcome);
            }
            Message::Postponed(task) => {
                self.in_flight.remove(&task);
            }
            Message::WhichKernels(device) => {
                let mut history = self.job.history.clone();
                history.follow(self.seen.clone());
                let properties = super::assemble::properties(&history.known, device);
                let launches = self.probe.kernels.as_ref().map(|choose| choose(&properties));
                let _ = self.worker.send(&protocol::frame(&launches.unwrap_or_default()));
            }
            Message::Done => self.stage = Stage::Done,
        }
    }

    /// The calls in flight that `keep` accepts, given each task and how long its call has taken.
    fn suspects(&self, keep: impl Fn(&Task, Duration) -> bool) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        for (task, call) in &self.in_flight {
            if keep(task, self.last_check - call.since) {
                suspects.push(Suspect { task: task.clone(), function: call.function.clone() });
            }
        }
        suspects
    }

    /// Tells the observer of the oldest call in flight.
    fn show_waiting(&self) {
        let Some(observer) = &self.probe.observer else { return };
        let oldest = self.in_flight.iter().min_by_key(|(_, call)| call.since);
        let Some((task, Pending { function, since })) = oldest else { return };
        observer.waiting(&Wait {
            call: Suspect { task: task.clone(), function: function.clone() }.call(),
            driver: culprit(task.subject, &self.seen),
            elapsed: since.elapsed(),
            kernel: match &task.step {
                Step::Trial(name) | Step::Timing(name) => Some(name.clone()),
                _ => None,
            },
        });
    }

    /// Kills a worker that has failed. One that is done gets the time for its teardown.
    fn dismiss(&mut self, may_leave: bool) {
        // A tracer may write its log at exit.
        let is_traced = ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "OPENCL_LAYERS"]
            .iter()
            .any(|name| self.probe.worker_variable(name).is_some());
        if self.stage != Stage::Done {
            self.worker.kill();
        } else if is_traced || !may_leave {
            self.await_teardown();
        }
        if let Some(observer) = &self.probe.observer {
            observer.done_waiting();
        }
        // Only its output is still read. Late messages are dropped, as the suspects are settled.
        for _ in 0..MAX_LAST_READS {
            if let Ok(received) = self.worker.listen(Duration::ZERO) {
                self.output.push(received.printed);
            }
        }
    }

    fn await_teardown(&mut self) {
        let start = Instant::now();
        let limit = self.probe.within_deadline(protocol::TEARDOWN);
        while self.worker.ending().is_none() {
            if start.elapsed() >= limit || self.listen(TICK).is_err() {
                return self.worker.kill();
            }
        }
    }
}
