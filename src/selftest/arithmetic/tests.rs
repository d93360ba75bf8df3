//! Made-up devices, whose results the host computes and then spoils.

use super::*;
use crate::model::catalog::DeviceProperties;
use crate::model::value::vocabulary::FP_CONFIG;
use crate::model::value::{Flags, Value};

const IEEE: u64 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;

/// The claimed checks that fail. `result` turns a correctly rounded result into the device's.
fn failures(
    precision: Precision,
    bits: u64,
    result: impl Fn(Calculation, f64) -> f64,
) -> Vec<String> {
    let mut device = DeviceProperties::default();
    device.insert(&key::CL_DEVICE_VERSION, Ok(Value::Text("OpenCL 2.0 x".into())));
    device.insert(&key::CL_DEVICE_EXTENSIONS, Ok(Value::Text("cl_khr_fp16 cl_khr_fp64".into())));
    device.insert(precision.config(), Ok(Value::Flags(Flags { bits, vocabulary: &FP_CONFIG })));
    let mut failed = Vec::new();
    let kernels = FloatKernel::ALL.iter();
    for kernel in
        kernels.filter(|kernel| kernel.precision == precision && kernel.is_claimed(&device))
    {
        let cases = kernel.float_checks().into_iter().flat_map(|check| check.cases(precision));
        let results = cases.map(|case| result(case, precision.round(case.0.on_host(case.1))));
        let output: Vec<_> = results.flat_map(|value| precision.encode(value)).collect();
        for (position, (id, claimed)) in kernel.checks(&device).into_iter().enumerate() {
            if claimed && kernel.judge(position, &device, &output).is_err() {
                failed.push(id);
            }
        }
    }
    failed
}

/// Divides to the neighbour on the other side of the exact quotient, which is within one ULP.
fn misrounding(precision: Precision) -> impl Fn(Calculation, f64) -> f64 {
    move |(operation, inputs), rounded| {
        let exact = operation.on_host(inputs);
        if operation == Operation::Divide && exact != rounded {
            rounded + precision.ulp(exact).copysign(exact - rounded)
        } else {
            rounded
        }
    }
}

#[test]
fn correctly_rounded_results_pass_in_every_precision() {
    for precision in [Precision::Half, Precision::Single, Precision::Double] {
        let bits = IEEE | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        assert_eq!(failures(precision, bits, |_, rounded| rounded), [""; 0]);
    }
}

#[test]
fn the_flag_for_correct_rounding_binds_single_precision_and_not_half() {
    let bits = IEEE | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    assert_eq!(failures(Precision::Half, bits, misrounding(Precision::Half)), [""; 0]);
    let single = |bits| failures(Precision::Single, bits, misrounding(Precision::Single));
    assert_eq!(single(bits), ["single-correctly-rounded-divide-sqrt"]);
    assert_eq!(single(IEEE), [""; 0]);
}

#[test]
fn an_error_past_the_bound_fails_that_function_alone() {
    let off_by = |ulps: f64| {
        failures(Precision::Half, IEEE, |(operation, _), rounded| match operation {
            Operation::Exp => rounded - ulps * Precision::Half.ulp(rounded),
            _ => rounded,
        })
    };
    assert_eq!(off_by(1.0), [""; 0]);
    assert_eq!(off_by(3.0), ["half-exp"]);
}

#[test]
fn flushed_denormals_fail_only_where_they_are_claimed() {
    let smallest = Precision::Single.smallest_normal();
    let flush = |_, rounded: f64| if rounded.abs() < smallest { 0.0 } else { rounded };
    assert_eq!(failures(Precision::Single, IEEE, flush), ["single-denormals"]);
    assert_eq!(failures(Precision::Single, IEEE & !CL_FP_DENORM, flush), [""; 0]);
}
