//! The text is complete, safe for a terminal and a shell, and fit for a bug report.

use super::machine::{AMD, INTEL, Machine, gpu_driver, no_platform};
use super::stage::on_terminal;
use crate::support::{Loader, Script, clinfo, run};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

#[test]
fn the_text_shows_drivers_gpus_and_findings() {
    let machine = Machine::new(Loader::OclIcd);
    machine.gpu(2, (INTEL, 0x56a0), "i915");
    machine.gpu(3, (AMD, 0x73bf), "amdgpu");
    machine.driver("libamdocl64", gpu_driver("Radeon", AMD, 3));
    machine.driver("libnvidia-opencl", no_platform());
    let run = machine.run(&[]).expect_status(0);
    run.prints("libamdocl64.so\n    works, with 1 device\n    device 0:0  Radeon GPU\n");
    run.prints("libnvidia-opencl.so\n    has no hardware here\n");
    run.prints(
        "
GPUs
  Intel GPU 8086:56a0 at 0000:02:00.0, kernel driver i915
    no OpenCL device
  AMD GPU 1002:73bf at 0000:03:00.0, kernel driver amdgpu
    device 0:0  Radeon GPU

warning[no-runtime]: No OpenCL runtime for Intel GPUs is installed
  | The Intel GPU 8086:56a0 at 0000:02:00.0 has no OpenCL device
  fix: Install Intel's runtime (compute-runtime)
         apt install intel-opencl-icd
   or: Install Mesa's rusticl
         apt install mesa-opencl-icd
         export RUSTICL_ENABLE=iris
       To make it last, put the export in ~/.profile, and log in again

0 errors, 1 warning, 0 notes
",
    );
}

#[test]
fn no_user_home_host_or_unrelated_variable_is_shown_and_the_fix_still_works() {
    let mut machine = Machine::working(Loader::OclIcd);
    machine.file("/proc/sys/kernel/hostname", "wonderland.example.org\n");
    let last_words = "stderr alice@wonderland: no licence for wonderland.example.org";
    let script = Script::plain().on("load", last_words).on("load", "abort");
    let library = machine.install("/home/alice liddell/lib/driver.so", script);
    let file = machine.file("/home/alice liddell/vendors/own.icd", &library);
    machine.set("OCL_ICD_VENDORS", file.parent().unwrap());
    machine.set("HOME", machine.path("/home/alice liddell"));
    machine.set("USER", "alice");
    machine.set("API_TOKEN", "hunter2");
    for options in [&[][..], &["--json"], &["--markdown"], &["--save", "-"]] {
        let run = machine.run(options).expect_status(1);
        run.prints("$HOME/lib/driver.so").prints("$USER@$HOSTNAME");
        for secret in ["alice", "liddell", "wonderland", "example.org", "hunter2"] {
            assert!(!run.stdout.contains(secret) && run.stderr.is_empty(), "{secret}: {run:#?}");
        }
    }
    machine.after_fix(&machine.doctor(), "driver-crash", 0).finds(&["error no-device"]);
    assert!(file.with_extension("icd.disabled").exists());
}

#[test]
fn odd_text_stays_text() {
    for name in ["it's $(touch ran) `touch ran`", "a\x1b[2J\nerror[forged]: 'b\\"] {
        let machine = Machine::new(Loader::OclIcd);
        machine.driver("named", Script::named(name));
        machine.host.register(name, "/nonexistent/$(touch ran).so");
        let text = machine.run(&[]).expect_status(1).stdout;
        assert!(!text.contains('\x1b') && !text.contains("\nerror[forged]"), "{text}");
        machine.after_fix(&machine.doctor(), "library-not-found", 1).finds(&[]);
        assert!(!machine.host.path("ran").exists());
    }
}

#[test]
fn a_sysroot_that_is_no_directory_is_bad_usage() {
    clinfo(&["doctor", "--sysroot", "/nonexistent"]).expect_status(2).complains("not a directory");
}

#[test]
fn a_name_that_is_not_utf_8_survives_in_a_fix() {
    let machine = Machine::working(Loader::OclIcd);
    let library = machine.host.library("bad", Script::plain().on("load", "abort"));
    let file = machine.host.vendors().join(OsStr::from_bytes(b"caf\xe9.icd"));
    std::fs::write(&file, library).unwrap();
    machine.run(&[]).prints(r"caf\xe9.icd");
    machine.after_fix(&machine.doctor(), "driver-crash", 0).finds(&[]);
    assert!(file.with_extension("icd.disabled").exists());
}

#[test]
fn markdown_keeps_a_drivers_words_inside_its_block() {
    let machine = Machine::working(Loader::OclIcd);
    machine.driver("bad", Script::plain().on("load", "stderr ``` # Hello").on("load", "abort"));
    let run = machine.run(&["--markdown"]).expect_status(1);
    run.prints("**clinfo doctor:** 1 error, ").prints("\n\n````text\n").prints("``` # Hello");
    assert!(run.prints("System: Linux").stdout.ends_with("\n````\n"));
}

#[test]
fn a_command_that_was_fitted_to_a_terminal_still_works() {
    let machine = Machine::working(Loader::OclIcd);
    let library = machine.host.library("bad", Script::plain().on("load", "abort"));
    machine.host.register("it's a driver's file", &library);
    let facts = machine.host.path("facts.json").display().to_string();
    machine.run(&["--save", &facts]).expect_status(1);
    let text = on_terminal(&facts);
    let command: Vec<_> = text.lines().skip_while(|line| !line.contains(" mv ")).take(3).collect();
    let length = 1 + command.iter().take_while(|line| line.ends_with('\\')).count();
    assert!(length > 1, "{text}");
    run(Command::new("sh").args(["-c", &command[..length].join("\n")])).ok();
    machine.doctor().finds(&[]);
}
