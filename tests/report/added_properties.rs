//! The registry's queries that the original clinfo lacks.

use crate::support::*;
use std::collections::BTreeSet;

fn keys(script: Script, options: &[&str]) -> BTreeSet<String> {
    let report = Host::of([script]).run(&[&["--json"], options].concat()).json();
    let objects = [&report["platforms"][0], &report["devices"][0]["online"][0]];
    objects.iter().flat_map(|object| object.as_object().unwrap().keys().cloned()).collect()
}

#[test]
fn every_query_is_asked() {
    let host = Host::of([Script::plain()]);
    host.run(&["-A", "--raw"]).ok();
    let asked: BTreeSet<_> =
        host.take_calls().into_iter().filter(|call| call.contains(':')).collect();
    let expected: BTreeSet<_> =
        Script::queries().map(|(object, id)| format!("{object}:{id:04x}")).collect();
    // The registry's 229, and 12 that only drivers' own headers have.
    assert_eq!(expected.len(), 241);
    assert_eq!(asked, expected);
}

#[test]
fn they_appear_when_promised() {
    let without = keys(Script::rich().extensions(""), &[]);
    for (extension, added) in [
        ("cl_khr_kernel_clock", &["CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR"][..]),
        ("cl_khr_unified_svm", &["CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR"]),
        ("cl_khr_integer_dot_product", &["CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES"]),
        ("cl_img_mem_properties", &["CL_DEVICE_MEMORY_CAPABILITIES_IMG"]),
        (
            "cl_khr_spirv_queries",
            &[
                "CL_DEVICE_SPIRV_CAPABILITIES",
                "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS",
                "CL_DEVICE_SPIRV_EXTENSIONS",
            ],
        ),
        (
            "cl_khr_command_buffer_multi_device",
            &[
                "CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR",
                "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR",
            ],
        ),
    ] {
        assert_eq!(
            keys(Script::rich().extensions(extension), &[])
                .difference(&without)
                .collect::<Vec<_>>(),
            added
        );
    }
}

#[test]
fn opencl_3_1_keeps_the_old_keys_and_answers_to_both_names() {
    let script = Script::rich().extensions("").text("device", 0x102F, "OpenCL 3.1 x");
    let all = keys(script.clone(), &[]);
    assert!(
        all.contains("CL_DEVICE_UUID_KHR")
            && all.contains("CL_DEVICE_SPIRV_EXTENSIONS")
            && !all.contains("CL_DEVICE_UUID")
    );
    let host = Host::of([script]);
    let only_key = |pattern| {
        host.run(&["--prop", pattern])
            .ok()
            .lines()
            .map(|line| line.split_whitespace().nth(1).unwrap().to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(only_key("CL_DEVICE_MAX_WORK_GROUP_SIZES"), ["CL_DEVICE_MAX_WORK_ITEM_SIZES"]);
    assert_eq!(only_key("CL_DEVICE_MAX_WORK_GROUP_SIZE"), ["CL_DEVICE_MAX_WORK_GROUP_SIZE"]);
    assert_eq!(only_key("CL_DEVICE_UUID"), ["CL_DEVICE_UUID_KHR"]);
    assert_eq!(only_key("CL_DEVICE_SPIRV_EXTENSIONS_KHR"), ["CL_DEVICE_SPIRV_EXTENSIONS"]);
}

#[test]
fn sub_device_queries_need_all_props() {
    let script = Script::plain().uints("device", 0x1047, &[1]);
    assert!(!keys(script.clone(), &[]).contains("CL_DEVICE_REFERENCE_COUNT"));
    let answered = keys(script.clone(), &["-a"]);
    assert!(
        answered.contains("CL_DEVICE_REFERENCE_COUNT")
            && !answered.contains("CL_DEVICE_PARENT_DEVICE")
    );
    assert!(keys(script, &["-A"]).contains("CL_DEVICE_PARENT_DEVICE"));
}
