//! What a device's properties say about the work that suits it.

use crate::model::catalog::DeviceProperties;
use crate::model::value::constants::CL_DEVICE_TYPE_CPU;
use std::time::Duration;

/// The type of local memory that is real, and not emulated in global memory.
const CL_LOCAL: u64 = 1;
const LARGEST_GUESSED_CACHE: u64 = 128 << 20;

/// The facts about a device from which its kernels and buffers are sized.
#[derive(Clone, Copy)]
pub struct DeviceProfile {
    pub is_cpu: bool,
    /// It is a CPU whose cores run one work-item at a time, so the kernel itself must use vectors. On other
    /// devices the items of a group are the lanes.
    pub is_vector_cpu: bool,
    pub uses_host_memory: bool,
    /// The size of a work-group, a power of two.
    pub group: usize,
    compute_units: usize,
    /// The size of its global memory cache, as it states it.
    pub stated_cache: u64,
    /// A guess at its largest cache. GPUs state a small inner one: an H200 says 4 MiB, and has 60 MB.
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
        let device_type = device.device_type.value();
        let is_cpu = device_type.is_some_and(|flags| flags.contains(CL_DEVICE_TYPE_CPU));
        // Mesa runs a CPU as if it were a GPU. That shows in rusticl stating no vectors, and in
        // Clover stating real local memory.
        let has_vectors = device.native_vector_width_float.value() > Some(&1);
        let has_local_memory =
            device.local_mem_type.value().is_some_and(|kind| kind.values() == [CL_LOCAL]);
        let is_vector_cpu = is_cpu && has_vectors && !has_local_memory;

        let uses_host_memory = is_cpu || device.host_unified_memory.value() == Some(&true);
        let host_memory_limit = if uses_host_memory { free_on_host } else { None };

        let stated_cache = device.global_mem_cache_size.value().copied().unwrap_or(0);
        let guessed_cache = match device.global_mem_size.value() {
            Some(memory) => (memory / 128).min(LARGEST_GUESSED_CACHE),
            None => LARGEST_GUESSED_CACHE,
        };
        let units = device.max_compute_units.value().copied().unwrap_or(1);
        DeviceProfile {
            is_cpu,
            is_vector_cpu,
            uses_host_memory,
            group: if is_vector_cpu { 1 } else { group_size(device) },
            compute_units: units.clamp(1, 4096) as usize,
            stated_cache,
            likely_cache: stated_cache.max(guessed_cache),
            largest_buffer: largest_buffer(device, host_memory_limit),
            usual_run: Duration::from_millis(if is_cpu { 16 } else { 8 }),
            longest_run: Duration::from_millis(if is_cpu { 200 } else { 40 }),
        }
    }

    /// Enough work-groups to keep every compute unit busy, and the same number for each.
    pub fn groups_to_fill(&self) -> usize {
        let per_unit =
            if self.is_vector_cpu { 64 } else { (4096 / self.compute_units).clamp(1, 16) };
        per_unit * self.compute_units
    }

    /// The first power of two that holds `wanted` bytes, or else the last that the device allows.
    pub fn buffer(&self, wanted: u64) -> usize {
        let allowed = 1 << self.largest_buffer.max(1).ilog2();
        wanted.min(allowed).next_power_of_two() as usize
    }

    /// The length of a run over `bytes` after which no larger buffer is tried. Below `wanted` it is
    /// long, so that such a buffer is used only if a larger one would take too long.
    pub fn enough(&self, bytes: usize, wanted: u64) -> Duration {
        if (bytes as u64) < wanted { self.longest_run } else { self.usual_run }
    }
}

/// 256 work-items, or the largest power of two that the device allows.
fn group_size(device: &DeviceProperties) -> usize {
    let mut size = 256;
    if let Some(&limit) = device.max_work_group_size.value() {
        size = limit.min(size);
    }
    if let Some([first_dimension, ..]) = device.max_work_item_sizes.value() {
        size = size.min(*first_dimension);
    }
    1 << size.max(1).ilog2()
}

/// The most bytes for one buffer. It is only a part of the memory, since a transfer needs two
/// buffers, and other programs need memory too.
fn largest_buffer(device: &DeviceProperties, free_on_host: Option<u64>) -> u64 {
    // An eighth of the address space, which matters in a 32-bit process.
    let mut bytes = usize::MAX as u64 / 8 + 1;
    if let Some(&limit) = device.max_mem_alloc_size.value() {
        bytes = bytes.min(limit);
    }
    if let Some(memory) = device.global_mem_size.value() {
        bytes = bytes.min(memory / 4);
    }
    if let Some([free_kib, ..]) = device.global_free_memory_amd.value() {
        bytes = bytes.min(free_kib.saturating_mul(1024) / 2);
    }
    if let Some(free) = free_on_host {
        bytes = bytes.min(free / 3);
    }
    bytes
}

/// Sizes that grow fourfold up to `largest`. There is at least one, and none is below `smallest`.
pub fn fourfold_sizes(largest: usize, smallest: usize) -> impl Iterator<Item = usize> {
    let largest = largest.max(smallest);
    (0..=(largest / smallest).ilog(4)).rev().map(move |steps| largest >> (2 * steps))
}
