//! Decides when to stop asking a driver that keeps failing.

use crate::probe::protocol::{Ban, DriverId, Renumbering, Task, Transcript};
use std::time::Duration;

/// The weights of faults. A hang costs the user far more time than a crash does.
const HANG: usize = 4;
const CRASH: usize = 1;
/// The total weight that bans one device, or one query across a platform's devices.
const NARROW_LIMIT: usize = 2 * HANG;
/// The total weight that bans all platforms of one driver.
const DRIVER_LIMIT: usize = 3 * HANG;

/// One fault.
struct Strike {
    /// `None` once a driver whose file is unknown no longer lists its platform.
    driver: Option<DriverId>,
    /// `None` once its platform or device is no longer listed.
    task: Option<Task>,
    weight: usize,
}

/// The faults of one survey.
#[derive(Default)]
pub struct Strikes(Vec<Strike>);

impl Strikes {
    /// The total weight of the faults that this ban would have prevented.
    fn against(&self, ban: &Ban, known: &Transcript) -> usize {
        let counts = |strike: &&Strike| match ban {
            Ban::Driver(driver) => strike.driver.as_ref() == Some(driver),
            _ => strike.task.as_ref().is_some_and(|task| ban.covers(task, known)),
        };
        self.0.iter().filter(counts).map(|strike| strike.weight).sum()
    }

    /// Counts a fault, and returns the ban that it calls for.
    pub fn add(&mut self, task: &Task, is_hang: bool, known: &Transcript) -> Option<Ban> {
        let platform = task.subject.platform()?;
        let driver = known.driver(task.subject)?;
        let weight = if is_hang { HANG } else { CRASH };
        self.0.push(Strike { driver: Some(driver.clone()), task: Some(task.clone()), weight });
        let bans = [
            (Ban::Driver(driver), DRIVER_LIMIT),
            (Ban::Subject(task.subject), NARROW_LIMIT),
            (Ban::Step(platform, task.step.clone()), NARROW_LIMIT),
        ];
        for (ban, limit) in bans {
            if self.against(&ban, known) >= limit {
                return Some(ban);
            }
        }
        None
    }

    /// After two hangs a driver gets a tenth of the time, which keeps its delay near twice the
    /// timeout and still lets its healthy devices answer.
    pub fn time_limit(&self, task: &Task, known: &Transcript, timeout: Duration) -> Duration {
        let hangs = self.0.iter().filter(|strike| strike.weight == HANG);
        let own =
            hangs.filter(|hang| hang.driver.is_some() && hang.driver == known.driver(task.subject));
        if own.count() >= 2 { timeout / 10 } else { timeout }
    }

    /// Moves each strike to where a later worker lists its platform or device.
    pub fn renumber(&mut self, renumbering: &Renumbering) {
        for strike in &mut self.0 {
            if let Some(driver) = strike.driver.take() {
                strike.driver = renumbering.driver(driver);
            }
            if let Some(Task { subject, step }) = strike.task.take() {
                strike.task = renumbering.subject(subject).map(|subject| subject.task(step));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::DeviceId;
    use crate::probe::protocol::{Reply, Step, TaskSubject};

    /// Driver `a` has platforms 0 to 2, and `b` has platform 3.
    fn known() -> Transcript {
        let libraries = ["a", "a", "a", "b"].map(|name| Some(name.into())).into();
        Transcript(
            [(TaskSubject::Loader.task(Step::ListPlatforms), Ok(Reply::Platforms(libraries)))]
                .into(),
        )
    }

    fn query(platform: usize, device: usize, name: usize) -> Task {
        TaskSubject::Device(DeviceId { platform, device }).task(Step::Query(name.to_string()))
    }

    fn bans(tasks: impl Iterator<Item = Task>, is_hang: bool) -> Vec<Option<Ban>> {
        let mut strikes = Strikes::default();
        tasks.map(|task| strikes.add(&task, is_hang, &known())).collect()
    }

    #[test]
    fn eight_crashes_ban_a_device_or_a_query() {
        let on_device = bans((0..8).map(|name| query(0, 1, name)), false);
        assert_eq!(on_device[6..], [None, Some(Ban::Subject(query(0, 1, 0).subject))]);
        let in_query = bans((0..8).map(|device| query(0, device, 5)), false);
        assert_eq!(in_query[6..], [None, Some(Ban::Step(0, Step::Query("5".into())))]);
    }

    #[test]
    fn hangs_count_across_the_platforms_of_a_driver() {
        let whole = Some(Ban::Driver(DriverId::Library("a".into())));
        assert_eq!(
            bans([0, 3, 1, 2].map(|it| query(it, 0, 0)).into_iter(), true),
            [None, None, None, whole]
        );
    }

    #[test]
    fn two_hangs_shorten_the_wait_for_that_driver_alone() {
        let mut strikes = Strikes::default();
        for platform in [0, 1] {
            strikes.add(&query(platform, 0, 0), true, &known());
        }
        let limit = |it| strikes.time_limit(&query(it, 0, 0), &known(), Duration::from_secs(20));
        assert_eq!([limit(2).as_secs(), limit(3).as_secs()], [2, 20]);
    }
}
