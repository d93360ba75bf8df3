//! A GPU container whose drivers are named only in `OCL_ICD_FILENAMES`.

use super::machine::{Machine, NVIDIA, cpu_driver, gpu_driver};
use crate::support::Loader;

/// As a sandbox shows it, without a PCI bus; and with the host's GPUs, of which it has one.
fn containers(loader: Loader) -> [Machine; 2] {
    [false, true].map(|shows_bus| {
        let mut machine = Machine::new(loader);
        if shows_bus {
            (1..4).for_each(|bus| machine.gpu(bus, (NVIDIA, 0x2330), "nvidia"));
            machine.remove("/dev/nvidia1");
            machine.remove("/dev/nvidia3");
        }
        for node in ["/dev/nvidia2", "/dev/nvidiactl", "/dev/nvidia-uvm"] {
            machine.file(node, "");
        }
        let nvidia = "/usr/local/nvidia/lib64/libnvidia-opencl.so.1";
        let nvidia = machine.install(nvidia, gpu_driver("H100", NVIDIA, 2));
        let pocl = machine.install("/usr/lib/libpocl.so.2", cpu_driver("PoCL"));
        machine.set("OCL_ICD_FILENAMES", format!("{pocl}:{nvidia}"));
        machine.set("KUBERNETES_SERVICE_HOST", "cluster");
        machine
    })
}

#[test]
fn as_it_comes_nothing_is_wrong() {
    for machine in containers(Loader::Nvidia) {
        let verdict = machine.doctor();
        assert_eq!(verdict.finds(&[]).device_count(), 2);
        assert!(verdict.list("gpus").iter().any(|gpu| gpu["devices"][0]["name"] == "H100 GPU"));
    }
}

#[test]
fn ocl_icd_ignores_the_variable() {
    for machine in containers(Loader::OclIcd) {
        let verdict = machine.doctor();
        assert_eq!(verdict.0["findings"][0]["id"], "filenames-variable-ignored");
        verdict.says("filenames-variable-ignored", "offers H100 GPU");
        let fixed = machine.after_fix(&verdict, "filenames-variable-ignored", 0);
        assert_eq!(fixed.finds(&[]).device_count(), 2);
    }
}

#[test]
fn without_the_variable_nothing_names_the_library() {
    for mut machine in Loader::BOTH.into_iter().flat_map(containers) {
        machine.set("OCL_ICD_FILENAMES", "");
        let verdict = machine.doctor();
        assert_eq!(verdict.0["findings"][0]["id"], "driver-not-registered");
        verdict.says("driver-not-registered", "lib64/libnvidia-opencl.so.1 is installed");
        for fix in [1, 0] {
            assert_eq!(
                machine.after_fix(&verdict, "driver-not-registered", fix).fate("nvidia"),
                "works"
            );
        }
    }
}
