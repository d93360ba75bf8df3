//! GPUs that the kernel shows and OpenCL does not.

use super::machine::{AMD, INTEL, Machine, NVIDIA, gpu_driver, no_platform, set_mode};
use crate::support::{Loader, Script};
use std::os::unix::fs::{MetadataExt, symlink};

/// A working CPU device, and a GPU on bus 3 whose maker's runtime finds nothing.
fn with_missing(vendor: u32) -> Machine {
    let (device, kernel_driver, runtime) = match vendor {
        AMD => (0x67df, "amdgpu", "libamdocl64"),
        INTEL => (0x5917, "i915", "libigdrcl"),
        _ => (0x2330, "nvidia", "libnvidia-opencl"),
    };
    let machine = Machine::working(Loader::OclIcd);
    machine.gpu(3, (vendor, device), kernel_driver);
    machine.driver(runtime, no_platform());
    machine
}

#[test]
fn a_healthy_server_maps_its_gpus_and_raises_no_alarm() {
    for machine in Machine::both() {
        machine.pci("0000:01:00.0", 0x030000, (0x1a03, 0x2000), Some("ast"));
        machine.gpu(2, (INTEL, 0x56a0), "i915");
        machine.pci("0000:05:00.0", 0x020000, (INTEL, 0x1521), Some("igb"));
        machine.pci("0001:c3:00.0", 0x120000, (AMD, 0x74a1), Some("amdgpu"));
        let mut topology = [0; 24];
        (topology[0], topology[21]) = (1, 0xc3);
        let rocm = Script::named("ROCm").extensions("cl_amd_device_attribute_query");
        machine.driver("libamdocl64", rocm.bytes("device", 0x4037, &topology));
        machine.driver("libigdrcl", Script::named("Arc").uints("device", 0x1001, &[INTEL]));
        machine.driver("libnvidia-opencl", no_platform());
        let verdict = machine.doctor();
        let rows = verdict.finds(&[]).list("gpus").iter();
        let rows: Vec<_> =
            rows.map(|gpu| (gpu["devices"][0]["name"].as_str(), gpu["guess"] == true)).collect();
        assert_eq!(rows, [(None, false), (Some("Arc GPU"), true), (Some("ROCm GPU"), false)]);
    }
}

#[test]
fn a_gpu_without_a_runtime_gets_its_distributions_package() {
    let cases = [
        ("ID=debian\nVERSION_ID=12", INTEL, "i915", "apt install intel-opencl-icd"),
        (
            "ID=linuxmint\nID_LIKE=\"ubuntu debian\"",
            NVIDIA,
            "nvidia",
            "libnvidia-compute-570-server",
        ),
        ("ID=fedora\nVERSION_ID=42", AMD, "amdgpu", "dnf install rocm-opencl"),
        ("ID=manjaro\nID_LIKE=arch", NVIDIA, "nvidia", "pacman -S opencl-nvidia"),
        ("ID=slackware", AMD, "amdgpu", "from AMD's own repository"),
    ];
    for (release, vendor, kernel_driver, words) in cases {
        let machine = Machine::working(Loader::OclIcd);
        machine.file("/etc/os-release", release);
        machine.file(
            "/proc/driver/nvidia/version",
            "NVRM version: NVIDIA UNIX x86_64 Kernel Module  570.86.10  Tue",
        );
        machine.gpu(3, (vendor, 0x2330), kernel_driver);
        machine.doctor().finds(&["warning no-runtime"]).says("no-runtime", words);
    }
}

#[test]
fn a_generation_that_the_runtime_dropped() {
    let verdict = with_missing(INTEL).doctor();
    verdict.finds(&["warning gpu-unsupported"]).says("gpu-unsupported", "legacy1");
    assert_eq!(verdict.finding("gpu-unsupported")["guess"], true);

    let amd = with_missing(AMD);
    amd.doctor().says("gpu-unsupported", "gfx8");
    let properties = "gfx_target_version 80003\nlocation_id 768\ndomain 0\n";
    amd.file("/sys/class/kfd/kfd/topology/nodes/1/properties", properties);
    amd.doctor().says("gpu-unsupported", "gfx8").says("gpu-unsupported", "RUSTICL_ENABLE=radeonsi");
}

#[test]
fn a_node_that_only_its_group_may_open() {
    for (vendor, node) in
        [(AMD, "/dev/kfd"), (INTEL, "/dev/dri/renderD131"), (NVIDIA, "/dev/nvidia3")]
    {
        let machine = with_missing(vendor);
        // The owner's bits bind us, since the staged node is ours.
        set_mode(&machine.path(node), 0o060);
        let group = machine.path(node).metadata().unwrap().gid();
        machine.file("/proc/self/status", &format!("Uid:\t1000\nGid:\t{}\nGroups:\t\n", group + 1));
        machine.file("/etc/passwd", "alice:x:1000:1000::/home/alice:/bin/sh\n");
        let expect = |words| {
            machine
                .doctor()
                .finds(&["error no-device-access"])
                .says("no-device-access", node)
                .says("no-device-access", words);
        };
        machine.file("/etc/group", &format!("gpuusers:x:{group}:bob\n"));
        expect("sudo usermod -aG gpuusers");
        machine.file("/etc/group", &format!("gpuusers:x:{group}:bob,alice\n"));
        expect("Log in again");
        machine.file("/.dockerenv", "");
        expect(&format!("--group-add {group}"));
    }
}

#[test]
fn a_node_that_is_missing() {
    let machine = with_missing(NVIDIA);
    machine.remove("/dev/nvidia-uvm");
    machine
        .doctor()
        .finds(&["error device-node-missing"])
        .says("device-node-missing", "nvidia-modprobe -u");

    let machine = with_missing(AMD);
    machine.remove("/dev/kfd");
    machine.file("/run/.containerenv", "");
    machine
        .doctor()
        .finds(&["warning gpu-not-in-container"])
        .says("gpu-not-in-container", "--device /dev/kfd");
}

#[test]
fn a_kernel_driver_that_is_absent_or_another() {
    let cases = [
        (AMD, None, "error", "no-kernel-driver", "started with nomodeset"),
        (NVIDIA, None, "error", "no-kernel-driver", "modprobe nvidia"),
        (NVIDIA, Some("nouveau"), "error", "wrong-kernel-driver", "not nouveau"),
        (AMD, Some("vfio-pci"), "warning", "gpu-reserved", "vfio-pci"),
    ];
    for (vendor, kernel_driver, severity, id, words) in cases {
        let machine = with_missing(vendor);
        machine.remove("/sys/bus/pci/devices/0000:03:00.0/driver");
        machine.pci("0000:03:00.0", 0x030000, (vendor, 1), kernel_driver);
        machine.file("/proc/cmdline", "root=UUID=secret nomodeset quiet\n");
        let verdict = machine.doctor();
        verdict.finds(&[&format!("{severity} {id}")]).says(id, words);
        assert!(!verdict.0.to_string().contains("secret"));
    }
}

#[test]
fn nvidias_module_and_library_disagree() {
    let machine = Machine::working(Loader::Nvidia);
    machine.gpu(3, (NVIDIA, 0x2330), "nvidia");
    machine.install("/usr/lib/libnvidia-opencl.so.570.86.10", no_platform());
    let link = machine.path("/usr/lib/libnvidia-opencl.so.1");
    symlink("libnvidia-opencl.so.570.86.10", &link).unwrap();
    machine.file("/usr/lib/libnvidia-opencl.so.1.script", &no_platform().0);
    machine.host.register("nvidia", link.to_str().unwrap());
    let banner =
        "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  565.57.01  Release Build";
    machine.file("/proc/driver/nvidia/version", banner);
    let verdict = machine.doctor();
    verdict.finds(&["error nvidia-version-mismatch"]);
    verdict.says("nvidia-version-mismatch", "565.57.01, but its library is 570.86.10");
}

#[test]
fn a_variable_that_hides_a_gpu() {
    let cases = [
        (NVIDIA, "CUDA_VISIBLE_DEVICES"),
        (AMD, "ROCR_VISIBLE_DEVICES"),
        (AMD, "GPU_DEVICE_ORDINAL"),
        (INTEL, "ZE_AFFINITY_MASK"),
    ];
    for (vendor, variable) in cases {
        let mut machine = with_missing(vendor);
        machine.set(variable, "7");
        machine
            .doctor()
            .finds(&["warning device-hidden"])
            .says("device-hidden", &format!("unset {variable}"));
    }
}

#[test]
fn gpus_that_a_scheduler_hid_make_one_note() {
    let mut machine = Machine::new(Loader::Nvidia);
    (1..4).for_each(|bus| machine.gpu(bus, (NVIDIA, 0x2330), "nvidia"));
    machine.driver("libnvidia-opencl", gpu_driver("CUDA", NVIDIA, 2));
    machine.set("CUDA_VISIBLE_DEVICES", "1");
    machine
        .doctor()
        .finds(&[])
        .says("device-hidden", "0000:01:00.0")
        .says("device-hidden", "0000:03:00.0");
}

#[test]
fn rusticl_gets_the_name_that_goes_with_the_kernel_driver() {
    for (kernel_driver, name) in
        [("amdgpu", "radeonsi"), ("i915", "iris"), ("xe", "iris"), ("msm_dpu", "freedreno")]
    {
        let mut machine = Machine::new(Loader::OclIcd);
        machine.file("/etc/os-release", "ID=debian\nVERSION_ID=13");
        if name == "freedreno" {
            let file = machine.file("/sys/class/drm/renderD128/device/uevent", "");
            symlink(format!("../{kernel_driver}"), file.with_file_name("driver")).unwrap();
            machine.file("/dev/dri/renderD128", "");
        } else {
            machine.gpu(3, (if name == "iris" { INTEL } else { AMD }, 1), kernel_driver);
        }
        let vendor = if name == "iris" {
            INTEL
        } else if name == "radeonsi" {
            AMD
        } else {
            0x5143
        };
        let need = format!("with -1 RUSTICL_ENABLE={name}");
        machine
            .driver("libRusticlOpenCL", gpu_driver("Mesa", vendor, 3).on("clGetDeviceIDs", &need));
        let expected = ["error rusticl-not-enabled", "error no-device"];
        let fix = format!("export RUSTICL_ENABLE={name}");
        machine.doctor().finds(&expected).says("rusticl-not-enabled", &fix);
        machine.set("RUSTICL_ENABLE", "lp,zink:1");
        let verdict = machine.doctor();
        verdict.finds(&expected).says("rusticl-not-enabled", &format!("=lp,zink:1,{name}"));
        machine.after_fix(&verdict, "rusticl-not-enabled", 0).finds(&[]);
    }
}
