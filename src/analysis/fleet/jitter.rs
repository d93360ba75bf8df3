//! The numbers that differ a little between hosts that are alike.

use super::model;
use crate::model::catalog::{Property, key};
use crate::model::report::DeviceRef;

/// The kernel and the firmware keep some memory, and drivers derive limits from the rest. Without
/// cpufreq, PoCL gives the clock of the moment.
pub static PROPERTIES: [&Property; COUNT] = [
    &key::CL_DEVICE_MAX_CLOCK_FREQUENCY.property,
    &key::CL_DEVICE_GLOBAL_MEM_SIZE.property,
    &key::CL_DEVICE_MAX_MEM_ALLOC_SIZE.property,
    &key::CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE.property,
    &key::CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE.property,
    &key::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE.property,
    &key::CL_DEVICE_IMAGE_MAX_BUFFER_SIZE.property,
    &key::CL_DEVICE_IMAGE2D_MAX_HEIGHT.property,
    &key::CL_DEVICE_IMAGE2D_MAX_WIDTH.property,
    &key::CL_DEVICE_PIPE_MAX_PACKET_SIZE.property,
];
pub const COUNT: usize = 10;

/// A device's values of `PROPERTIES`.
pub type Numbers = [Option<u64>; COUNT];

/// Less than one memory module of 32, and less than ECC takes.
const HOST_MEMORY: f64 = 1.025;
const OWN_MEMORY: f64 = 1.01;
/// A new driver may keep more of a card's memory for itself.
const ACROSS_DRIVERS: f64 = 1.05;
/// PoCL rounds its limits to powers of two, so one page of memory can double them.
const ROUNDED: f64 = 2.0;

/// Its place in `PROPERTIES`, if it is one of them.
pub fn position(property: &Property) -> Option<usize> {
    PROPERTIES.iter().position(|one| *one == property)
}

/// Whether it is a limit that drivers derive from the size of the memory.
pub fn follows_memory(property: &Property) -> bool {
    let is_clock_or_memory = *property == *key::CL_DEVICE_MAX_CLOCK_FREQUENCY
        || *property == *key::CL_DEVICE_GLOBAL_MEM_SIZE;
    position(property).is_some() && !is_clock_or_memory
}

/// The greatest ratio of two values that count as the same.
pub fn tolerance(property: &Property, at: DeviceRef) -> f64 {
    let may_be_cpu = model::is_cpu(at) != Some(false);
    let shares_memory = at.device.properties.host_unified_memory.value() == Some(&true);
    let is_gpu_clock = !may_be_cpu && *property == *key::CL_DEVICE_MAX_CLOCK_FREQUENCY;
    if position(property).is_none() || is_gpu_clock {
        1.0
    } else if may_be_cpu && follows_memory(property) {
        ROUNDED
    } else if may_be_cpu || shares_memory {
        HOST_MEMORY
    } else {
        OWN_MEMORY
    }
}

pub fn is_within(tolerance: f64, a: u64, b: u64) -> bool {
    a.max(b) as f64 <= a.min(b) as f64 * tolerance
}

/// Whether two cards have the same memory, if they may differ in their drivers or models.
pub fn is_same_size(a: u64, b: u64) -> bool {
    is_within(ACROSS_DRIVERS, a, b)
}

/// The values fall into runs that are each within the tolerance of their median.
pub struct Medians {
    /// The greatest value of each run, and its median, in order.
    runs: Vec<(u64, u64)>,
}

impl Medians {
    pub fn of(mut values: Vec<u64>, tolerance: f64) -> Medians {
        values.sort_unstable();
        let (mut runs, mut rest) = (Vec::new(), vec![&values[..]]);
        while let Some(values) = rest.pop() {
            // With two equal runs the middle is the edge of one, so the centre is found from there.
            let Some(&middle) = values.get(values.len() / 2) else { continue };
            let around = |centre: u64| {
                let start =
                    values.partition_point(|&v| v < centre && !is_within(tolerance, v, centre));
                start..values.partition_point(|&v| v < centre || is_within(tolerance, v, centre))
            };
            let near = around(middle);
            let median = values[near.start + near.len() / 2];
            let run = around(median);
            runs.push((values[run.end - 1], median));
            rest.extend([&values[..run.start], &values[run.end..]]);
        }
        runs.sort_unstable();
        Medians { runs }
    }

    /// `value` must be one of those that it was made of.
    pub fn nearest(&self, value: u64) -> u64 {
        self.runs[self.runs.partition_point(|&(greatest, _)| greatest < value)].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_is_smoothed_and_a_halved_value_is_not() {
        let values = vec![1000, 1004, 996, 500, 502, 498, 0, 1002];
        let medians = Medians::of(values.clone(), 1.01);
        let smooth: Vec<_> = values.iter().map(|&value| medians.nearest(value)).collect();
        assert_eq!(smooth, [1002, 1002, 1002, 500, 500, 500, 0, 1002]);
    }
}
