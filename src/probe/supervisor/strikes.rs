//! Decides when to stop asking a driver that keeps failing.

use crate::probe::protocol::{Ban, DriverId, Renumbering, Task, Transcript};
use std::time::Duration;

/// A hang costs the user far more than a crash does.
const HANG: usize = 4;
const CRASH: usize = 1;
/// On one device, or in one query across a platform's devices.
const NARROW_LIMIT: usize = 2 * HANG;
/// On all platforms of one driver.
const DRIVER_LIMIT: usize = 3 * HANG;

struct Strike {
    driver: Option<DriverId>,
    /// `None` once its platform or device is no longer listed.
    task: Option<Task>,
    weight: usize,
}

#[derive(Default)]
pub struct Strikes(Vec<Strike>);

impl Strikes {
    fn against(&self, ban: &Ban, known: &Transcript) -> usize {
        let counts = |strike: &&Strike| match ban {
            Ban::Driver(driver) => strike.driver.as_ref() == Some(driver),
            _ => strike.task.as_ref().is_some_and(|task| ban.covers(task, known)),
        };
        self.0.iter().filter(counts).map(|strike| strike.weight).sum()
    }

    /// Counts a fault, and returns the ban that it calls for.
    pub fn add(&mut self, task: &Task, is_hang: bool, known: &Transcript) -> Option<Ban> {
        let (platform, driver) = (task.subject.platform()?, known.driver(task.subject)?);
        let weight = if is_hang { HANG } else { CRASH };
        self.0.push(Strike { driver: Some(driver.clone()), task: Some(task.clone()), weight });
        let bans = [
            (Ban::Driver(driver), DRIVER_LIMIT),
            (Ban::Subject(task.subject), NARROW_LIMIT),
            (Ban::Step(platform, task.step.clone()), NARROW_LIMIT),
        ];
        bans.into_iter().find(|(ban, limit)| self.against(ban, known) >= *limit).map(|(ban, _)| ban)
    }

    /// After two hangs a driver gets a tenth of the time, which keeps its delay near twice the
    /// timeout and still lets its healthy devices answer.
    pub fn time_limit(&self, task: &Task, known: &Transcript, timeout: Duration) -> Duration {
        let hangs = self.0.iter().filter(|strike| strike.weight == HANG);
        let own = hangs.filter(|it| it.driver.is_some() && it.driver == known.driver(task.subject));
        if own.count() >= 2 { timeout / 10 } else { timeout }
    }

    pub fn renumber(&mut self, renumbering: &Renumbering) {
        for Strike { driver, task, .. } in &mut self.0 {
            *driver = driver.take().and_then(|driver| renumbering.driver(driver));
            *task = task
                .take()
                .and_then(|task| Some(renumbering.subject(task.subject)?.task(task.step)));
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
