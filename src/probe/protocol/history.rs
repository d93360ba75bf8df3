//! What earlier workers found, and what is no longer asked.

use super::{Renumbering, Reply, Step, Task, TaskOutcome, TaskSubject};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The outcomes of tasks, with platforms and devices numbered as in the lists among them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Transcript(pub BTreeMap<Task, TaskOutcome>);

/// A driver, which may have several platforms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DriverId {
    Library(String),
    /// Its file is unknown.
    OfPlatform(usize),
}

/// Tasks that are no longer tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ban {
    Subject(TaskSubject),
    /// One step, on all devices of this platform.
    Step(usize, Step),
    Driver(DriverId),
    AllDrivers,
}

/// Lets a worker take over from one that died.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub known: Transcript,
    pub bans: Vec<Ban>,
}

impl Transcript {
    pub fn get(&self, subject: TaskSubject, step: Step) -> Option<&TaskOutcome> {
        self.0.get(&subject.task(step))
    }

    /// For each platform, its driver's file. `None` until the platforms are listed.
    pub fn platforms(&self) -> Option<&[Option<String>]> {
        match self.get(TaskSubject::Loader, Step::ListPlatforms)? {
            Ok(Reply::Platforms(libraries)) => Some(libraries),
            _ => Some(&[]),
        }
    }

    /// The same as `platforms`, but empty until they are listed.
    pub fn libraries(&self) -> &[Option<String>] {
        self.platforms().unwrap_or_default()
    }

    /// The file of the driver that serves a platform or device, if it is known.
    pub fn library(&self, subject: TaskSubject) -> Option<&String> {
        self.libraries().get(subject.platform()?)?.as_ref()
    }

    /// `None` for the loader.
    pub fn driver(&self, subject: TaskSubject) -> Option<DriverId> {
        let by_file = self.library(subject).cloned().map(DriverId::Library);
        by_file.or(subject.platform().map(DriverId::OfPlatform))
    }

    /// `None` unless the platform's devices have been listed.
    pub fn device_count(&self, platform: usize) -> Option<usize> {
        match self.get(TaskSubject::Platform(platform), Step::ListDevices)? {
            Ok(Reply::Count(count)) => Some(*count),
            _ => None,
        }
    }
}

impl Ban {
    /// Whether this ban forbids the task.
    pub fn covers(&self, task: &Task, known: &Transcript) -> bool {
        match self {
            Ban::Subject(subject) => *subject == task.subject,
            Ban::Step(platform, step) => {
                task.subject.platform() == Some(*platform) && *step == task.step
            }
            Ban::Driver(driver) => known.driver(task.subject).as_ref() == Some(driver),
            Ban::AllDrivers => task.subject != TaskSubject::Loader,
        }
    }

    /// The ban in a later worker's numbering. `None` if what it banned is no longer listed.
    fn renumbered(self, renumbering: &Renumbering) -> Option<Ban> {
        Some(match self {
            Ban::Subject(subject) => Ban::Subject(renumbering.subject(subject)?),
            Ban::Step(platform, step) => Ban::Step(renumbering.platform(platform)?, step),
            Ban::Driver(driver) => Ban::Driver(renumbering.driver(driver)?),
            Ban::AllDrivers => self,
        })
    }
}

impl History {
    pub fn is_banned(&self, task: &Task) -> bool {
        self.bans.iter().any(|ban| ban.covers(task, &self.known))
    }

    /// Takes in what a later worker has seen. Each answer and ban moves to where that worker lists
    /// its platform or device, and is forgotten if it cannot be found there.
    pub fn follow(&mut self, seen: Transcript) -> Renumbering {
        let renumbering = Renumbering::between(&self.known, &seen);
        let History { known, bans } = std::mem::take(self);
        self.bans = bans.into_iter().filter_map(|ban| ban.renumbered(&renumbering)).collect();
        self.known = seen;
        for (task, outcome) in known.0 {
            // The platform that the loader picks for NULL depends on the order of the lists.
            if task.step.is_null_behavior() && !renumbering.is_identity() {
                continue;
            }
            if let Some(subject) = renumbering.subject(task.subject) {
                self.known.0.entry(subject.task(task.step)).or_insert(outcome);
            }
        }
        renumbering
    }
}
