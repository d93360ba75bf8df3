//! Picking a device for a job, from the shell and from Python.

use super::site::blocks;
use crate::program::site::fetched;
use crate::support::{Host, Real, Run, Script, run, tools};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The second GPU is the best: the third is integrated, and the fourth is unavailable.
fn four_gpus() -> Script {
    let mut script = Script::plain().devices(4);
    for (index, gibibytes) in [8, 16, 32, 64].into_iter().enumerate() {
        let device = format!("device:{index}");
        script = script.ulongs(&device, 0x101F, &[gibibytes << 30]);
        script = script.uints(&device, 0x1035, &[u32::from(index == 2)]);
        script = script.uints(&device, 0x1027, &[u32::from(index != 3)]);
    }
    script
}

fn run_with_clinfo(host: &Host, interpreter: &str, text: &str) -> Run {
    let directory = Path::new(tools::OURS).parent().unwrap();
    let mut command = host.program(interpreter);
    command.env("PATH", format!("{}:/usr/bin:/bin", directory.display()));
    run(command.env("PYTHONPATH", fetched("pypi")).args(["-c", text]))
}

#[test]
fn the_job_gets_the_largest_available_gpu_or_does_not_start() {
    let [shell, python] = blocks("The best device for a job");
    let python = python + "print(device.global_mem_size >> 30)";
    let host = Host::of([four_gpus()]);
    std::fs::write(host.path("job"), "#!/bin/sh\necho \"$@\"\n").unwrap();
    std::fs::set_permissions(host.path("job"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(run_with_clinfo(&host, "/bin/sh", &shell).ok(), "--platform 0 --device 1\n");
    assert_eq!(run_with_clinfo(&host, "/usr/bin/python3", &python).ok(), "16\n");

    let no_gpu = Host::real(&[Real::Pocl]);
    run_with_clinfo(&no_gpu, "/bin/sh", &shell).expect_status(1);
    run_with_clinfo(&no_gpu, "/usr/bin/python3", &python).expect_status(1).complains("no GPU");
}
