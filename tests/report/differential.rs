//! Against Debian's clinfo, run on the same drivers.

use super::comparison::{assert_same_json, assert_same_text};
use crate::support::*;

/// Properties that Debian's release does not have. They show with `-a` or `-A`.
const ADDED: &[&str] = &[
    "Integer dot product inputs",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES",
    "Accelerated for 8-bit",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT",
    "Accelerated for packed 4x8-bit",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED",
    "Parent device",
    "CL_DEVICE_PARENT_DEVICE",
    "Partitioned",
    "CL_DEVICE_PARTITION_TYPE",
    "Reference count",
    "CL_DEVICE_REFERENCE_COUNT",
    "Parent device (ext)",
    "CL_DEVICE_PARENT_DEVICE_EXT",
    "Partitioned (ext)",
    "CL_DEVICE_PARTITION_STYLE_EXT",
    "Reference count (ext)",
    "CL_DEVICE_REFERENCE_COUNT_EXT",
    "Scheduling controls (IMG)",
    "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG",
    "SPIR-V extended instruction sets",
    "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS",
    "SPIR-V extensions",
    "CL_DEVICE_SPIRV_EXTENSIONS",
    "SPIR-V capabilities",
    "CL_DEVICE_SPIRV_CAPABILITIES",
    "Index of the platform",
    "CL_DEVICE_PLATFORM",
    "Max host read pipes (Intel)",
    "CL_DEVICE_MAX_HOST_READ_PIPES_INTEL",
    "Max host write pipes (Intel)",
    "CL_DEVICE_MAX_HOST_WRITE_PIPES_INTEL",
    "External memory assume linear img handle types",
    "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
    "Memory capabilities (IMG)",
    "CL_DEVICE_MEMORY_CAPABILITIES_IMG",
    "Safety memory size (IMG)",
    "CL_DEVICE_SAFETY_MEM_SIZE_IMG",
    "SVM with work-group protection (IMG)",
    "CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG",
    "Enqueue with work-group protection (IMG)",
    "CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG",
    "Unified SVM types",
    "CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR",
    "Half-precision Floating-point atomic capabilities",
    "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT",
    "Single-precision Floating-point atomic capabilities",
    "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT",
    "Double-precision Floating-point atomic capabilities",
    "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT",
    "Platform Unloadable",
    "CL_PLATFORM_UNLOADABLE_KHR",
    "Platform Command buffer capabilities",
    "CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR",
    "Platform SVM types",
    "CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR",
    "Supported queue properties",
    "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR",
    "Number of sync devices",
    "CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR",
    "Sync devices",
    "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR",
    "Kernel clock capabilities",
    "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR",
];

/// What differs on purpose on a real driver.
fn corrected(driver: Real) -> &'static [&'static str] {
    match driver {
        // It sets a bit for double precision that the original drops.
        Real::Pocl => &["Double-precision Floating-point support", "CL_DEVICE_DOUBLE_FP_CONFIG"],
        Real::Rusticl | Real::Clover | Real::Oclgrind => &[],
    }
}

const OPTIONS: &[&str] = &[
    "",
    "--raw",
    "--json",
    "--raw --human",
    "-l",
    "-l --raw",
    "-a",
    "--raw -a",
    "-A",
    "--raw -A",
    "--offline",
    "--null-platform -l",
    "--prop name",
    "--prop CL_DEVICE_TYPE",
    "--prop max-work --json",
    "--prop name -l",
];

const SELECTIONS: &[&str] =
    &["-d 0:0", "-d0:0 --raw", "--device 0:0 --json", "-d 0:0 -l", "-d 0:0 --prop vendor"];

fn compare(host: &Host, options: &[&str], corrected: &[&str]) {
    for options in options {
        let words: Vec<_> = options.split_whitespace().collect();
        let theirs = run(host.program(tools::reference()).args(&words)).expect_status(0).stdout;
        let ours = host.run(&words).ok();
        let added = if words.contains(&"-a") || words.contains(&"-A") { ADDED } else { &[] };
        let same = if words.contains(&"--json") { assert_same_json } else { assert_same_text };
        same(
            &ours,
            &theirs,
            &[added, corrected].concat(),
            &format!("clinfo {options} under {:?}", host.loader),
        );
    }
}

fn compare_real(driver: Real) {
    let host = Host::real(&[driver]);
    host.run(&["-l"]).prints("Device #0");
    compare(&host, &[OPTIONS, SELECTIONS].concat(), corrected(driver));
}

#[test]
fn pocl() {
    compare_real(Real::Pocl);
}

#[test]
fn rusticl() {
    compare_real(Real::Rusticl);
}

#[test]
fn clover() {
    compare_real(Real::Clover);
}

#[test]
fn oclgrind() {
    compare_real(Real::Oclgrind);
}

/// rusticl and Clover share the suffix `MESA`.
#[test]
fn real_drivers_together() {
    for loader in Loader::BOTH {
        let host = Host::new(loader).with_real(&[Real::Rusticl, Real::Clover]);
        compare(&host, &["", "--raw", "--json", "-l", "-d 1:0 --raw"], &[]);
    }
}

fn compare_scripted(scripts: &[Script], more: &[&str]) {
    for loader in Loader::BOTH {
        // The original gives up on a NULL platform that NVIDIA's loader refuses.
        let usable =
            |options: &&str| loader == Loader::OclIcd || !options.contains("--null-platform");
        let options: Vec<_> = OPTIONS.iter().chain(more).copied().filter(usable).collect();
        compare(&Host::new(loader).with(scripts.to_vec()), &options, &[]);
    }
}

#[test]
fn twelve_devices() {
    compare_scripted(&[Script::plain().devices(12)], &["-d 0:11 --raw", "-d 0:3 -l"]);
}

#[test]
fn a_long_suffix_beside_a_short_one() {
    compare_scripted(
        &[Script::plain().devices(2), Script::named("ARatherLongSuffix")],
        &["-d 0:1 --raw", "-d 1:0 --raw"],
    );
}

#[test]
fn a_shared_suffix() {
    compare_scripted(&[Script::plain(), Script::plain()], &[]);
}

#[test]
fn a_missing_suffix() {
    // ocl-icd drops such a platform.
    let host = Host::new(Loader::Nvidia)
        .with([Script::named("A"), Script::plain().text("platform", 0x0904, "")]);
    compare(&host, &["", "--raw", "--prop name"], &[]);
    host.run(&["--raw"]).prints("[P1/0]");
}

#[test]
fn no_devices() {
    compare_scripted(&[Script::plain().devices(0)], &[]);
    compare_scripted(&[Script::plain(), Script::named("Empty").devices(0)], &[]);
    compare_scripted(&[Script::plain().devices(0), Script::named("Empty").devices(0)], &[]);
}

#[test]
fn no_platforms() {
    compare_scripted(&[], &[]);
}

#[test]
fn offline_devices() {
    let amd = Script::plain()
        .text("platform", 0x0904, "cl_khr_icd cl_amd_offline_devices")
        .line(&["offline", "2"]);
    compare_scripted(
        &[amd],
        &[
            "--offline --raw",
            "--offline --json",
            "--offline -l",
            "--offline -l --raw",
            "--offline -d 0:1 -l",
        ],
    );
}

#[test]
fn every_version_of_opencl() {
    for version in ["1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"] {
        let banner = format!("OpenCL {version} Example");
        let script =
            Script::rich().extensions("cl_amd_fp64 cl_amd_svm").text("platform", 0x0901, &banner);
        // On a 3.1 device we know more; the 3.1 platform brings the note about the loader.
        let script = script.text("device", 0x102F, &banner.replace("3.1", "3.0"));
        compare(&Host::of([script]), &["", "--raw", "--json"], &[]);
    }
    let native = ["CHAR", "SHORT", "INT", "LONG", "HALF", "FLOAT", "DOUBLE"]
        .map(|name| format!("CL_DEVICE_NATIVE_VECTOR_WIDTH_{name}"));
    let oldest = Host::of([Script::plain()
        .text("device", 0x102F, "OpenCL 1.0 x")
        .extensions("cl_APPLE_fp64_basic_ops")]);
    compare(&oldest, &["", "--raw", "--json"], &native.each_ref().map(String::as_str));
}

#[test]
fn refused_queries_and_contexts() {
    let refusing = [0x1002, 0x1036, 0x1011, 0x1026, 0x101B]
        .into_iter()
        .fold(Script::plain(), |script, id| script.without("device", id));
    for code in ["-2", "-5", "-31"] {
        let script = refusing.clone().on("clCreateContext*", &format!("error {code}"));
        compare(&Host::of([script]), &["", "--raw", "--json"], &[]);
    }
}
