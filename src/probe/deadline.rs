//! The limit for a whole run.

use crate::model::report::{Problem, ProblemKind};
use std::time::{Duration, Instant};

/// A limit that has started to run. Unlike a call's timeout, it also counts time spent stopped.
#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    limit: Duration,
}

impl Deadline {
    pub fn after(limit: Duration) -> Deadline {
        Deadline { start: Instant::now(), limit }
    }

    pub fn time_left(self) -> Duration {
        self.limit.saturating_sub(self.start.elapsed())
    }

    pub fn has_passed(self) -> bool {
        self.time_left().is_zero()
    }

    /// The problem of a run that this has ended. It names no driver: the call that happened to be
    /// in flight may have been a healthy one.
    pub fn problem(self) -> Problem {
        let seconds = self.limit.as_secs_f64();
        let message =
            format!("the run reached its limit of {seconds} s, so the rest was not asked");
        Problem::new(ProblemKind::OutOfTime, message)
    }
}
