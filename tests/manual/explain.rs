use crate::support::*;

fn explain(name: &str) -> Run {
    clinfo(&["explain", name]).expect_status(0)
}

#[test]
fn a_property_has_its_meaning_and_its_facts() {
    let run = explain("CL_DEVICE_MAX_PIPE_ARGS");
    run.prints("The most pipes among one kernel's arguments.");
    assert_eq!(run.value("Id"), "0x1055");
    assert_eq!(run.value("Type"), "number (cl_uint)");
    assert_eq!(run.value("Needs"), "OpenCL 2.0");
    assert_eq!(run.value("In check"), "max-pipe-args");
    assert!(run.value("Minimum").starts_with("at least 16"));
    assert_eq!(explain("image2d-max-width").value("Unit"), "pixels");
    assert_eq!(explain("image-base-address-alignment").value("Unit"), "pixels");
    assert_eq!(explain("warp-size-nv").value("Needs"), "cl_nv_device_attribute_query");
    assert!(explain("type").value("Values").contains("gpu"));
}

#[test]
fn a_property_answers_to_all_its_names() {
    let expected = explain("CL_DEVICE_GLOBAL_MEM_SIZE").stdout;
    for name in ["global_mem_size", "Global-Mem-Size", "memory", "0x101f", "Global memory size"] {
        assert_eq!(explain(name).stdout, expected, "{name}");
    }
    assert_eq!(clinfo(&["explain", "global", "memory", "size"]).ok(), expected);
}

#[test]
fn every_key_of_a_report_is_explained() {
    let report = Host::of([Script::rich()]).run(&["--raw", "-d", "0:0"]).ok();
    let keys: Vec<_> = report.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert!(keys.len() > 150);
    for key in keys.into_iter().step_by(7) {
        let text = explain(key).stdout;
        assert!(text.starts_with(key) && text.lines().nth(1).unwrap().ends_with('.'), "{text}");
    }
}

#[test]
fn rules_and_findings_are_explained() {
    explain("min-image2d-width").prints("(lint rule)").prints("at least 16384");
    explain("driver-not-registered").prints("(doctor finding)");
}

#[test]
fn an_extension_or_feature_has_its_meaning_and_its_queries() {
    let run = explain("CL-KHR-Device-UUID");
    run.prints("cl_khr_device_uuid (extension)").prints("CL_DEVICE_LUID_VALID_KHR\n");
    assert_eq!(run.value("Core in"), "OpenCL 3.1");
    explain("cl_apple_gl_sharing").prints("cl_APPLE_gl_sharing").prints("none of a platform");
    explain("__opencl_c_pipes").prints("(OpenCL C feature)").prints("CL_DEVICE_PIPE_SUPPORT\n");
    clinfo(&["explain", "cl_acme_teleport"]).expect_status(2).complains("has no description");
}

#[test]
fn every_extension_and_feature_of_a_real_report_is_explained() {
    let report = staged::human();
    let words = report.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let names: std::collections::BTreeSet<_> =
        words.filter(|word| word.starts_with("cl_") || word.starts_with("__opencl_c_")).collect();
    assert!(names.len() > 30);
    let run = explain(&Vec::from_iter(names.clone()).join(" "));
    for name in names {
        run.prints(&format!("{name} ("));
    }
}

#[test]
fn an_error_is_found_by_its_name_or_its_number_in_any_form() {
    let expected = explain("CL_INVALID_VALUE");
    assert_eq!(expected.value("Code"), "-30");
    for name in ["-30", "30", "invalid_value", "0xFFFFFFE2", "<get CL_DEVICE_NAME : error -30>"] {
        assert_eq!(explain(name).stdout, expected.stdout, "{name}");
    }
    assert_eq!(clinfo(&["explain", "error", "-30", "--color=never"]).ok(), expected.stdout);
    explain("-1010").prints("ADAPTER_KHR (error code)").prints("DEVICE_INTEL (error code)");
    clinfo(&["explain", "-25"]).expect_status(2).complains("-25 is no error code");
}

#[test]
fn part_of_a_name_lists_the_matches_and_a_slip_gets_a_suggestion() {
    explain("svm").prints("  CL_DEVICE_SVM_CAPABILITIES\n").prints("  svm-required\n");
    clinfo(&["explain", "globl-mem-size"]).expect_status(2).complains("global-mem-size");
}

#[test]
fn it_fits_80_columns() {
    let mut command = Host::of([]).command(&["explain", "max-mem-alloc-size", "--color=never"]);
    let shown = run_on_terminal_of(80, command.current_dir("/")).stdout;
    assert!(shown.contains("Minimum") && shown.lines().all(|line| line.trim_end().len() <= 80));
}
