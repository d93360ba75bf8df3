//! The floating-point trials. Checks share kernels, since compiling is what takes the time.

mod operation;
mod precision;

use super::{Evidence, TestKernel, UNWRITTEN};
use crate::model::catalog::{Properties, key};
use crate::model::launch::Launch;
use crate::model::value::Version;
use crate::model::value::constants::{
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN,
    CL_FP_ROUND_TO_NEAREST,
};
use operation::{Calculation, Operation, denormal_cases, infinity_and_nan_cases};
use precision::Precision;

pub struct FloatKernel {
    precision: Precision,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Basics,
    /// Single precision divides correctly only when built to.
    RoundingOption,
    /// Apart, so that a function which the driver's library lacks does not fail the basics.
    Library,
}

#[derive(Clone, Copy)]
enum Claim {
    Denormals,
    InfinitiesAndNans,
    Fma,
    CorrectRounding,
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

impl Claim {
    fn name(self) -> &'static str {
        match self {
            Claim::Denormals => "denormals",
            Claim::InfinitiesAndNans => "inf-nan",
            Claim::Fma => "fma",
            Claim::CorrectRounding => "correctly-rounded-divide-sqrt",
            Claim::Accuracy(operation) => operation.name(),
        }
    }

    fn cases(self, precision: Precision) -> Vec<Calculation> {
        match self {
            Claim::Denormals => denormal_cases(precision),
            Claim::InfinitiesAndNans => infinity_and_nan_cases(precision),
            Claim::Fma => Operation::Fma.ordinary_cases(precision),
            Claim::CorrectRounding => [Operation::Divide, Operation::Sqrt]
                .map(|one| one.ordinary_cases(precision))
                .concat(),
            Claim::Accuracy(operation) => operation.ordinary_cases(precision),
        }
    }
}

impl FloatKernel {
    pub const ALL: [FloatKernel; 7] = [
        FloatKernel { precision: Precision::Half, part: Part::Basics },
        FloatKernel { precision: Precision::Half, part: Part::Library },
        FloatKernel { precision: Precision::Single, part: Part::Basics },
        FloatKernel { precision: Precision::Single, part: Part::RoundingOption },
        FloatKernel { precision: Precision::Single, part: Part::Library },
        FloatKernel { precision: Precision::Double, part: Part::Basics },
        FloatKernel { precision: Precision::Double, part: Part::Library },
    ];

    fn claims(&self) -> Vec<Claim> {
        use Operation::{Cos, Divide, Exp, Log, Pow, Sin, Sqrt};
        match self.part {
            Part::RoundingOption => vec![Claim::CorrectRounding],
            Part::Library => [Pow, Exp, Log, Sin, Cos].map(Claim::Accuracy).into(),
            Part::Basics => {
                let mut claims = vec![Claim::Denormals, Claim::InfinitiesAndNans, Claim::Fma];
                claims.extend([Divide, Sqrt].map(Claim::Accuracy));
                claims.extend(
                    (self.precision != Precision::Single).then_some(Claim::CorrectRounding),
                );
                claims
            }
        }
    }

    fn has(&self, claims: &dyn Properties, bit: u64) -> bool {
        claims.get(self.precision.config()).is_some_and(|config| config.contains(bit))
    }

    fn measure(
        &self,
        claim: Claim,
        claims: &dyn Properties,
        case: Calculation,
        device: f64,
    ) -> Deviation {
        let (precision, (operation, inputs)) = (self.precision, case);
        let embedded = claims.get(&key::CL_DEVICE_PROFILE) == Some("EMBEDDED_PROFILE");
        let mut allowed = match claim {
            Claim::Accuracy(_) => operation.allowed_ulps(precision, embedded),
            _ => 0.0,
        };
        let exact = operation.on_host(inputs);
        let host = precision.round(exact);
        let to_nearest = self.has(claims, CL_FP_ROUND_TO_NEAREST);
        if allowed == 0.0 && !to_nearest && !matches!(claim, Claim::Denormals) {
            allowed = 1.0;
        } else if allowed > 0.0 && precision == Precision::Double {
            // The host's own library may be one ULP off.
            allowed += 1.0;
        }
        // Rounding toward zero overflows to the largest number.
        let saturated =
            !to_nearest && exact.is_finite() != host.is_finite() && device == precision.largest();
        let is_same = device == host && (allowed == 0.0 || host.is_infinite())
            || device.is_nan() && host.is_nan();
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
        format!(
            "{}-{}",
            self.precision.name(),
            ["basics", "rounding", "library"][self.part as usize]
        )
    }

    fn is_claimed(&self, claims: &dyn Properties) -> bool {
        // The build option came with OpenCL 1.2.
        let rounds = claims.opencl_version() >= Version::V1_2
            && self.has(claims, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
        self.precision.extension().is_none_or(|name| claims.has_extension(name))
            && (rounds || self.part != Part::RoundingOption)
    }

    fn launch(&self, _: &dyn Properties) -> Launch {
        let precision = self.precision;
        let cases: Vec<Calculation> =
            self.claims().iter().flat_map(|claim| claim.cases(precision)).collect();
        let used = Operation::ALL.into_iter().filter(|&one| cases.iter().any(|case| case.0 == one));
        let branches: Vec<_> = used
            .map(|one| {
                format!("case {}: out[i] = {}; break;", one as u8, one.expression(["a", "b", "c"]))
            })
            .collect();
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
        let values =
            cases.iter().flat_map(|&(operation, [a, b, c])| [a, b, c, f64::from(operation as u8)]);
        Launch {
            name: self.name(),
            source,
            options: if self.part == Part::RoundingOption {
                "-cl-fp32-correctly-rounded-divide-sqrt"
            } else {
                ""
            }
            .into(),
            input: values.flat_map(|value| precision.encode(value)).collect(),
            output: vec![UNWRITTEN; cases.len() * precision.size()],
            items: cases.len(),
            ..Launch::default()
        }
    }

    fn checks(&self, claims: &dyn Properties) -> Vec<(String, bool)> {
        let claimed = |claim| match claim {
            Claim::Denormals => self.has(claims, CL_FP_DENORM),
            Claim::InfinitiesAndNans => self.has(claims, CL_FP_INF_NAN),
            Claim::Fma => self.has(claims, CL_FP_FMA),
            Claim::CorrectRounding => match self.precision {
                // The flag is defined for single precision alone. Some drivers copy it to half
                // precision, whose divide and sqrt are always allowed an error.
                Precision::Half => false,
                Precision::Single => self.has(claims, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                Precision::Double => true,
            },
            Claim::Accuracy(_) => true,
        };
        self.claims()
            .into_iter()
            .map(|claim| (format!("{}-{}", self.precision.name(), claim.name()), claimed(claim)))
            .collect()
    }

    fn judge(
        &self,
        check: usize,
        claims: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, Evidence> {
        let (precision, all) = (self.precision, self.claims());
        let before: usize = all[..check].iter().map(|claim| claim.cases(precision).len()).sum();
        let results =
            output.chunks_exact(precision.size()).skip(before).map(|bytes| precision.decode(bytes));
        let cases = all[check].cases(precision).into_iter().zip(results);
        let measured: Vec<_> =
            cases.map(|(case, device)| self.measure(all[check], claims, case, device)).collect();
        let wrong = measured.iter().filter(|one| one.ulps > one.allowed).count();
        let worst = measured
            .iter()
            .rev()
            .max_by(|a, b| a.ulps.total_cmp(&b.ulps))
            .ok_or_else(|| vec!["the kernel gave no results".to_string()])?;
        if wrong > 0 {
            let summary = format!("{wrong} of {} results are wrong. The worst:", measured.len());
            return Err([vec![summary], self.evidence(worst)].concat().into());
        }
        Ok((worst.allowed > 0.0)
            .then(|| format!("at most {:.2} ULP of {} allowed", worst.ulps, worst.allowed))
            .into_iter()
            .collect())
    }
}

#[cfg(test)]
mod tests;
