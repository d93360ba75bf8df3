//! The floating-point kernels. Checks share kernels, since compiling is what takes the time.

mod operation;
mod precision;

use super::kernel::{CheckFailure, TestKernel, UNWRITTEN};
use crate::model::catalog::{Properties, key};
use crate::model::launch::Launch;
use crate::model::value::Version;
use crate::model::value::constants::{
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN,
    CL_FP_ROUND_TO_NEAREST,
};
use operation::{Calculation, Operation, denormal_cases, infinity_and_nan_cases};
use precision::Precision;
use strum::VariantArray;

/// Each work-item does one calculation, and the checks take consecutive runs of them.
pub struct FloatKernel {
    precision: Precision,
    part: Part,
}

/// Which of the checks of a precision a kernel decides.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Part {
    Basics,
    /// Single precision rounds divide and sqrt correctly only under a build option.
    Rounding,
    /// Functions such as `sin` have their own kernel, so that a missing one does not fail the basics.
    Library,
}

/// What one check tests. Its name is the end of the check's id.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum FloatCheck {
    Denormals,
    #[strum(to_string = "inf-nan")]
    InfinitiesAndNans,
    Fma,
    #[strum(to_string = "correctly-rounded-divide-sqrt")]
    CorrectRounding,
    #[strum(transparent)]
    Accuracy(Operation),
}

/// A result that the device gave, and by how many ULPs it misses the host's.
struct Deviation {
    case: Calculation,
    device: f64,
    host: f64,
    ulps: f64,
    allowed: f64,
}

impl FloatCheck {
    fn cases(self, precision: Precision) -> Vec<Calculation> {
        match self {
            FloatCheck::Denormals => denormal_cases(precision),
            FloatCheck::InfinitiesAndNans => infinity_and_nan_cases(precision),
            FloatCheck::Fma => Operation::Fma.ordinary_cases(precision),
            FloatCheck::CorrectRounding => [Operation::Divide, Operation::Sqrt]
                .map(|operation| operation.ordinary_cases(precision))
                .concat(),
            FloatCheck::Accuracy(operation) => operation.ordinary_cases(precision),
        }
    }
}

impl FloatKernel {
    pub const ALL: [FloatKernel; 7] = [
        FloatKernel { precision: Precision::Half, part: Part::Basics },
        FloatKernel { precision: Precision::Half, part: Part::Library },
        FloatKernel { precision: Precision::Single, part: Part::Basics },
        FloatKernel { precision: Precision::Single, part: Part::Rounding },
        FloatKernel { precision: Precision::Single, part: Part::Library },
        FloatKernel { precision: Precision::Double, part: Part::Basics },
        FloatKernel { precision: Precision::Double, part: Part::Library },
    ];

    fn float_checks(&self) -> Vec<FloatCheck> {
        use Operation::{Cos, Divide, Exp, Log, Pow, Sin, Sqrt};
        match self.part {
            Part::Rounding => vec![FloatCheck::CorrectRounding],
            Part::Library => [Pow, Exp, Log, Sin, Cos].map(FloatCheck::Accuracy).into(),
            Part::Basics => {
                let mut checks =
                    vec![FloatCheck::Denormals, FloatCheck::InfinitiesAndNans, FloatCheck::Fma];
                checks.extend([Divide, Sqrt].map(FloatCheck::Accuracy));
                if self.precision != Precision::Single {
                    checks.push(FloatCheck::CorrectRounding);
                }
                checks
            }
        }
    }

    /// Whether the device sets this bit in its configuration for the precision.
    fn has(&self, claims: &dyn Properties, bit: u64) -> bool {
        claims.get(self.precision.config()).is_some_and(|config| config.contains(bit))
    }

    /// Compares the device's result of one calculation with the host's.
    fn measure(
        &self,
        check: FloatCheck,
        claims: &dyn Properties,
        case: Calculation,
        device: f64,
    ) -> Deviation {
        let precision = self.precision;
        let (operation, inputs) = case;
        let embedded = claims.get(&key::CL_DEVICE_PROFILE) == Some("EMBEDDED_PROFILE");
        let mut allowed = match check {
            FloatCheck::Accuracy(_) => operation.allowed_ulps(precision, embedded),
            _ => 0.0,
        };
        let exact = operation.on_host(inputs);
        let host = precision.round(exact);
        let to_nearest = self.has(claims, CL_FP_ROUND_TO_NEAREST);
        if allowed == 0.0 && !to_nearest && !matches!(check, FloatCheck::Denormals) {
            // A device that rounds in another direction may give the neighbouring number.
            allowed = 1.0;
        } else if allowed > 0.0 && precision == Precision::Double {
            // The host's own library may be one ULP off.
            allowed += 1.0;
        }
        // Rounding toward zero overflows to the largest number.
        let saturated =
            !to_nearest && exact.is_finite() != host.is_finite() && device == precision.largest();
        let is_same = (device == host && (allowed == 0.0 || host.is_infinite()))
            || (device.is_nan() && host.is_nan());
        let ulps = if is_same || saturated {
            0.0
        } else if host.is_finite() && device.is_finite() {
            (device - exact).abs() / precision.ulp(exact)
        } else {
            f64::INFINITY
        };
        Deviation { case, device, host, ulps, allowed }
    }

    fn evidence(&self, worst: &Deviation) -> Vec<String> {
        let Deviation { case: (operation, inputs), device, host, ulps, allowed } = *worst;
        let show = |value| self.precision.show(value);
        let inputs = inputs.map(show);
        let limit = if allowed == 0.0 {
            "must be correctly rounded".into()
        } else {
            format!("{allowed:e} allowed")
        };
        vec![
            format!("inputs  {}", operation.expression(inputs.each_ref().map(String::as_str))),
            format!("device  {}", show(device)),
            format!("host    {}", show(host)),
            format!(
                "error   {:.3e} = {ulps:.3e} ULP of {:.3e} ({limit})",
                (device - host).abs(),
                self.precision.ulp(host)
            ),
        ]
    }
}

impl TestKernel for FloatKernel {
    fn name(&self) -> String {
        format!("{}-{}", self.precision, self.part)
    }

    fn is_claimed(&self, claims: &dyn Properties) -> bool {
        // The build option came with OpenCL 1.2.
        let rounds = claims.opencl_version() >= Version::V1_2
            && self.has(claims, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
        let has_precision =
            self.precision.extension().is_none_or(|name| claims.has_extension(name));
        has_precision && (rounds || self.part != Part::Rounding)
    }

    fn launch(&self, _: &dyn Properties) -> Launch {
        let precision = self.precision;
        let cases: Vec<Calculation> =
            self.float_checks().iter().flat_map(|check| check.cases(precision)).collect();
        let mut branches = Vec::new();
        for &operation in Operation::VARIANTS {
            if cases.iter().any(|(used, _)| *used == operation) {
                let expression = operation.expression(["a", "b", "c"]);
                branches.push(format!("case {}: out[i] = {expression}; break;", operation as u8));
            }
        }
        let pragma =
            precision.extension().map(|name| format!("#pragma OPENCL EXTENSION {name} : enable"));
        let source = format!(
            "{}\n__kernel void trial(__global const {real} *in, __global {real} *out) {{
                size_t i = get_global_id(0);
                {real} a = in[4 * i], b = in[4 * i + 1], c = in[4 * i + 2];
                switch ((int)in[4 * i + 3]) {{ {} }}
            }}",
            pragma.unwrap_or_default(),
            branches.join("\n"),
            real = precision.pick(["half", "float", "double"]),
        );
        let options =
            if self.part == Part::Rounding { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" };
        // A work-item reads four numbers: its inputs, and then which operation to apply.
        let values =
            cases.iter().flat_map(|&(operation, [a, b, c])| [a, b, c, f64::from(operation as u8)]);
        Launch {
            name: self.name(),
            source,
            options: options.into(),
            input: values.flat_map(|value| precision.encode(value)).collect(),
            output: vec![UNWRITTEN; cases.len() * precision.size()],
            items: cases.len(),
            ..Launch::default()
        }
    }

    fn checks(&self, claims: &dyn Properties) -> Vec<(String, bool)> {
        let claimed = |check| match check {
            FloatCheck::Denormals => self.has(claims, CL_FP_DENORM),
            FloatCheck::InfinitiesAndNans => self.has(claims, CL_FP_INF_NAN),
            FloatCheck::Fma => self.has(claims, CL_FP_FMA),
            FloatCheck::CorrectRounding => match self.precision {
                // The flag is defined for single precision alone. Some drivers copy it to half
                // precision, whose divide and sqrt are always allowed an error.
                Precision::Half => false,
                Precision::Single => self.has(claims, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                Precision::Double => true,
            },
            FloatCheck::Accuracy(_) => true,
        };
        let id = |check| format!("{}-{check}", self.precision);
        self.float_checks().into_iter().map(|check| (id(check), claimed(check))).collect()
    }

    fn judge(
        &self,
        position: usize,
        claims: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, CheckFailure> {
        let precision = self.precision;
        let checks = self.float_checks();
        let check = checks[position];
        let earlier_cases = checks[..position].iter().map(|earlier| earlier.cases(precision).len());
        let results = output.chunks_exact(precision.size()).skip(earlier_cases.sum());
        let mut deviations = Vec::new();
        for (case, bytes) in check.cases(precision).into_iter().zip(results) {
            deviations.push(self.measure(check, claims, case, precision.decode(bytes)));
        }
        // `max_by` gives the last of equals, and we want the first.
        let Some(worst) = deviations.iter().rev().max_by(|a, b| a.ulps.total_cmp(&b.ulps)) else {
            return Err(CheckFailure::new(vec!["the kernel gave no results".into()]));
        };
        let wrong = deviations.iter().filter(|result| result.ulps > result.allowed).count();
        if wrong > 0 {
            let total = deviations.len();
            let mut details = vec![format!("{wrong} of {total} results are wrong. The worst:")];
            details.extend(self.evidence(worst));
            return Err(CheckFailure::new(details));
        }
        if worst.allowed == 0.0 {
            return Ok(Vec::new());
        }
        Ok(vec![format!("at most {:.2} ULP of {} allowed", worst.ulps, worst.allowed)])
    }
}

#[cfg(test)]
mod tests;
