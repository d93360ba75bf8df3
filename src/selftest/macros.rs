//! Tests that the compiler defines a macro for each extension and feature that the device lists.

use super::kernel::{CheckFailure, TestKernel, UNWRITTEN};
use crate::analysis::lint::FEATURES_OF_3_0;
use crate::model::catalog::{Properties, key};
use crate::model::launch::Launch;
use crate::model::value::{Version, number};
use std::collections::BTreeSet;

/// Writes 1 for each macro that is defined, and 0 for each that is not.
pub struct MacroKernel;

const EXTENSIONS: &str = "extension-macros";
const FEATURES: &str = "feature-macros";
pub const CHECKS: [&str; 2] = [EXTENSIONS, FEATURES];

/// The extensions that change OpenCL C, as Khronos's test suite counts them. One that only adds to
/// the API needs no macro, and of a vendor's we cannot tell.
const LANGUAGE_EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_device_enqueue_local_arg_types",
    "cl_khr_extended_async_copies",
    "cl_khr_extended_bit_ops",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_gl_depth_images",
    "cl_khr_gl_msaa_sharing",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_integer_dot_product",
    "cl_khr_kernel_clock",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_mipmap_image",
    "cl_khr_mipmap_image_writes",
    "cl_khr_select_fprounding_mode",
    "cl_khr_srgb_image_writes",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_named_barrier",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroups",
    "cles_khr_int64",
];

const FEATURE_PREFIX: &str = "__opencl_c_";

/// The features that came after OpenCL C 3.0.
const LATER_FEATURES: &[&str] = &[
    "ext_image_unorm_int_2_101010",
    "ext_image_unsigned_10x6_12x4_14x2",
    "integer_dot_product_input_4x8bit",
    "integer_dot_product_input_4x8bit_packed",
    "kernel_clock_scope_device",
    "kernel_clock_scope_sub_group",
    "kernel_clock_scope_work_group",
];

/// A macro to test. It must be defined if it is claimed, and otherwise not.
struct Macro {
    name: String,
    /// The id of the check that it belongs to.
    check: &'static str,
    is_claimed: bool,
}

/// The macros to test on a device, in the order of the kernel's output.
fn macros(claims: &dyn Properties) -> Vec<Macro> {
    let mut macros = Vec::new();
    for &name in LANGUAGE_EXTENSIONS {
        if claims.has_extension(name) {
            macros.push(Macro { name: name.into(), check: EXTENSIONS, is_claimed: true });
        }
    }
    let Some(listed) = claims.get(&key::CL_DEVICE_OPENCL_C_FEATURES) else { return macros };
    // The driver's text goes into our source, so it must be a name and no more.
    let listed_names = listed.iter().map(|feature| feature.name.clone());
    let claimed: BTreeSet<String> = listed_names.filter(|name| is_identifier(name)).collect();
    let mut names = claimed.clone();
    for name in FEATURES_OF_3_0.iter().chain(LATER_FEATURES) {
        names.insert(format!("{FEATURE_PREFIX}{name}"));
    }
    for name in names {
        macros.push(Macro { is_claimed: claimed.contains(&name), name, check: FEATURES });
    }
    macros
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic())
        && text.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}

/// Without an option, a compiler takes OpenCL C 1.x, in which it may leave out later macros.
fn language_option(claims: &dyn Properties) -> &'static str {
    let stated =
        claims.get(&key::CL_DEVICE_OPENCL_C_VERSION).and_then(Version::from_version_string);
    match claims.opencl_version() {
        version if version >= Version::V3_1 => "-cl-std=CL3.1",
        version if version >= Version::V3_0 => "-cl-std=CL3.0",
        _ if stated >= Some(Version::V2_0) => "-cl-std=CL2.0",
        _ => "",
    }
}

impl TestKernel for MacroKernel {
    fn name(&self) -> String {
        "macros".into()
    }

    fn is_claimed(&self, claims: &dyn Properties) -> bool {
        !macros(claims).is_empty()
    }

    fn launch(&self, claims: &dyn Properties) -> Launch {
        let all = macros(claims);
        let mut source = String::new();
        // Some compilers define an extension's macro only once it is enabled.
        for Macro { name, check, .. } in &all {
            if *check == EXTENSIONS {
                source += &format!("#pragma OPENCL EXTENSION {name} : enable\n");
            }
        }
        source += "__kernel void trial(__global const uint *in, __global uint *out) {\n";
        for (index, Macro { name, .. }) in all.iter().enumerate() {
            source +=
                &format!("#ifdef {name}\nout[{index}] = 1;\n#else\nout[{index}] = 0;\n#endif\n");
        }
        source += "}\n";
        Launch {
            name: self.name(),
            source,
            // `-w` silences the compilers that warn of a pragma that they do not need.
            options: format!("-w {}", language_option(claims)).trim_end().into(),
            input: vec![0; size_of::<u32>()],
            output: vec![UNWRITTEN; all.len() * size_of::<u32>()],
            items: 1,
            ..Launch::default()
        }
    }

    fn checks(&self, claims: &dyn Properties) -> Vec<(String, bool)> {
        let all = macros(claims);
        CHECKS.map(|id| (id.into(), all.iter().any(|tested| tested.check == id))).into()
    }

    fn judge(
        &self,
        check: usize,
        claims: &dyn Properties,
        output: &[u8],
    ) -> Result<Vec<String>, CheckFailure> {
        let results = output.chunks_exact(size_of::<u32>()).map(number);
        let mut total = 0;
        let mut wrong = CheckFailure::new(Vec::new());
        for (tested, result) in macros(claims).into_iter().zip(results) {
            if tested.check != CHECKS[check] {
                continue;
            }
            if result > 1 {
                return Err(CheckFailure::new(vec!["the kernel did not write its results".into()]));
            }
            total += 1;
            let is_defined = result == 1;
            if is_defined != tested.is_claimed {
                let fault = if is_defined {
                    "defined, and not claimed"
                } else {
                    "claimed, and not defined"
                };
                wrong.details.push(format!("{} is {fault}", tested.name));
                wrong.macros.push(tested.name);
            }
        }
        if wrong.macros.is_empty() {
            return Ok(Vec::new());
        }
        wrong.details.insert(0, format!("{} of {total} macros are wrong:", wrong.macros.len()));
        Err(wrong)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog::DeviceProperties;
    use crate::model::value::{NamedVersion, Value};

    fn device(version: &str, extensions: &str, features: Option<&[&str]>) -> DeviceProperties {
        let mut device = DeviceProperties::default();
        device.insert(&key::CL_DEVICE_VERSION, Ok(Value::Text(format!("OpenCL {version} x"))));
        device.insert(&key::CL_DEVICE_EXTENSIONS, Ok(Value::Text(extensions.into())));
        if let Some(names) = features {
            let named =
                |name: &&str| NamedVersion { name: name.to_string(), version: Version::V3_0 };
            let list = Value::NamedVersions(names.iter().map(named).collect());
            device.insert(&key::CL_DEVICE_OPENCL_C_FEATURES, Ok(list));
        }
        device
    }

    fn output(device: &DeviceProperties, defined: &[&str]) -> Vec<u8> {
        let result = |one: &Macro| u32::from(defined.contains(&one.name.as_str())).to_ne_bytes();
        macros(device).iter().flat_map(result).collect()
    }

    #[test]
    fn only_an_extension_of_the_language_needs_a_macro() {
        let device = device("1.2", "cl_khr_icd cl_khr_fp64 cl_khr_fp16 cl_x_y", None);
        assert!(
            MacroKernel
                .judge(0, &device, &output(&device, &["cl_khr_fp16", "cl_khr_fp64"]))
                .is_ok()
        );
        let failed = MacroKernel.judge(0, &device, &output(&device, &["cl_khr_fp16"])).unwrap_err();
        assert_eq!(failed.macros, ["cl_khr_fp64"]);
        assert_eq!(MacroKernel.checks(&device)[1], (FEATURES.into(), false));
        assert_eq!(MacroKernel.launch(&device).options, "-w");
    }

    #[test]
    fn features_must_agree_both_ways() {
        let device = device("3.0", "", Some(&["__opencl_c_images", "__opencl_c_of_a_vendor"]));
        let defined = output(&device, &["__opencl_c_images", "__opencl_c_pipes"]);
        assert_eq!(
            MacroKernel.judge(1, &device, &defined).unwrap_err().details[1..],
            [
                "__opencl_c_of_a_vendor is claimed, and not defined",
                "__opencl_c_pipes is defined, and not claimed"
            ]
        );
        assert_eq!(MacroKernel.launch(&device).options, "-w -cl-std=CL3.0");
    }

    #[test]
    fn a_driver_cannot_write_our_source_or_pass_by_running_nothing() {
        let device = device("3.0", "", Some(&["x\n#include \"y\"", "1x", ""]));
        let launch = MacroKernel.launch(&device);
        assert!(!launch.source.contains("include") && !launch.source.contains("1x"));
        assert!(MacroKernel.judge(1, &device, &launch.output).is_err());
    }
}
