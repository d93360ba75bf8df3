//! Programs from PyPI, conda-forge and Debian.

use super::site::{Answer, Site, fetched};
use crate::support::tools;

const LIST: &str = "-c 'import pyopencl; assert pyopencl.get_platforms()[0].get_devices()'";

#[test]
fn pypis_pyopencl_has_a_loader_of_its_own_and_may_set_variables() {
    let site = Site::new();
    let python = format!("env PYTHONPATH={} /usr/bin/python3", fetched("pypi"));
    site.works(&format!("{python} {LIST}")).says("libs/libOpenCL-");
    let script =
        "import os, pyopencl\nos.environ['OCL_ICD_VENDORS'] = 'empty'\npyopencl.get_platforms()";
    site.write("train.py", script);
    site.fails(&format!("{python} train.py"), "program-variable").says("OCL_ICD_VENDORS=empty");
}

/// clinfo reads the machine's own `/etc/OpenCL/vendors` here.
#[test]
fn condas_pyopencl_reads_only_the_environments_drivers() {
    let (site, prefix) = (Site::new(), fetched("conda"));
    let shell = |line: &str| site.shell(&format!("unset OCL_ICD_VENDORS; {line}"));
    let program = format!("{prefix}/bin/python {LIST}");
    shell(&program).expect_status(1);
    for line in
        [format!("$doctor --json -- {program}"), format!("CONDA_PREFIX={prefix} $doctor --json")]
    {
        let answer = Answer::of(shell(&line));
        answer
            .says("/etc/OpenCL/vendors, which has no driver")
            .has_only_error("program-has-own-loader");
        assert_eq!(answer.first_fix(), "export OCL_ICD_VENDORS=/etc/OpenCL/vendors/");
        shell(&format!("{}; {program}", answer.first_fix())).expect_status(0);
    }
}

#[test]
fn an_environment_with_its_own_driver_needs_none_of_the_systems() {
    let (site, prefix) = (Site::new(), fetched("conda-pocl"));
    let shell = |line: &str| {
        let hide = "unset OCL_ICD_VENDORS; mount -t tmpfs none /etc/OpenCL/vendors";
        site.write("line", &format!("{hide} && {line}"));
        site.shell("unshare -rm sh line")
    };
    let program = format!("{prefix}/bin/python {LIST}");
    shell(&program).expect_status(0);
    for line in
        [format!("$doctor --json -- {program}"), format!("CONDA_PREFIX={prefix} $doctor --json")]
    {
        let answer = Answer::of(shell(&line).expect_status(0));
        assert_eq!(answer.says("clinfo gets none").devices(), Some(1));
        assert_eq!(answer.ids("note").contains(&"no-device"), line.starts_with("CONDA_PREFIX"));
    }
}

#[test]
fn clpeak() {
    let site = Site::new();
    tools::installed("/usr/bin/clpeak", "clpeak");
    site.launcher("export OCL_ICD_VENDORS=/nonexistent\neval \"$1\"\nexec clpeak --platform 99");
    site.shell("./launch").prints("no platforms found");
    let answer = site.doctor("./launch");
    answer.says("clpeak has OCL_ICD_VENDORS=/nonexistent").has_only_error("program-variable");
    let mended = format!("./launch '{}'", answer.first_fix());
    assert!(!site.shell(&mended).stdout.contains("no platforms found"));
    // There is no platform 99, which is the program's own choice.
    site.works(&mended).says("its own choice");
}
