//! Drivers that loaders drop silently, and drivers named twice or never.

use super::machine::{AMD, Machine, cpu_driver, gpu_driver, set_mode};
use super::verdict::Verdict;
use crate::support::{Loader, Script};

#[test]
fn stray_bytes_in_an_icd_file() {
    let cases = [
        ("", "\r\n", "CRLF"),
        ("\u{feff}", "\n", "byte-order mark"),
        ("", " \n", "stray space"),
        (" ", "", "stray space"),
    ];
    for machine in Machine::both() {
        let library = machine.host.library("driver", Script::plain());
        for (before, after, words) in cases {
            std::fs::write(machine.host.path("vendors/a.icd"), [before, &library, after].concat())
                .unwrap();
            let verdict = machine.doctor();
            verdict
                .finds(&["error icd-file-spoiled", "error no-device"])
                .says("icd-file-spoiled", words);
            machine.after_fix(&verdict, "icd-file-spoiled", 0).finds(&[]);
        }
    }
}

#[test]
fn a_blank_line_matters_only_to_khronos_loaders() {
    let [ocl_icd, nvidia] = Loader::BOTH.map(|loader| {
        let machine = Machine::working(loader);
        machine.host.register("a", &(machine.host.library("driver", Script::plain()) + "\n"));
        machine.doctor()
    });
    ocl_icd.finds(&[]);
    nvidia.finds(&["error icd-file-spoiled"]).says("icd-file-spoiled", "more than one line");
}

#[test]
fn a_file_that_is_misnamed_unreadable_or_no_text() {
    for machine in Loader::BOTH.map(Machine::working) {
        let library = machine.host.library("driver", Script::plain());
        std::fs::write(machine.host.path("vendors/a.ICD"), library).unwrap();
        let verdict = machine.doctor();
        verdict.finds(&["error icd-file-spoiled"]).says("icd-file-spoiled", "lower-case");
        assert_eq!(machine.after_fix(&verdict, "icd-file-spoiled", 0).finds(&[]).device_count(), 2);

        set_mode(&machine.host.path("vendors/a.icd"), 0o200);
        let verdict = machine.doctor();
        verdict.finds(&["error icd-file-spoiled"]).says("icd-file-spoiled", "cannot be read");
        machine.after_fix(&verdict, "icd-file-spoiled", 0).finds(&[]);

        std::fs::write(machine.host.path("vendors/a.icd"), b"\xff\xfel\0i\0b\0").unwrap();
        machine.doctor().says("icd-file-spoiled", "is in UTF-16");
    }
}

#[test]
fn an_empty_file_is_skipped_by_ocl_icd_and_hangs_nvidias_loader() {
    for (loader, severity) in [(Loader::OclIcd, "warning"), (Loader::Nvidia, "error")] {
        let machine = Machine::working(loader);
        std::fs::write(machine.host.path("vendors/a.icd"), "").unwrap();
        let verdict = Verdict::of(machine.run(&["--json", "--timeout", "3"]));
        verdict
            .finds(&[&format!("{severity} icd-file-spoiled")])
            .says("icd-file-spoiled", "no name");
        assert_eq!(verdict.fate("healthy"), "works");
    }
}

#[test]
fn a_path_that_an_upgrade_left_stale() {
    for machine in Loader::BOTH.map(Machine::working) {
        machine.gpu(3, (AMD, 0x73bf), "amdgpu");
        machine.install("/opt/rocm-6.2/lib/libamdocl64.so", gpu_driver("ROCm", AMD, 3));
        machine
            .host
            .register("amd", machine.path("/opt/rocm-6.1/lib/libamdocl64.so").to_str().unwrap());
        let verdict = machine.doctor();
        verdict.finds(&["error library-not-found"]).says("library-not-found", "rocm-6.2");
        assert_eq!(
            machine.after_fix(&verdict, "library-not-found", 0).finds(&[]).fate("rocm-6.2"),
            "works"
        );
    }
}

#[test]
fn a_leftover_file_for_absent_hardware_is_no_error() {
    let machine = Machine::working(Loader::OclIcd);
    machine.host.register("nvidia", "/nonexistent/libnvidia-opencl.so.1");
    machine.doctor().finds(&["warning library-not-found"]);
}

#[test]
fn a_dependency_that_is_missing_or_too_old() {
    for machine in Loader::BOTH.map(Machine::working) {
        let build_dependency = |version: &str| {
            let versions = machine.file("/sdk/versions", &format!("{version} {{ needed; }};"));
            let option =
                format!("-Wl,-soname,libneeded.so,--version-script={}", versions.display());
            machine.compile("/sdk/libneeded.so", "int needed;", &[&option])
        };
        let dependency = build_dependency("NEEDED_2");
        let source = "extern int needed; int get(void) { return needed; }";
        machine.host.register("a", &machine.compile("/sdk/libdriver.so", source, &[&dependency]));
        let verdict = machine.doctor();
        verdict
            .finds(&["error dependency-not-found"])
            .says("dependency-not-found", "needs libneeded.so");

        build_dependency("NEEDED_1");
        // The library is no driver, so the fix that finds it brought no device, and comes second.
        let verdict = machine.after_fix(&verdict, "dependency-not-found", 1);
        verdict
            .finds(&["error library-does-not-load"])
            .says("library-does-not-load", "newer system library");
    }
}

#[test]
fn a_32_bit_library() {
    for machine in Loader::BOTH.map(Machine::working) {
        let library = machine.compile("/lib32/libdriver.so", "int unrelated;", &[]);
        let mut bytes = std::fs::read(&library).unwrap();
        bytes[4] = 1; // ELFCLASS32
        std::fs::write(&library, bytes).unwrap();
        machine.host.register("a", &library);
        machine
            .doctor()
            .finds(&["error library-does-not-load"])
            .says("library-does-not-load", "word size");
    }
}

#[test]
fn an_undefined_function_stops_only_an_eager_loader() {
    let [ocl_icd, nvidia] = Loader::BOTH.map(|loader| {
        let machine = Machine::working(loader);
        let source = "void absent(void); void call(void) { absent(); }";
        machine.host.register("a", &machine.compile("/lib/libdriver.so", source, &["-Wl,-z,lazy"]));
        machine.doctor()
    });
    ocl_icd.finds(&["error driver-rejected"]).says("driver-rejected", "entry points");
    nvidia
        .finds(&["error library-does-not-load"])
        .says("library-does-not-load", "undefined symbol: absent");
}

#[test]
fn a_platform_that_a_loader_refuses() {
    for machine in Loader::BOTH.map(Machine::working) {
        machine.driver("odd", Script::plain().without("platform", 0x0920));
        machine.doctor().finds(&["error driver-rejected"]).says("driver-rejected", "SUFFIX");

        machine.driver("odd", Script::plain().text("platform", 0x0904, "cl_other"));
        let mut verdict = machine.doctor();
        if machine.host.loader == Loader::OclIcd {
            verdict.says("driver-rejected", "cl_khr_icd");
            verdict = machine.after_fix(&verdict, "driver-rejected", 0);
        }
        assert_eq!(verdict.finds(&[]).fate("odd"), "works");
    }
}

#[test]
fn two_files_that_name_one_library() {
    for (loader, severity) in [(Loader::OclIcd, "warning"), (Loader::Nvidia, "note")] {
        let machine = Machine::working(loader);
        std::os::unix::fs::symlink("healthy.so", machine.host.path("link.so")).unwrap();
        std::os::unix::fs::symlink("healthy.so.script", machine.host.path("link.so.script"))
            .unwrap();
        machine.host.register("link", machine.host.path("link.so").to_str().unwrap());
        let verdict = machine.doctor();
        assert_eq!(verdict.finding("duplicate-registration")["severity"], severity);
        assert_eq!(
            machine.after_fix(&verdict, "duplicate-registration", 0).finds(&[]).device_count(),
            1
        );
    }
}

#[test]
fn one_gpu_twice_is_odd_only_under_two_copies_of_a_runtime() {
    let machine = Machine::new(Loader::OclIcd);
    machine.gpu(3, (AMD, 0x73bf), "amdgpu");
    machine.driver("first", gpu_driver("ROCm", AMD, 3));
    machine.driver("second", gpu_driver("rusticl", AMD, 3));
    assert_eq!(machine.doctor().finds(&[]).0["gpus"][0]["devices"].as_array().unwrap().len(), 2);
    machine.driver("second", gpu_driver("ROCm", AMD, 3));
    machine.doctor().finds(&["warning duplicate-device"]);
}

#[test]
fn nothing_is_installed() {
    for machine in Machine::both() {
        machine
            .doctor()
            .finds(&["error no-device"])
            .says("no-device", "apt install pocl-opencl-icd");
    }
}

#[test]
fn a_driver_that_was_set_aside_is_not_missed() {
    let machine = Machine::working(Loader::OclIcd);
    let library = machine.install("/usr/lib/libpocl.so.2", cpu_driver("PoCL"));
    machine.doctor().finds(&["warning driver-not-registered"]);
    std::fs::write(machine.host.path("vendors/pocl.icd.disabled"), library).unwrap();
    machine.doctor().finds(&[]);
}
