//! What a device's properties say about the work that suits it.

use crate::model::catalog::DeviceProperties;
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;
use std::time::Duration;

const CL_LOCAL: u64 = 1;

#[derive(Clone, Copy)]
pub struct DeviceProfile {
    pub is_cpu: bool,
    /// A core runs one work-item at a time, so the kernel itself must use vectors. On other
    /// devices the items of a group are the lanes.
    pub is_vector_cpu: bool,
    pub uses_host_memory: bool,
    /// The size of a work-group, a power of two.
    pub group: usize,
    compute_units: usize,
    pub stated_cache: u64,
    /// GPUs state a small inner cache: an H200 says 4 MiB, and has 60 MB.
    pub likely_cache: u64,
    largest_buffer: u64,
    /// A launch of this length makes the cost of launching negligible.
    pub usual_run: Duration,
    /// No size is tried after one that takes this long. The next would take four times as long,
    /// and the strictest watchdogs end a launch after 500 ms.
    pub longest_run: Duration,
}

impl DeviceProfile {
    pub fn of(device: &DeviceProperties, free_on_host: Option<u64>) -> DeviceProfile {
        let is_cpu = device.device_type.value().is_some_and(|t| t.contains(CL_DEVICE_TYPE_CPU));
        // Mesa runs a CPU as if it were a GPU: rusticl states no vectors, and Clover local memory.
        let is_vector_cpu = is_cpu
            && device.native_vector_width_float.value() > Some(&1)
            && device.local_mem_type.value().is_none_or(|kind| kind.values() != [CL_LOCAL]);
        let first_dimension = device.max_work_item_sizes.value().and_then(|sizes| sizes.first());
        let groups = [device.max_work_group_size.value(), first_dimension];
        let group = least(if is_vector_cpu { 1 } else { 256 }, groups.map(|size| size.copied()));

        let memory = device.global_mem_size.value().copied();
        let stated_cache = device.global_mem_cache_size.value().copied().unwrap_or(0);
        let uses_host_memory = is_cpu || device.host_unified_memory.value() == Some(&true);
        let free_kib = device.global_free_memory_amd.value().and_then(|sizes| sizes.first());
        // A transfer needs two buffers, and other programs need memory too.
        let limits = [
            device.max_mem_alloc_size.value().copied(),
            memory.map(|bytes| bytes / 4),
            free_kib.map(|kib| kib.saturating_mul(1024) / 2),
            free_on_host.filter(|_| uses_host_memory).map(|bytes| bytes / 3),
        ];
        let units = device.max_compute_units.value().copied().unwrap_or(1);
        DeviceProfile {
            is_cpu,
            is_vector_cpu,
            uses_host_memory,
            group: 1 << group.max(1).ilog2(),
            compute_units: units.clamp(1, 4096) as usize,
            stated_cache,
            likely_cache: stated_cache.max(least(128 << 20, [memory.map(|bytes| bytes / 128)])),
            largest_buffer: least(usize::MAX as u64 / 8 + 1, limits),
            usual_run: Duration::from_millis(if is_cpu { 16 } else { 8 }),
            longest_run: Duration::from_millis(if is_cpu { 200 } else { 40 }),
        }
    }

    /// Enough work-groups to keep every compute unit busy, and the same number for each.
    pub fn groups_to_fill(&self) -> usize {
        let for_each =
            if self.is_vector_cpu { 64 } else { (4096 / self.compute_units).clamp(1, 16) };
        for_each * self.compute_units
    }

    /// The first power of two that holds `wanted` bytes, or else the last that the device allows.
    pub fn buffer(&self, wanted: u64) -> usize {
        let allowed = 1 << self.largest_buffer.max(1).ilog2();
        wanted.min(allowed).next_power_of_two() as usize
    }

    /// A buffer that is smaller than `wanted` is used only if a larger one would take too long.
    pub fn enough(&self, bytes: usize, wanted: u64) -> Duration {
        if (bytes as u64) < wanted { self.longest_run } else { self.usual_run }
    }
}

fn least<const N: usize>(most: u64, limits: [Option<u64>; N]) -> u64 {
    limits.into_iter().flatten().fold(most, u64::min)
}

/// Sizes that grow fourfold up to `largest`. There is at least one, and none is below `smallest`.
pub fn quarters(largest: usize, smallest: usize) -> impl Iterator<Item = usize> {
    let largest = largest.max(smallest);
    (0..=(largest / smallest).ilog(4)).rev().map(move |steps| largest >> (2 * steps))
}
