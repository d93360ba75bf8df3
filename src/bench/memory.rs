//! The bandwidth at which kernels read global memory.

use super::figure::{Shortfall, Workload};
use super::kernel::{self, Word};
use super::profile::{DeviceProfile, quarters};
use crate::probe::timing::{KernelWork, Size, Timed, Work};
use std::num::Wrapping;

/// At several TB/s, a launch over less than this is largely its start and its end.
const LARGEST: u64 = 2 << 30;
const SCRAMBLE: u32 = 0x9E37_79B1;

pub struct MemoryWorkload {
    profile: DeviceProfile,
    width: u32,
    /// The vectors that each item reads. Its one write costs far more than a read, so they are many.
    loads: u32,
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

    /// Gives the sum of the words that an item reads, each the square of its position, scrambled.
    /// All items read at the same offsets from their first word, so the square of `first + offset`
    /// is multiplied out, and no buffer has to be walked.
    fn sums(&self, group: u32) -> impl Fn(u32) -> Word {
        let MemoryWorkload { loads, width, .. } = *self;
        let starts = (0..loads).map(|load| load * group * width);
        let offsets = starts.flat_map(|start| (start..start + width).map(Wrapping));
        let linear: Word = offsets.clone().map(|offset| offset + offset).sum();
        let constant: Word = offsets.map(|offset| offset * offset).sum();
        move |item| {
            let first = Wrapping(item / group * group * loads + item % group) * Wrapping(width);
            ((Wrapping(loads * width) * first + linear) * first + constant) * Wrapping(SCRAMBLE)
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
        quarters(largest, block).map(size).collect()
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        kernel::verify(timed, |group| self.sums(group))?;
        let DeviceProfile { stated_cache, likely_cache, .. } = self.profile;
        let [if_slow, least] = [stated_cache, likely_cache].map(|cache| cache.saturating_mul(2));
        Shortfall::unless_large_enough(&timed.samples, if_slow, least)
    }
}
