//! The floating-point operations under test, and the inputs that each check gives them.

use super::precision::Precision;
use Operation::*;

/// The name of a function is the one that OpenCL C has for it.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    Add,
    Multiply,
    Divide,
    Fma,
    Sqrt,
    Pow,
    Exp,
    Log,
    Sin,
    Cos,
}

/// An operation with three inputs, of which it uses as many as it needs.
pub type Calculation = (Operation, [f64; 3]);

/// How many inputs each operation is tried with.
const CASES: usize = 64;

impl Operation {
    /// In OpenCL C, applied to these arguments.
    pub fn expression(self, [a, b, c]: [&str; 3]) -> String {
        match self {
            Add => format!("{a} + {b}"),
            Multiply => format!("{a} * {b}"),
            Divide => format!("{a} / {b}"),
            Fma => format!("fma({a}, {b}, {c})"),
            Pow => format!("pow({a}, {b})"),
            Sqrt | Exp | Log | Sin | Cos => format!("{self}({a})"),
        }
    }

    /// The reference result, in double precision.
    pub fn on_host(self, [a, b, c]: [f64; 3]) -> f64 {
        match self {
            Add => a + b,
            Multiply => a * b,
            Divide => a / b,
            Fma => a.mul_add(b, c),
            Sqrt => a.sqrt(),
            Pow => a.powf(b),
            Exp => a.exp(),
            Log => a.ln(),
            Sin => a.sin(),
            Cos => a.cos(),
        }
    }

    /// The error that the tables in "Relative Error as ULPs" of the OpenCL C specification allow.
    /// Zero is correctly rounded.
    pub fn allowed_ulps(self, precision: Precision, embedded: bool) -> f64 {
        // For each precision: the full profile's bound, then the embedded profile's.
        let [half, single, double] = match self {
            Add | Multiply | Fma => [[0.0; 2]; 3],
            Divide => [[1.0, 1.0], [2.5, 3.0], [0.0; 2]],
            Sqrt => [[1.5, 1.5], [3.0, 4.0], [0.0; 2]],
            Pow => [[4.0, 5.0], [16.0, 16.0], [16.0; 2]],
            Exp | Log => [[2.0, 3.0], [3.0, 4.0], [3.0; 2]],
            Sin | Cos => [[2.0, 2.0], [4.0, 4.0], [4.0; 2]],
        };
        precision.pick([half, single, double])[usize::from(embedded)]
    }

    /// Inputs whose results are normal numbers in every precision, since a device may flush others.
    pub fn ordinary_cases(self, precision: Precision) -> Vec<Calculation> {
        let (range_of_a, range_of_b) = match self {
            Pow => ((0.25, 8.0), (-4.0, 4.0)),
            Exp => ((-9.0, 10.0), (0.0, 0.0)),
            Sin | Cos => ((-20.0, 20.0), (0.0, 0.0)),
            Fma => ((32.0, 64.0), (32.0, 64.0)),
            _ => ((0.5, 200.0), (0.5, 200.0)),
        };
        // Multiples of an irrational number spread evenly, and fill the whole significand.
        let spread = |index: usize, step: f64, (low, high): (f64, f64)| {
            precision.round(low + (high - low) * ((index + 1) as f64 * step).fract())
        };
        let mut cases = Vec::new();
        for index in 0..CASES {
            let a = spread(index, std::f64::consts::SQRT_2, range_of_a);
            let b = spread(index, std::f64::consts::E, range_of_b);
            // With this third input, fma gives the rounding error of the product. A multiply
            // followed by an add gives zero.
            let inputs = [a, b, -precision.round(a * b)];
            if self.on_host(inputs).abs() >= precision.smallest_normal() {
                cases.push((self, inputs));
            }
        }
        cases
    }
}

/// Denormals as results and as inputs. Every result is exact.
pub fn denormal_cases(precision: Precision) -> Vec<Calculation> {
    let (normal, tiny) = (precision.smallest_normal(), precision.ulp(0.0));
    vec![
        (Multiply, [normal, 0.5, 0.0]),
        (Multiply, [normal / 4.0, 8.0, 0.0]),
        (Add, [tiny, tiny * 2.0, 0.0]),
        (Add, [normal * 1.5, -normal, 0.0]),
    ]
}

pub fn infinity_and_nan_cases(precision: Precision) -> Vec<Calculation> {
    const INFINITY: f64 = f64::INFINITY;
    vec![
        (Multiply, [precision.largest(), 2.0, 0.0]),
        (Add, [INFINITY, 1.0, 0.0]),
        (Add, [INFINITY, -INFINITY, 0.0]),
        (Multiply, [0.0, INFINITY, 0.0]),
        (Add, [f64::NAN, 1.0, 0.0]),
        (Divide, [-1.0, 0.0, 0.0]),
        (Sqrt, [-1.0, 0.0, 0.0]),
    ]
}
