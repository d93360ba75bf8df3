//! The figures, and how timed work becomes one.

use crate::format::human;
use crate::model::catalog::{Property, Unit, key};
use crate::model::launch::TrialFailure;
use crate::model::sorting::StableSort;
use crate::model::value::{Answer, Failure, Value};
use crate::probe::timing::{Bound, Samples, Size, Timed, Work};

/// One thing that is measured. The variants are in the order of the table's columns.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum FigureKind {
    Memory,
    Fp32,
    Fp64,
    Fp16,
    Int32,
    ToDevice,
    FromDevice,
    Latency,
}

impl FigureKind {
    /// The property under which a report saves it.
    pub fn property(self) -> &'static Property {
        match self {
            FigureKind::Memory => &key::MEASURED_MEMORY_BANDWIDTH,
            FigureKind::Fp32 => &key::MEASURED_FP32_FLOPS,
            FigureKind::Fp64 => &key::MEASURED_FP64_FLOPS,
            FigureKind::Fp16 => &key::MEASURED_FP16_FLOPS,
            FigureKind::Int32 => &key::MEASURED_INT32_OPS,
            FigureKind::ToDevice => &key::MEASURED_HOST_TO_DEVICE_BANDWIDTH,
            FigureKind::FromDevice => &key::MEASURED_DEVICE_TO_HOST_BANDWIDTH,
            FigureKind::Latency => &key::MEASURED_LAUNCH_LATENCY,
        }
    }

    /// Its name, as `--only` takes it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The work behind one figure on one device.
pub trait Workload {
    /// The kernel or the copy that the worker is to time.
    fn work(&self) -> Work;
    /// The sizes at which to try it, from the smallest up.
    fn sizes(&self) -> Vec<Size>;
    /// The bytes or operations of one run, if the evidence shows that every run did them.
    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall>;
}

/// Why a device has no figure for something that it claims.
pub enum Shortfall {
    /// The work could not be done as it must be.
    Failed(TrialFailure),
    /// The driver said that it did the work, and the results say otherwise.
    Wrong(String),
}

impl Shortfall {
    /// A failure that has no build log.
    pub fn because(cause: String) -> Shortfall {
        Shortfall::Failed(TrialFailure::new(cause))
    }

    pub fn cause(&self) -> &str {
        match self {
            Shortfall::Failed(failure) => &failure.cause,
            Shortfall::Wrong(cause) => cause,
        }
    }

    /// The compiler's messages, if a kernel did not build.
    pub fn log(&self) -> &[String] {
        match self {
            Shortfall::Failed(failure) => &failure.log,
            Shortfall::Wrong(_) => &[],
        }
    }
}

/// The size of the buffer that was timed, if it has at least `least` bytes. A smaller one would
/// measure a cache.
///
/// `least_if_slow` is enough where the buffer stopped growing because a run took so long. A device
/// that slow is not being helped by a cache that it does not state.
pub fn checked_buffer_size(
    samples: &Samples,
    least_if_slow: u64,
    least: u64,
) -> Result<f64, Shortfall> {
    let (least, obstacle) = match &samples.bound {
        Bound::LongEnough => (least_if_slow, "the device is too slow for more in one run".into()),
        Bound::Largest => (least, "there is too little memory for more".into()),
        Bound::Failure(cause) => (least, format!("more failed in {cause}")),
    };
    let bytes = samples.size.bytes as f64;
    if bytes >= least as f64 {
        return Ok(bytes);
    }
    let needed = human::size(least as f64);
    let used = human::size(bytes);
    let cause = format!("a true figure needs a buffer of {needed}; {used} worked, and {obstacle}");
    Err(Shortfall::because(cause))
}

/// The value of one figure, and how much its samples varied.
pub struct Measurement {
    /// The median of the samples, in the property's unit.
    pub value: f64,
    /// Half the range of the middle 80% of the samples, as a fraction of the median.
    pub spread: f64,
}

impl Measurement {
    /// `amount` is the bytes or operations of one run. A figure in nanoseconds ignores it.
    pub fn of(samples: &Samples, amount: f64, unit: Unit) -> Measurement {
        let mut values = Vec::new();
        for time in &samples.times {
            let seconds_per_run = time.as_secs_f64().max(1e-9) / f64::from(samples.runs);
            if unit == Unit::Nanoseconds {
                values.push(seconds_per_run * 1e9);
            } else {
                values.push(amount / seconds_per_run);
            }
        }
        values.stable_sort_by(f64::total_cmp);

        let last = values.len() - 1;
        let median = (values[last / 2] + values[last.div_ceil(2)]) / 2.0;
        let tenth = values.len() / 10;
        let middle_range = values[last - tenth] - values[tenth];
        Measurement { value: median, spread: middle_range / 2.0 / median }
    }

    /// Whether the samples vary enough for the figure to be marked with `~`.
    pub fn is_unsteady(&self) -> bool {
        self.spread >= 0.05
    }
}

/// What came of measuring one figure on one device.
pub type FigureResult = Result<Measurement, Shortfall>;

/// The result in the form in which a report holds it.
pub fn answer(result: &FigureResult) -> Answer {
    match result {
        Ok(measurement) => Ok(Value::Number(measurement.value.round() as u64)),
        Err(Shortfall::Failed(failure)) => Err(Failure::Lost(failure.cause.clone())),
        Err(Shortfall::Wrong(cause)) => Err(Failure::Malformed(cause.clone())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn samples(bound: Bound, milliseconds: &[u64]) -> Samples {
        let times = milliseconds.iter().copied().map(Duration::from_millis).collect();
        Samples { size: Size { bytes: 1 << 20, ..Size::default() }, bound, runs: 4, times }
    }

    #[test]
    fn one_stall_moves_neither_the_figure_nor_the_spread() {
        let stalled = samples(Bound::Largest, &[8, 8, 8, 8, 500, 8, 8, 8, 8, 8]);
        let rate = Measurement::of(&stalled, 1000.0, Unit::BytesPerSecond);
        assert_eq!((rate.value.round(), rate.is_unsteady()), (500_000.0, false));
        assert_eq!(Measurement::of(&stalled, 1.0, Unit::Nanoseconds).value.round(), 2e6);
    }

    #[test]
    fn samples_that_differ_are_unsteady() {
        let time = Measurement::of(&samples(Bound::Largest, &[12, 8, 10]), 1.0, Unit::Nanoseconds);
        assert!(time.is_unsteady() && (time.spread - 0.2).abs() < 1e-9);
    }

    #[test]
    fn a_buffer_that_a_cache_could_hold_gives_no_figure() {
        let verdict =
            |bound, if_slow| checked_buffer_size(&samples(bound, &[1]), if_slow, 4 << 20).is_ok();
        assert!(!verdict(Bound::Largest, 0) && !verdict(Bound::Failure(String::new()), 0));
        assert!(verdict(Bound::LongEnough, 1 << 20) && !verdict(Bound::LongEnough, 2 << 20));
    }
}
