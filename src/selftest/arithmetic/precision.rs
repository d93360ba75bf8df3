//! The three floating-point formats, with their values held as `f64`.

use crate::model::catalog::{Key, key};
use crate::model::value::Flags;
use half::f16;

/// A floating-point format of IEEE 754: 16, 32 or 64 bits.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Precision {
    Half,
    Single,
    Double,
}

impl Precision {
    /// The one of three values that belongs to this format.
    pub fn pick<T: Copy>(self, [half, single, double]: [T; 3]) -> T {
        match self {
            Precision::Half => half,
            Precision::Single => single,
            Precision::Double => double,
        }
    }

    /// The extension that a device needs for this format.
    pub fn extension(self) -> Option<&'static str> {
        self.pick([Some("cl_khr_fp16"), None, Some("cl_khr_fp64")])
    }

    /// The property in which a device says what it supports of this format.
    pub fn config(self) -> &'static Key<Flags> {
        self.pick([
            &key::CL_DEVICE_HALF_FP_CONFIG,
            &key::CL_DEVICE_SINGLE_FP_CONFIG,
            &key::CL_DEVICE_DOUBLE_FP_CONFIG,
        ])
    }

    /// In bytes.
    pub fn size(self) -> usize {
        self.pick([2, 4, 8])
    }

    pub fn largest(self) -> f64 {
        self.pick([f16::MAX.into(), f32::MAX.into(), f64::MAX])
    }

    pub fn smallest_normal(self) -> f64 {
        self.pick([f16::MIN_POSITIVE.into(), f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE])
    }

    /// The gap between the two numbers of this format around `exact`.
    pub fn ulp(self, exact: f64) -> f64 {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        let power_of_two =
            f64::from_bits(exact.to_bits() & EXPONENT_BITS).max(self.smallest_normal());
        power_of_two * self.pick([f16::EPSILON.into(), f32::EPSILON.into(), f64::EPSILON])
    }

    pub fn encode(self, value: f64) -> Vec<u8> {
        match self {
            Precision::Half => f16::from_f64(value).to_ne_bytes().into(),
            Precision::Single => (value as f32).to_ne_bytes().into(),
            Precision::Double => value.to_ne_bytes().into(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> f64 {
        const SIZE: &str = "the caller passes size() bytes";
        match self {
            Precision::Half => f16::from_ne_bytes(bytes.try_into().expect(SIZE)).into(),
            Precision::Single => f32::from_ne_bytes(bytes.try_into().expect(SIZE)).into(),
            Precision::Double => f64::from_ne_bytes(bytes.try_into().expect(SIZE)),
        }
    }

    /// The nearest number of this format.
    pub fn round(self, value: f64) -> f64 {
        self.decode(&self.encode(value))
    }

    /// In scientific notation, with enough digits to tell neighbours apart.
    pub fn show(self, value: f64) -> String {
        format!("{value:.*e}", self.pick([4, 8, 16]))
    }
}
