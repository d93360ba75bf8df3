//! Chooses a size of work, warms the device up, and takes samples.

use super::{Bound, Samples, Size, Timing};
use crate::model::launch::TrialFailure;
use std::time::{Duration, Instant};

/// Short runs are timed in batches of this length, in which the wait at the end hardly counts.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(8);
/// This bounds a batch on a driver that returns at once.
const MOST_RUNS: u32 = 4096;
const FEWEST_SAMPLES: usize = 3;
/// A run that seems long enough is made this often. The first may include compiling or paging,
/// and another process may hold up any.
const TRIES: usize = 3;

/// Work of one size, with its buffers.
pub trait Prepared {
    /// The time from the start of the first run to the end of the last.
    fn time(&mut self, runs: u32) -> Result<Duration, TrialFailure>;
}

/// Work whose size is chosen, on a device that is warmed up.
pub struct Sampler<W> {
    pub work: W,
    duration: Duration,
    samples: Samples,
}

impl<W: Prepared> Sampler<W> {
    /// Chooses a size, and then the number of runs in a sample, while the device warms up.
    pub fn warm_up(
        timing: &Timing,
        prepare: impl Fn(Size) -> Result<W, TrialFailure>,
    ) -> Result<Sampler<W>, TrialFailure> {
        let (mut work, size, bound) = choose_size(&timing.sizes, prepare)?;
        let mut runs = 1;
        let mut spent = Duration::ZERO;
        loop {
            let time = work.time(runs)?;
            // The warm-up must end even if the clock shows no time.
            spent += time.max(Duration::from_micros(1));
            if time < SHORTEST_SAMPLE && runs < MOST_RUNS {
                runs *= 2;
            } else if spent >= timing.warm_up {
                let samples = Samples { size, bound, runs, times: Vec::new() };
                return Ok(Sampler { work, duration: timing.duration, samples });
            }
        }
    }

    /// Takes samples for the timing's duration.
    pub fn sample(&mut self) -> Result<Samples, TrialFailure> {
        let mut samples = self.samples.clone();
        let start = Instant::now();
        while samples.times.len() < FEWEST_SAMPLES || start.elapsed() < self.duration {
            samples.times.push(self.work.time(samples.runs)?);
        }
        Ok(samples)
    }
}

/// The first size that takes long enough, or else the largest that works. Only one size has its
/// buffers at any time.
fn choose_size<W: Prepared>(
    sizes: &[Size],
    prepare: impl Fn(Size) -> Result<W, TrialFailure>,
) -> Result<(W, Size, Bound), TrialFailure> {
    let mut smaller = None;
    for (index, &size) in sizes.iter().enumerate() {
        match try_size(size, &prepare) {
            Ok((work, is_long_enough)) => {
                if is_long_enough {
                    return Ok((work, size, Bound::LongEnough));
                }
                if index + 1 == sizes.len() {
                    return Ok((work, size, Bound::Largest));
                }
                smaller = Some(size);
            }
            Err(failure) => {
                let Some(smaller) = smaller else { return Err(failure) };
                return Ok((prepare(smaller)?, smaller, Bound::Failure(failure.cause)));
            }
        }
    }
    unreachable!("a timing has at least one size")
}

/// Prepares a size, and says whether its runs take long enough. Many drivers allocate a buffer at
/// its first use, so a run too can fail for want of memory.
fn try_size<W: Prepared>(
    size: Size,
    prepare: impl Fn(Size) -> Result<W, TrialFailure>,
) -> Result<(W, bool), TrialFailure> {
    let mut work = prepare(size)?;
    for _ in 0..TRIES {
        if work.time(1)? < size.enough {
            return Ok((work, false));
        }
    }
    Ok((work, true))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes a millisecond for each byte, and a second more on its first run.
    struct Simulated {
        bytes: usize,
        is_cold: bool,
    }

    impl Prepared for Simulated {
        fn time(&mut self, runs: u32) -> Result<Duration, TrialFailure> {
            let start = Duration::from_secs(std::mem::take(&mut self.is_cold).into());
            Ok(start + Duration::from_millis(self.bytes as u64) * runs)
        }
    }

    fn chosen(enough_ms: u64, free: usize) -> Result<(usize, Bound), String> {
        let enough = Duration::from_millis(enough_ms);
        let sizes = [1, 4, 16, 64].map(|bytes| Size { bytes, enough, ..Size::default() });
        let prepare = |Size { bytes, .. }| {
            if bytes > free {
                return Err(TrialFailure::new("full"));
            }
            Ok(Simulated { bytes, is_cold: true })
        };
        let (work, size, bound) = choose_size(&sizes, prepare).map_err(|failure| failure.cause)?;
        assert_eq!(work.bytes, size.bytes);
        Ok((size.bytes, bound))
    }

    #[test]
    fn the_first_size_that_takes_long_enough_when_warm_is_chosen() {
        assert_eq!(chosen(10, 100), Ok((16, Bound::LongEnough)));
        assert_eq!(chosen(100, 100), Ok((64, Bound::Largest)));
    }

    #[test]
    fn a_size_that_fails_gives_way_to_the_one_before() {
        assert_eq!(chosen(100, 20), Ok((16, Bound::Failure("full".into()))));
        assert_eq!(chosen(100, 0), Err("full".into()));
    }
}
