//! The loader is the wrong one, is absent, or looks elsewhere.

use super::machine::{AMD, Machine, cpu_driver, gpu_driver};
use crate::support::{Loader, Script, tools};

const UNUSABLE: [&str; 2] = ["error vendors-variable-unusable", "error no-device"];

#[test]
fn a_list_in_the_vendors_variable() {
    for mut machine in Loader::BOTH.map(Machine::working) {
        machine
            .set("OCL_ICD_VENDORS", format!("/nonexistent:{}", machine.host.vendors().display()));
        let verdict = machine.doctor();
        verdict.finds(&UNUSABLE).says("vendors-variable-unusable", "holds a list");
        machine.after_fix(&verdict, "vendors-variable-unusable", 0).finds(&[]);
    }
}

#[test]
fn a_vendors_variable_that_names_nothing() {
    for mut machine in Machine::both() {
        machine.set("OCL_ICD_VENDORS", "/nonexistent/");
        machine
            .doctor()
            .finds(&UNUSABLE)
            .says("vendors-variable-unusable", "unset OCL_ICD_VENDORS");
    }
}

#[test]
fn only_ocl_icd_takes_a_file_or_a_directory_without_its_slash() {
    for value in ["vendors/healthy.icd", "healthy.so", "vendors"] {
        let [mut ocl_icd, mut nvidia] = Loader::BOTH.map(Machine::working);
        ocl_icd.set("OCL_ICD_VENDORS", ocl_icd.host.path(value));
        assert_eq!(ocl_icd.doctor().finds(&[]).fate("healthy"), "works");

        nvidia.set("OCL_ICD_VENDORS", nvidia.host.path(value));
        let verdict = nvidia.doctor();
        verdict.finds(&UNUSABLE);
        nvidia.after_fix(&verdict, "vendors-variable-unusable", 0).finds(&[]);
    }
}

#[test]
fn a_file_in_a_directory_that_the_loader_does_not_read() {
    for directory in ["/etc/OpenCL/vendors", "/conda/etc/OpenCL/vendors"] {
        for mut machine in Machine::both() {
            machine.set("CONDA_PREFIX", machine.path("/conda"));
            let library = machine.host.library("elsewhere", gpu_driver("Far", AMD, 3));
            machine.file(&format!("{directory}/far.icd"), &library);
            let verdict = machine.doctor();
            verdict.finds(&["error icd-file-not-read", "error no-device"]);
            verdict.says("icd-file-not-read", "offers Far GPU");
            for fix in 0..2 {
                machine.after_fix(&verdict, "icd-file-not-read", fix).finds(&[]);
            }
        }
    }
}

#[test]
fn choosing_drivers_with_the_vendors_variable_is_no_error() {
    let machine = Machine::working(Loader::OclIcd);
    machine.file("/etc/OpenCL/vendors/gpu.icd", &machine.host.library("gpu", Script::plain()));
    machine.doctor().finds(&["warning icd-file-not-read"]);
}

#[test]
fn no_loader() {
    let mut machine = Machine::working(Loader::OclIcd);
    machine.compile("/empty/libOpenCL.so.1", "int unrelated;", &[]);
    machine.set("LD_LIBRARY_PATH", machine.path("/empty"));
    let verdict = machine.doctor();
    verdict.finds(&["error variable-breaks-driver", "error no-loader", "error no-device"]);
    verdict.says("no-loader", "apt install ocl-icd-libopencl1");
    assert!(verdict.0["loader"].is_null());
}

#[test]
fn a_loader_that_hides_another_and_has_no_unversioned_name() {
    let machine = Machine::working(Loader::Nvidia);
    machine.file("/usr/lib/libOpenCL.so.1", "");
    let verdict = machine.doctor();
    verdict.finds(&[]).says("several-loaders", "root/usr/lib/libOpenCL.so.1");
    verdict.says("several-loaders", "nvidia-loader").says("no-loader-link", "ocl-icd-opencl-dev");
    assert_eq!(verdict.0["loader"]["kind"], "khronos");
}

#[test]
fn a_loader_older_than_a_platform() {
    let machine = Machine::new(Loader::Nvidia);
    machine.driver("new", cpu_driver("New").text("platform", 0x0901, "OpenCL 3.1 New"));
    machine
        .doctor()
        .finds(&["warning loader-too-old"])
        .says("loader-too-old", "New has OpenCL 3.1");
}

#[test]
fn a_loader_that_is_older_still_is_no_fix() {
    let machine = Machine::new(Loader::Nvidia);
    machine.driver("new", cpu_driver("New").text("platform", 0x0901, "OpenCL 3.1 New"));
    machine.file("/usr/lib/keep", "");
    machine.compile("/usr/lib/libOpenCL.so.1", "int clGetPlatformIDs(void) { return -1001; }", &[]);
    let verdict = machine.doctor();
    verdict.says("several-loaders", "root/usr/lib/libOpenCL.so.1");
    assert_eq!(verdict.finding("loader-too-old")["fixes"][0]["advice"], "Update the loader");
}

#[test]
fn a_preloaded_opencl_is_no_loader() {
    let mut machine = Machine::working(Loader::OclIcd);
    machine.set("LD_PRELOAD", tools::installed("/usr/lib/oclgrind/liboclgrind-rt.so", "oclgrind"));
    let verdict = machine.doctor();
    verdict.finds(&[]).says("loader-bypassed", "liboclgrind-rt.so");
    assert!(verdict.list("drivers").is_empty());
}

#[test]
fn wsl_and_android() {
    for (marker, id) in [("/dev/dxg", "wsl"), ("/vendor/lib64/libOpenCL.so", "android")] {
        let machine = Machine::working(Loader::OclIcd);
        machine.file(marker, "");
        machine.doctor().finds(&[&format!("warning {id}")]).says(id, marker);
        machine.driver("gpu", Script::plain());
        machine.doctor().finds(&[]);
    }
}

#[test]
fn a_loader_of_the_other_word_size_is_not_a_second_one() {
    let machine = Machine::working(Loader::Nvidia);
    let other_class = if usize::BITS == 64 { '\x01' } else { '\x02' };
    machine.file("/etc/ld.so.conf", "/opt/other\n");
    machine.file("/opt/other/libOpenCL.so.1", "");
    machine.doctor().says("several-loaders", "other/libOpenCL.so.1");
    machine.file(
        "/opt/other/libOpenCL.so.1",
        &format!("\x7fELF{other_class} and the rest of a header"),
    );
    assert!(!machine.run(&[]).stdout.contains("several-loaders"));
}
