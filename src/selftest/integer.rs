//! The kernels whose results are exact integers.

use super::kernel::{CheckFailure, TestKernel, UNWRITTEN};
use crate::model::catalog::{Properties, When, key};
use crate::model::launch::Launch;
use crate::model::value::{Version, number};

/// A test kernel with exact results. Each decides one check, which has the kernel's name.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum IntegerKernel {
    Compute,
    #[strum(to_string = "atomics-32")]
    Atomics32,
    #[strum(to_string = "atomics-64")]
    Atomics64,
    LocalMemory,
    ImageRead,
}

const ITEMS: u64 = 64;
/// Enough work-groups for a CPU's threads to collide.
const ATOMIC_ITEMS: u64 = 1 << 14;
const IMAGE_SIDE: usize = 8;

const COMPUTE: &str = "
__kernel void trial(__global const uint *in, __global uint *out) {
    uint i = get_global_id(0);
    out[i] = in[i] * 3 + i;
}";

/// Its last output is the size of its work-groups.
const LOCAL_MEMORY: &str = "
__kernel void trial(__global const uint *in, __global uint *out) {
    __local uint tile[64];
    uint i = get_global_id(0), place = get_local_id(0), size = get_local_size(0);
    tile[place] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[size - 1 - place];
    if (i == 0) out[64] = size;
}";

const IMAGE_READ: &str = "
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__kernel void trial(__read_only image2d_t in, __global uint *out) {
    int i = get_global_id(0);
    uint4 pixel = read_imageui(in, nearest, (int2)(i % 8, i / 8));
    out[i] = pixel.x | pixel.y << 8 | pixel.z << 16 | pixel.w << 24;
}";

const ATOMICS_32: &str = "
#define WORD uint
#if __OPENCL_VERSION__ >= 110
#define ATOMIC(name) atomic_##name
#else
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#define ATOMIC(name) atom_##name
#endif";

const ATOMICS_64: &str = "
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define WORD ulong
#define ATOMIC(name) atom_##name";

const ATOMICS: &str = "
__kernel void trial(__global const WORD *in, __global WORD *out) {
    ATOMIC(add)(out, in[0]);
    ATOMIC(sub)(out + 1, in[0]);
    ATOMIC(add)(out + 3, ATOMIC(inc)(out + 2));
    if (ATOMIC(cmpxchg)(out + 4, (WORD)0, in[0]) == 0) ATOMIC(inc)(out + 5);
}";

/// The input of one work-item, scrambled so that every byte matters. The atomics add `input(0)`.
fn input(index: u64) -> u64 {
    (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl IntegerKernel {
    fn is_atomic(self) -> bool {
        matches!(self, IntegerKernel::Atomics32 | IntegerKernel::Atomics64)
    }

    /// The values as the kernel's words. A pixel's channels are in the same order on every host.
    fn encode(self, values: impl Iterator<Item = u64>) -> Vec<u8> {
        let bytes = |value: u64| match self {
            IntegerKernel::Atomics64 => value.to_ne_bytes().to_vec(),
            IntegerKernel::ImageRead => (value as u32).to_le_bytes().to_vec(),
            _ => (value as u32).to_ne_bytes().to_vec(),
        };
        values.flat_map(bytes).collect()
    }

    fn decode(self, bytes: &[u8]) -> Vec<u64> {
        bytes
            .chunks_exact(if self == IntegerKernel::Atomics64 { 8 } else { 4 })
            .map(number)
            .collect()
    }

    /// What each output must be, and what it stands for. The driver chooses the size of a
    /// work-group, so that is taken from the `results`.
    fn expected(self, results: &[u64]) -> Vec<(String, u64)> {
        let each = |value: &dyn Fn(u64) -> u64| {
            (0..ITEMS).map(|i| (format!("work-item {i}"), value(i))).collect()
        };
        match self {
            IntegerKernel::Compute => each(&|i| input(i).wrapping_mul(3).wrapping_add(i)),
            IntegerKernel::ImageRead => each(&input),
            IntegerKernel::LocalMemory => {
                let size = match results.last() {
                    Some(&size) if size.is_power_of_two() && size <= ITEMS => size,
                    _ => ITEMS,
                };
                // Each work-group reverses its inputs.
                each(&|i| input(i ^ (size - 1)))
            }
            IntegerKernel::Atomics32 | IntegerKernel::Atomics64 => {
                let total = input(0).wrapping_mul(ATOMIC_ITEMS);
                let outputs = [
                    ("add", total),
                    ("sub", total.wrapping_neg()),
                    ("inc", ATOMIC_ITEMS),
                    ("the sum of what inc returned", ATOMIC_ITEMS * (ATOMIC_ITEMS - 1) / 2),
                    ("cmpxchg", input(0)),
                    ("the number of winners of cmpxchg", 1),
                ];
                outputs
                    .map(|(what, value)| (format!("{what} by {ATOMIC_ITEMS} work-items"), value))
                    .into()
            }
        }
    }
}

impl TestKernel for IntegerKernel {
    fn name(&self) -> String {
        self.to_string()
    }

    fn is_claimed(&self, claims: &dyn Properties) -> bool {
        match self {
            IntegerKernel::Compute => true,
            IntegerKernel::Atomics32 => {
                // The embedded profile does not require them.
                let core = claims.opencl_version() >= Version::V1_1
                    && claims.get(&key::CL_DEVICE_PROFILE) == Some("FULL_PROFILE");
                core || claims.has_extension("cl_khr_global_int32_base_atomics")
            }
            IntegerKernel::Atomics64 => claims.has_extension("cl_khr_int64_base_atomics"),
            IntegerKernel::LocalMemory => When::Set(&key::CL_DEVICE_LOCAL_MEM_TYPE).holds(claims),
            IntegerKernel::ImageRead => claims.get(&key::CL_DEVICE_IMAGE_SUPPORT) == Some(&true),
        }
    }

    fn launch(&self, _: &dyn Properties) -> Launch {
        let source = match self {
            IntegerKernel::Compute => COMPUTE.into(),
            IntegerKernel::Atomics32 => [ATOMICS_32, ATOMICS].concat(),
            IntegerKernel::Atomics64 => [ATOMICS_64, ATOMICS].concat(),
            IntegerKernel::LocalMemory => LOCAL_MEMORY.into(),
            IntegerKernel::ImageRead => IMAGE_READ.into(),
        };
        let grouped = *self == IntegerKernel::LocalMemory;
        let outputs = self.expected(&[]).len() + usize::from(grouped);
        let initial = if self.is_atomic() { 0 } else { u64::from_ne_bytes([UNWRITTEN; 8]) };
        Launch {
            name: self.name(),
            source,
            input: self.encode((0..ITEMS).map(input)),
            image_side: if *self == IntegerKernel::ImageRead { Some(IMAGE_SIDE) } else { None },
            output: self.encode(std::iter::repeat_n(initial, outputs)),
            items: if self.is_atomic() { ATOMIC_ITEMS } else { ITEMS } as usize,
            grouped,
            ..Launch::default()
        }
    }

    fn checks(&self, _: &dyn Properties) -> Vec<(String, bool)> {
        vec![(self.name(), true)]
    }

    fn judge(
        &self,
        _: usize,
        _: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, CheckFailure> {
        let results = self.decode(output);
        let mask = if *self == IntegerKernel::Atomics64 { u64::MAX } else { u32::MAX.into() };
        let expected = self.expected(&results);
        let wrong: Vec<_> = expected
            .iter()
            .zip(&results)
            .filter(|((_, host), device)| host & mask != **device)
            .collect();
        let Some(((what, host), device)) = wrong.first() else { return Ok(Vec::new()) };
        Err(CheckFailure::new(vec![
            format!("{} of {} results are wrong. The first:", wrong.len(), expected.len()),
            format!("inputs  {what}"),
            format!("device  {device:#x}"),
            format!("host    {:#x}", host & mask),
        ]))
    }
}
