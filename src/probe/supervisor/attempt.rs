//! Runs one worker until it is done, dies or stalls.

use super::incident::{Incident, Suspect, Thread, culprit};
use super::output::Output;
use crate::model::Result;
use crate::model::report::Fault;
use crate::probe::confine::Drivers;
use crate::probe::protocol::packet::{self, PacketKind};
use crate::probe::protocol::{self, Job, Message, Step, Task, Transcript};
use crate::probe::role::Role;
use crate::probe::sys::{self, Worker};
use crate::probe::{Probe, Wait, children};
use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
/// The least time that a worker gets to start, which is no call into a driver.
const START_LIMIT: Duration = Duration::from_secs(10);
/// A pipe holds no more than this many reads' worth.
const MAX_LAST_READS: usize = 16;

/// Gives the time limit of a task's calls, with the lists that the worker has sent so far.
pub type TimeLimit<'a> = &'a dyn Fn(&Task, &Transcript) -> Duration;

pub struct Attempt {
    /// What this worker sent, in its own numbering.
    pub seen: Transcript,
    pub incident: Option<Incident>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Working,
    Done,
}

struct Monitor<'a> {
    job: &'a Job,
    probe: &'a Probe,
    worker: Worker,
    stage: Stage,
    packets: packet::PacketReader,
    frame: Vec<u8>,
    output: Output<'a>,
    seen: Transcript,
    in_flight: BTreeMap<Task, (String, Instant)>,
    last_heard: Instant,
    thread: Thread,
    stack: Vec<String>,
}

/// Fails if the worker does not get as far as loading the loader, which is no driver's fault.
pub fn run(job: &mut Job, drivers: &Drivers, probe: &Probe, limit: TimeLimit) -> Result<Attempt> {
    job.has_kernels = probe.kernels.is_some();
    let mut worker = start(job, drivers, probe)?;
    let start = Instant::now();
    // A worker that dies before it has read the job is noticed below, like any other.
    let _ = worker.send(&protocol::frame(job));
    if !job.has_kernels {
        worker.close_input();
    }
    // This is asked now, while there is nothing else to do.
    let leaves_worker = !probe.waits_for_teardown && sys::collects_orphans();
    let mut watch = Monitor {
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
        thread: Thread::Unknown,
        stack: Vec::new(),
    };
    let ending = watch.until_it_ends(limit);
    let age = start.elapsed();
    watch.dismiss(leaves_worker);
    let Monitor { worker, stage, output, seen, thread, stack, .. } = watch;
    match leaves_worker {
        true => children::leave(worker.release()),
        false => children::collect_surely(worker.release()),
    }
    let output = output.finish();
    let incident =
        ending?.map(|(fault, suspects)| Incident { fault, suspects, thread, stack, age, output });
    match incident {
        Some(incident) if stage == Stage::Starting => Err(probe.no_worker(incident.at_start())),
        incident => Ok(Attempt { seen, incident }),
    }
}

/// Our own workers and threads count against a limit on processes until a moment after their end,
/// so a refusal is not taken at once.
fn start(job: &mut Job, drivers: &Drivers, probe: &Probe) -> Result<Worker> {
    let mut pauses = [0, 5, 25, 100].map(Duration::from_millis).into_iter();
    loop {
        let mut command = probe.command(Role::Worker)?;
        for (name, value) in &probe.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        drivers.apply(&mut command, job);
        match (Worker::start(command, probe.timeout.max(START_LIMIT)), pauses.next()) {
            (Err(error), Some(pause)) if error.kind() == io::ErrorKind::WouldBlock => {
                children::collect_those_left();
                std::thread::sleep(pause);
            }
            (started, _) => return started.map_err(|error| probe.no_worker(error)),
        }
    }
}

impl Monitor<'_> {
    fn until_it_ends(&mut self, limit: TimeLimit) -> io::Result<Option<(Fault, Vec<Suspect>)>> {
        loop {
            let start = Instant::now();
            let heard = self.listen(TICK)?;
            self.extend_deadlines(start.elapsed().saturating_sub(2 * TICK));
            if self.stage == Stage::Done {
                return Ok(None);
            }
            // The channel may stay open in a driver's child process, so ask after the worker too.
            if let Some(fault) = if heard { None } else { self.worker.ending() } {
                self.drain();
                let is_cut_off = fault == Fault::Exit(protocol::CUT_OFF);
                let fault = if is_cut_off { Fault::ClosedChannel } else { fault };
                return Ok((self.stage != Stage::Done).then(|| (fault, self.suspects(|_, _| true))));
            }
            if let Some(hang) = self.hang(|task| limit(task, &self.seen)) {
                return Ok(Some(hang));
            }
            self.show_waiting();
        }
    }

    fn hang(&self, limit: impl Fn(&Task) -> Duration) -> Option<(Fault, Vec<Suspect>)> {
        let late = self.in_flight.iter().find(|(task, (_, since))| since.elapsed() >= limit(task));
        if let Some((task, _)) = late {
            // Calls that began side by side with it are as good as overdue.
            let suspects = self.suspects(|task, waited| waited >= limit(task).mul_f64(0.9));
            return Some((Fault::Hang(limit(task)), suspects));
        }
        let timeout = match self.stage {
            Stage::Starting => self.probe.timeout.max(START_LIMIT),
            _ => self.probe.timeout,
        };
        let is_silent = self.last_heard.elapsed() >= timeout + self.job.idle;
        (self.in_flight.is_empty() && is_silent).then_some((Fault::Hang(timeout), Vec::new()))
    }

    /// Time that we spent stopped, or blocked on a pager, is not the driver's.
    fn extend_deadlines(&mut self, stall: Duration) {
        let calls = self.in_flight.values_mut().map(|(_, since)| since);
        for since in calls.chain([&mut self.last_heard]).filter(|_| !stall.is_zero()) {
            *since = Instant::now().min(*since + stall);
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
                self.in_flight.insert(task, (function, self.last_heard));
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

    /// Reads what is waiting, but not for ever: a driver's own child may go on printing.
    fn drain(&mut self) {
        for _ in 0..MAX_LAST_READS {
            let _ = self.listen(Duration::ZERO);
        }
    }

    fn suspects(&self, keep: impl Fn(&Task, Duration) -> bool) -> Vec<Suspect> {
        let kept = self.in_flight.iter().filter(|(task, (_, since))| keep(task, since.elapsed()));
        kept.map(|(task, (function, _))| Suspect { task: task.clone(), function: function.clone() })
            .collect()
    }

    fn show_waiting(&self) {
        let oldest = self.in_flight.iter().min_by_key(|(_, (_, since))| *since);
        let Some((task, (function, since))) = oldest else { return };
        let Some(observer) = &self.probe.observer else { return };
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
            .any(|name| std::env::var_os(name).is_some());
        if self.stage != Stage::Done {
            self.worker.kill();
        } else if is_traced || !may_leave {
            self.await_teardown();
        }
        self.probe.observer.iter().for_each(|observer| observer.done_waiting());
        // What a killed worker had still sent is not taken, since its suspects are settled.
        for _ in 0..MAX_LAST_READS {
            if let Ok(received) = self.worker.listen(Duration::ZERO) {
                self.output.push(received.printed);
            }
        }
    }

    fn await_teardown(&mut self) {
        let start = Instant::now();
        while self.worker.ending().is_none() {
            if start.elapsed() >= protocol::TEARDOWN || self.listen(TICK).is_err() {
                return self.worker.kill();
            }
        }
    }
}
