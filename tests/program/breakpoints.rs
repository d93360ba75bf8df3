//! A program that does much before it comes to OpenCL runs between breakpoints, and is still seen.

use super::site::{Answer, Site, Started, require_root};
use crate::support::{eventually, tools};
use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

const START: &str = "\
import ctypes, os, resource, signal, sys, threading, time
def stops_in(calls):
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
    for _ in range(calls): os.getppid()
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw - before
def ask(loader):
    return loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint())) != 0
def wait_for(file):
    while not os.path.exists(file): time.sleep(0.01)
stops_in(500)
assert stops_in(1000) < 1000, 'this machine lacks debug registers'
";
/// A script that names the loader's file would have all its calls traced, so this runs a module.
const APP: &str = "/usr/bin/python3 -m app";

/// A site whose `app.py` runs these lines once its calls no longer stop it.
fn site_with(lines: &str) -> Site {
    let site = Site::new();
    site.write("app.py", &format!("{START}{lines}\n"));
    site
}

#[test]
fn its_loader_and_its_variables_are_seen() {
    let site = site_with(
        "loader = ctypes.CDLL('libOpenCL.so.' + sys.argv[1])\n\
         os.environ['OCL_ICD_VENDORS'] = 'empty'\n\
         failed = ask(loader)\n\
         os.environ['OCL_ICD_VENDORS'] = 'vendors'\n\
         exit(failed)",
    );
    site.fails(&format!("{APP} 1"), "program-variable").says("OCL_ICD_VENDORS=empty");
    site.fails(&format!("{APP} 2"), "program-misses-loader");
}

#[test]
fn a_loader_of_another_name_is_seen_by_its_search() {
    let site = site_with(
        "os.environ['OCL_ICD_VENDORS'] = sys.argv[1]\n\
         exit(ask(ctypes.CDLL('lib/libcompute.so')))",
    );
    site.shell("cp /usr/lib/x86_64-linux-gnu/libOpenCL.so.1 lib/libcompute.so").expect_status(0);
    site.works(&format!("{APP} vendors")).says("libcompute.so");
    site.fails(&format!("{APP} empty"), "program-variable").says("OCL_ICD_VENDORS=empty");
}

#[test]
fn one_thread_may_open_the_loader_for_another() {
    let site = site_with(
        "loaders = []\n\
         thread = threading.Thread(target=lambda: loaders.append(ctypes.CDLL('libOpenCL.so.1')))\n\
         thread.start(); thread.join()\n\
         os.environ['OCL_ICD_VENDORS'] = sys.argv[1]\n\
         exit(ask(loaders[0]))",
    );
    site.fails(&format!("{APP} empty"), "program-variable").says("OCL_ICD_VENDORS=empty");
    let answer = site.works(&format!("{APP} vendors/pocl.icd"));
    assert!(!answer.ids("note").contains(&"program-never-opens-opencl"));
}

#[test]
fn a_program_that_names_opencl_has_all_its_calls_traced() {
    let site = Site::new();
    site.write(
        "probes.c",
        "#include <unistd.h>\n\
         int main() {\n\
             for (int i = 0; i < 2000; i++) getppid();\n\
             return access(\"/opt/absent/libOpenCL.so\", F_OK) != 0;\n\
         }",
    );
    site.shell("cc -o probes probes.c").expect_status(0);
    site.fails("./probes", "program-misses-loader").says("/opt/absent/libOpenCL.so");

    let busy = "import os, sys\nfor _ in range(2000): os.getppid()\n";
    site.write("fixed.py", &format!("{busy}exit(not os.path.exists('/opt/a/libOpenCL.so'))"));
    site.fails("/usr/bin/python3 fixed.py", "program-misses-loader").says("/opt/a/");
    site.write("told.py", &format!("{busy}exit(not os.path.exists(sys.argv[1]))"));
    site.fails("/usr/bin/python3 told.py /opt/b/libOpenCL.so", "program-misses-loader");
}

#[test]
fn it_keeps_the_signals_that_it_blocks_or_ignores() {
    let site = site_with(
        "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n\
         os.listdir('.'); os.listdir('.')\n\
         exit(signal.SIGTRAP not in signal.pthread_sigmask(signal.SIG_BLOCK, []))",
    );
    site.doctor(APP).says("ended with status 0");
    site.write(
        "ignores.py",
        "import os\nfor _ in range(2000): os.getppid()\nos.listdir('.'); os.kill(os.getpid(), 5)",
    );
    site.doctor("env --ignore-signal=TRAP /usr/bin/python3 ignores.py").says("ended with status 0");
}

#[test]
fn a_daemon_has_the_loader_of_a_parent_that_is_gone() {
    let site = site_with(
        "loader = ctypes.CDLL('libOpenCL.so.1')\n\
         for _ in range(2):\n    parent = os.getpid()\n    if os.fork(): os._exit(0)\n\
         while os.getppid() == parent: pass\n\
         os.environ['OCL_ICD_VENDORS'] = 'empty'\n\
         ask(loader)",
    );
    let answer = site.doctor(APP);
    answer.says("OCL_ICD_VENDORS=empty").has_only_error("program-variable");
}

#[test]
fn it_gets_its_own_trap_and_may_become_a_debugger() {
    let site = site_with(
        "signal.signal(signal.SIGTRAP, lambda *_: print('trapped', flush=True))\n\
         signal.raise_signal(signal.SIGTRAP)\n\
         threading.Thread(target=lambda: (wait_for('traced'), os.listdir('.'))).start()\n\
         child = os.fork()\n\
         if not child: wait_for('traced'); os._exit(0)\n\
         status = ctypes.CDLL(None).ptrace(0x4206, child, None, None)\n\
         open('traced', 'w'); os.waitpid(child, 0); exit(status)",
    );
    let answer = site.doctor(APP);
    answer.says("ended with status 0").says("our tracing stopped").run.complains("trapped");
}

#[test]
fn it_may_become_a_setuid_program() {
    require_root();
    let site = site_with("os.execv('helper', ['id', '-u'])");
    site.shell(&format!("cp {} clinfo; install -o 54321 -m 4755 /usr/bin/id helper", tools::OURS))
        .expect_status(0);
    let as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups";
    let line = format!("{as_nobody} ./clinfo doctor --json --timeout 120 --sysroot root -- {APP}");
    Answer::of(site.shell(&line)).run.complains("\n54321\n");
}

#[test]
fn it_outlives_doctor_without_breakpoints() {
    for (signal, ended_by) in [("INT", None), ("TERM", Some(libc::SIGTERM))] {
        let site = site_with(
            "signal.signal(signal.SIGINT, signal.SIG_IGN)\n\
             open('ready', 'w')\n\
             wait_for('go'); os.listdir('.'); open('done', 'w')",
        );
        let mut command = site.command(&format!("exec env --default-signal $doctor -- {APP}"));
        let [stdout, stderr] = ["out", "err"].map(|name| File::create(site.path(name)).unwrap());
        let mut doctor = Started(command.stdout(stdout).stderr(stderr).spawn().unwrap());
        eventually("the program is ready", || Path::new(&site.path("ready")).exists());
        site.shell(&format!("kill -{signal} {}", doctor.0.id())).expect_status(0);
        let status = doctor.0.wait().unwrap();
        site.write("go", "");
        eventually("the program ends well", || Path::new(&site.path("done")).exists());
        assert_eq!(status.signal(), ended_by);
    }
}
