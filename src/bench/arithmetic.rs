//! The throughput of multiply-adds.

use super::figure::{Shortfall, Workload};
use super::kernel::{self, Word, vector};
use super::profile::DeviceProfile;
use crate::model::catalog::{DeviceProperties, Properties};
use crate::probe::timing::{Bound, KernelWork, Size, Timed, Work};
use std::num::Wrapping;

/// These three are as in the kernel.
const STEPS: u32 = 32;
const SEEDS: u32 = 256;
const FACTORS: usize = 3;
/// A chain counts its rounds, and half precision holds whole numbers only up to 2048.
const MOST_ROUNDS: u32 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Float,
    Double,
    Half,
    Int,
}

pub struct ArithmeticWorkload {
    profile: DeviceProfile,
    scalar: Scalar,
    extension: Option<&'static str>,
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
        let width = match native.value() {
            Some(&width @ (2 | 4 | 8 | 16)) if profile.is_vector_cpu => width as u32,
            // A GPU's lane holds two halves.
            _ if scalar == Scalar::Half => 2,
            _ => 1,
        };
        let is_claimed = extensions.is_empty() || extension.is_some();
        is_claimed.then_some(ArithmeticWorkload { profile, scalar, extension, width })
    }

    /// Twelve variables and the factors fit a CPU's sixteen vector registers, and a chain of
    /// integers has two variables. AVX-512 and GPUs have more registers.
    fn chains(&self) -> u32 {
        let has_few_registers = self.profile.is_vector_cpu && self.width < 16;
        if self.scalar == Scalar::Int && has_few_registers { 6 } else { 12 }
    }

    fn sum(&self, item: u32, rounds: u32) -> Word {
        let chain = |seed: u32| match self.scalar {
            Scalar::Int => (seed | 1) * (rounds + 1) + seed,
            _ => seed + rounds,
        };
        let starts =
            (0..self.chains()).flat_map(|n| (0..self.width).map(move |lane| lane + 17 * n));
        starts.map(|start| Wrapping(chain((start + item) % SEEDS))).sum()
    }
}

impl Workload for ArithmeticWorkload {
    fn work(&self) -> Work {
        let scalar = match self.scalar {
            Scalar::Float => "float",
            Scalar::Double => "double",
            Scalar::Half => "half",
            Scalar::Int => "uint",
        };
        let macros = [
            ("SCALAR", scalar.into()),
            ("VECTOR", vector(scalar, self.width)),
            ("CONVERT", format!("convert_{}", vector(scalar, self.width))),
            ("IS_INTEGER", u8::from(self.scalar == Scalar::Int).to_string()),
            ("EACH(F)", (0..self.chains()).map(|n| format!("F({n}) ")).collect()),
        ];
        let pragma =
            self.extension.map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n"));
        let kernel = kernel::source(self.width, &macros, include_str!("arithmetic.cl"));
        let source = pragma.unwrap_or_default() + &kernel;
        Work::Kernel(KernelWork { source, group: self.profile.group, waits_for_each: false })
    }

    /// First more work-groups until the device is full, then more rounds, then more groups again.
    fn sizes(&self) -> Vec<Size> {
        let profile = self.profile;
        let full = profile.groups_to_fill();
        let size = |groups: usize, rounds| Size {
            bytes: FACTORS * size_of::<i32>(),
            items: groups * profile.group,
            argument: rounds,
            enough: if groups < full { profile.longest_run } else { profile.usual_run },
        };
        let filling = (0..).map(|power| 1 << (2 * power)).take_while(|&groups| groups < full);
        let rounds = (0..=MOST_ROUNDS.ilog2()).map(|power| size(full, 1 << power));
        let beyond = [2, 4].map(|times| size(times * full, MOST_ROUNDS));
        filling.map(|groups| size(groups, 1)).chain(rounds).chain(beyond).collect()
    }

    fn verified_amount(&self, timed: &Timed) -> Result<f64, Shortfall> {
        let Size { items, argument: rounds, .. } = timed.samples.size;
        // A launch that was cut down by a failure would understate the device.
        if let (Bound::Failure(cause), true) = (&timed.samples.bound, rounds < MOST_ROUNDS) {
            return Err(Shortfall::because(cause.clone()));
        }
        let sums: Vec<_> = (0..SEEDS).map(|item| self.sum(item, rounds)).collect();
        kernel::verify(timed, |_| |item| sums[(item % SEEDS) as usize])?;
        Ok(items as f64 * f64::from(2 * self.chains() * STEPS * self.width * rounds))
    }
}
