//! The throughput of multiply-adds.

use super::figure::{Shortfall, Workload};
use super::kernel::{self, Word, vector};
use super::profile::DeviceProfile;
use crate::model::catalog::{DeviceProperties, Properties};
use crate::probe::timing::{Bound, KernelWork, Size, Timed, Work};
use std::num::Wrapping;

// These three must agree with `arithmetic.cl`.
/// The multiply-adds of one chain in each round.
const STEPS: u32 = 32;
/// The number of different values at which a chain can start.
const SEEDS: u32 = 256;
/// The numbers that the kernel reads from its input.
const FACTORS: usize = 3;
/// A chain counts its rounds, and half precision holds whole numbers only up to 2048.
const MOST_ROUNDS: u32 = 1024;

/// The type that is computed in. As a string, it is its name in OpenCL C.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Float,
    Double,
    Half,
    #[strum(serialize = "uint")]
    Int,
}

/// The kernel in `arithmetic.cl`, in which each work-item runs several chains of multiply-adds.
pub struct ArithmeticWorkload {
    profile: DeviceProfile,
    scalar: Scalar,
    /// The extension that the kernel must enable for its type.
    extension: Option<&'static str>,
    /// The lanes in each vector.
    width: u32,
}

impl ArithmeticWorkload {
    /// `None` if the device does not claim the type.
    pub fn new(
        scalar: Scalar,
        profile: DeviceProfile,
        device: &DeviceProperties,
    ) -> Option<ArithmeticWorkload> {
        let (extensions, native): (&[_], _) = match scalar {
            Scalar::Float => (&[], &device.native_vector_width_float),
            Scalar::Double => (&["cl_khr_fp64", "cl_amd_fp64"], &device.native_vector_width_double),
            Scalar::Half => (&["cl_khr_fp16"], &device.native_vector_width_half),
            Scalar::Int => (&[], &device.native_vector_width_int),
        };
        let extension = extensions.iter().copied().find(|name| device.has_extension(name));
        if !extensions.is_empty() && extension.is_none() {
            return None;
        }
        let width = match native.value() {
            Some(&width @ (2 | 4 | 8 | 16)) if profile.is_vector_cpu => width as u32,
            // A GPU's lane holds two halves.
            _ if scalar == Scalar::Half => 2,
            _ => 1,
        };
        Some(ArithmeticWorkload { profile, scalar, extension, width })
    }

    /// The number of independent chains in each work-item.
    ///
    /// Twelve variables and the factors fit a CPU's sixteen vector registers, and a chain of
    /// integers has two variables. AVX-512 and GPUs have more registers.
    fn chains(&self) -> u32 {
        let has_few_registers = self.profile.is_vector_cpu && self.width < 16;
        if self.scalar == Scalar::Int && has_few_registers { 6 } else { 12 }
    }

    /// The sum of the values at which all lanes of an item's chains end.
    fn expected_sum(&self, item: u32, rounds: u32) -> Word {
        let mut sum = Wrapping(0);
        for chain in 0..self.chains() {
            for lane in 0..self.width {
                let seed = (lane + 17 * chain + item) % SEEDS;
                sum += match self.scalar {
                    Scalar::Int => (seed | 1) * (rounds + 1) + seed,
                    _ => seed + rounds,
                };
            }
        }
        sum
    }
}

impl Workload for ArithmeticWorkload {
    fn work(&self) -> Work {
        let scalar: &str = self.scalar.into();
        let macros = [
            ("SCALAR", scalar.into()),
            ("VECTOR", vector(scalar, self.width)),
            ("CONVERT", format!("convert_{}", vector(scalar, self.width))),
            ("IS_INTEGER", u8::from(self.scalar == Scalar::Int).to_string()),
            ("EACH(F)", (0..self.chains()).map(|n| format!("F({n}) ")).collect()),
        ];
        let mut source = String::new();
        if let Some(name) = self.extension {
            source += &format!("#pragma OPENCL EXTENSION {name} : enable\n");
        }
        source += &kernel::source(self.width, &macros, include_str!("arithmetic.cl"));
        Work::Kernel(KernelWork { source, group: self.profile.group, waits_for_each: false })
    }

    /// The work grows first by work-groups until the device is full, then by rounds, and then by
    /// work-groups again.
    fn sizes(&self) -> Vec<Size> {
        let profile = self.profile;
        let full = profile.groups_to_fill();
        let size = |groups: usize, rounds| Size {
            bytes: FACTORS * size_of::<i32>(),
            items: groups * profile.group,
            argument: rounds,
            enough: if groups < full { profile.longest_run } else { profile.usual_run },
        };
        let mut sizes = Vec::new();
        let mut groups = 1;
        while groups < full {
            sizes.push(size(groups, 1));
            groups *= 4;
        }
        for power in 0..=MOST_ROUNDS.ilog2() {
            sizes.push(size(full, 1 << power));
        }
        sizes.push(size(2 * full, MOST_ROUNDS));
        sizes.push(size(4 * full, MOST_ROUNDS));
        sizes
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        let Size { items, argument: rounds, .. } = timed.samples.size;
        // A launch that was cut down by a failure would understate the device.
        if let Bound::Failure(cause) = &timed.samples.bound {
            if rounds < MOST_ROUNDS {
                return Err(Shortfall::because(cause.clone()));
            }
        }
        // The sums repeat after every `SEEDS` items.
        let sums: Vec<_> = (0..SEEDS).map(|item| self.expected_sum(item, rounds)).collect();
        kernel::verify(timed, &|item| sums[(item % SEEDS) as usize])?;
        // A multiply-add counts as two operations.
        let operations_per_item = 2 * self.chains() * STEPS * self.width * rounds;
        Ok(items as f64 * f64::from(operations_per_item))
    }
}
