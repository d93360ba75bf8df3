//! The bandwidth of copies between the host and a device.

use super::figure::{Shortfall, Workload, checked_buffer_size};
use super::profile::{DeviceProfile, fourfold_sizes};
use crate::model::value::PciAddress;
use crate::probe::timing::{CopyWork, Direction, Evidence, Size, Timed, Work};

/// The first size that is tried.
const FIRST_SIZE: usize = 1 << 20;
/// Below this, starting a copy takes a noticeable part of its time on a fast link.
const LEAST_FOR_A_FIGURE: u64 = 8 << 20;
const LARGEST: u64 = 128 << 20;
/// A prime, so that a page that lands in the wrong place does not match.
const PATTERN_WORDS: u32 = 16381;

/// Copies of a buffer that is filled with a pattern, in one direction.
pub struct TransferWorkload {
    pub profile: DeviceProfile,
    pub direction: Direction,
    /// Where to read the state of the PCIe link during the copies.
    pub address: Option<PciAddress>,
}

impl TransferWorkload {
    /// The size from which a copy does not fit the cache: its source and destination together are
    /// then twice as large. Any size will do over a bus, since the bus is the limit there.
    fn beyond_caches(&self) -> u64 {
        if self.profile.uses_host_memory { self.profile.stated_cache } else { 0 }
    }
}

impl Workload for TransferWorkload {
    fn work(&self) -> Work {
        // The words are irregular, and no byte is zero, as the destination is before the copy.
        let word = |n: u32| (n * n).wrapping_mul(0x9E37_79B1) | 0x0101_0101;
        Work::Copy(CopyWork {
            direction: self.direction,
            pattern: (0..PATTERN_WORDS).flat_map(|n| word(n).to_le_bytes()).collect(),
            address: self.address.map(|address| address.to_string()),
        })
    }

    fn sizes(&self) -> Vec<Size> {
        let wanted = LARGEST.max(self.beyond_caches());
        let size = |bytes| Size { bytes, enough: self.profile.longest_run, ..Size::default() };
        fourfold_sizes(self.profile.buffer(wanted), FIRST_SIZE).map(size).collect()
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        let Evidence::Copy { bytes_like_pattern, .. } = timed.evidence else {
            unreachable!("a copy was timed")
        };
        if bytes_like_pattern != timed.samples.size.bytes {
            return Err(Shortfall::Wrong("the bytes that arrived are not those sent".into()));
        }
        let beyond_caches = self.beyond_caches();
        checked_buffer_size(&timed.samples, beyond_caches, beyond_caches.max(LEAST_FOR_A_FIGURE))
    }
}
