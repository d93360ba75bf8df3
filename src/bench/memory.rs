//! The bandwidth at which kernels read global memory.

use super::figure::{Shortfall, Workload, checked_buffer_size};
use super::kernel::{self, Word};
use super::profile::{DeviceProfile, fourfold_sizes};
use crate::probe::timing::{KernelWork, Size, Timed, Work};
use std::num::Wrapping;

/// At several TB/s, a launch over less than this is largely its start and its end.
const LARGEST: u64 = 2 << 30;
/// The buffer's words are multiplied by this, so that a GPU cannot compress them.
const SCRAMBLE: u32 = 0x9E37_79B1;

/// The kernel in `memory.cl`, in which each work-item adds up its share of a large buffer.
pub struct MemoryWorkload {
    profile: DeviceProfile,
    /// The words in each vector.
    width: u32,
    /// The vectors that each item reads. Its one write costs far more than a read, so they are many.
    loads: u32,
    /// The number of places at which an item reads by turns.
    streams: u32,
}

impl MemoryWorkload {
    pub fn new(profile: DeviceProfile) -> MemoryWorkload {
        // A core's prefetcher keeps more lines in flight for several streams than for one.
        let (width, loads, streams) =
            if profile.is_vector_cpu { (16, 4096, 8) } else { (4, 256, 1) };
        MemoryWorkload { profile, width, loads, streams }
    }

    fn bytes_per_item(&self) -> usize {
        (self.loads * self.width) as usize * size_of::<u32>()
    }

    /// A function that gives the sum of the words that an item reads.
    ///
    /// A word is the square of its position, times `SCRAMBLE`. All items read at the same offsets
    /// from their first word, so the sum of `(first + offset)²` is a quadratic in `first`. Its
    /// coefficients are computed once, and no buffer has to be walked.
    fn expected_sums(&self, group: u32) -> impl Fn(u32) -> Word {
        let MemoryWorkload { loads, width, .. } = *self;
        let quadratic = Wrapping(loads * width);
        let mut linear = Wrapping(0);
        let mut constant = Wrapping(0);
        for load in 0..loads {
            for lane in 0..width {
                let offset = Wrapping(load * group * width + lane);
                linear += offset + offset;
                constant += offset * offset;
            }
        }
        move |item| {
            let first_vector = item / group * group * loads + item % group;
            let first = Wrapping(first_vector) * Wrapping(width);
            ((quadratic * first + linear) * first + constant) * Wrapping(SCRAMBLE)
        }
    }
}

impl Workload for MemoryWorkload {
    fn work(&self) -> Work {
        let macros = [("LOADS", self.loads), ("STREAMS", self.streams), ("SCRAMBLE", SCRAMBLE)];
        let macros = macros.map(|(name, number)| (name, format!("{number}u")));
        let source = kernel::source(self.width, &macros, include_str!("memory.cl"));
        Work::Kernel(KernelWork { source, group: self.profile.group, waits_for_each: false })
    }

    fn sizes(&self) -> Vec<Size> {
        let profile = self.profile;
        let beyond_caches = profile.likely_cache.saturating_mul(4);
        let block = profile.group * self.bytes_per_item();
        let size = |bytes| Size {
            bytes,
            items: bytes / self.bytes_per_item(),
            argument: 0,
            enough: profile.enough(bytes, beyond_caches),
        };
        let largest = profile.buffer(LARGEST.max(beyond_caches));
        fourfold_sizes(largest, block).map(size).collect()
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        let (_, group) = kernel::output_and_group(timed);
        kernel::verify(timed, &self.expected_sums(group))?;
        let DeviceProfile { stated_cache, likely_cache, .. } = self.profile;
        let least_if_slow = stated_cache.saturating_mul(2);
        checked_buffer_size(&timed.samples, least_if_slow, likely_cache.saturating_mul(2))
    }
}
