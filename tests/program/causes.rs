//! Each way in which a C program gets less than clinfo, and its first fix.

use super::site::{Answer, Site, fetched};
use crate::support::{Real, tools};

#[test]
fn a_launcher_sets_a_variable() {
    let site = Site::new();
    let launcher = "export POCL_DEVICES=none POCL_AFFINITY=1 OTHER=1";
    site.launcher(&format!("{launcher}\n./linked thread"));
    let answer = site.fails("./launch", "program-variable");
    answer.says("linked has POCL_DEVICES=none, which").says("launch, which ended with status 1");
    site.launcher(&format!("{launcher}\n{}\n./linked thread", answer.first_fix()));
    site.shell("./launch").expect_status(0);
}

#[test]
fn a_launcher_drops_the_variable_that_the_device_needs() {
    let site = Site::new();
    site.write("vendors/pocl.icd", &Real::Rusticl.library());
    site.launcher("exec env -i OCL_ICD_VENDORS=\"$OCL_ICD_VENDORS\" sh -c \"$1 ./linked\"");
    let with_variable = |line: &str| site.shell(&format!("RUSTICL_ENABLE=llvmpipe {line}"));
    with_variable("./linked").expect_status(0);
    with_variable("./launch").expect_status(1);
    let answer = Answer::of(with_variable("$doctor --json -- ./launch"));
    answer.says("lacks clinfo's RUSTICL_ENABLE=llvmpipe").has_only_error("program-variable");
    with_variable(&format!("./launch '{};'", answer.first_fix())).expect_status(0);
}

#[test]
fn a_variable_counts_if_the_program_sets_it_in_time() {
    let site = Site::new();
    let answer =
        site.fails("./opens libOpenCL.so.1 OCL_ICD_VENDORS=empty child", "program-variable");
    site.is_mended(&answer, "./opens libOpenCL.so.1 child");
    // The loader has read the one, and the dynamic linker the other.
    site.write("lib/libstdc++.so.6", "");
    site.works("./linked LD_LIBRARY_PATH=lib late");
}

#[test]
fn a_bundle_has_an_old_library_and_deletes_it_when_it_ends() {
    let site = Site::new();
    site.write("old.map", "GLIBCXX_3.4 { global: *; };");
    site.shell(
        "echo 'int old;' | cc -shared -xc - -o old.so -Wl,-soname,libstdc++.so.6,--version-script,old.map && \
         cc -o bundled lister.c -lOpenCL -Wl,--no-as-needed ./old.so -Wl,-rpath,'$ORIGIN/lib'",
    )
    .expect_status(0);
    site.launcher("cp old.so lib/libstdc++.so.6\n./bundled\nstatus=$?\nrm lib/*\nexit $status");
    let answer = site.fails("./launch", "program-brings-library");
    answer.says("lib/libstdc++.so.6").says("GLIBCXX");
    site.is_mended(&answer, "./launch");
}

#[test]
fn the_loader_is_sought_by_a_name_or_a_path_that_is_not_there() {
    let site = Site::new();
    for name in ["libOpenCL.so.2", &site.path("cuda/libOpenCL.so")] {
        let program = format!("./opens {name}");
        site.is_mended(site.fails(&program, "program-misses-loader").says(name), &program);
    }
}

#[test]
fn a_stub_or_a_text_is_no_loader() {
    let site = Site::new();
    let stub = "int clGetPlatformIDs() { return -1001; } int clGetDeviceIDs() { return -1; }";
    let program = "./opens lib/libOpenCL.so";
    for make in [&format!("echo '{stub}' | cc -shared -xc - -o"), "echo 'INPUT(-lOpenCL)' >"] {
        site.shell(&format!("rm -f lib/*; {make} lib/libOpenCL.so")).expect_status(0);
        site.is_mended(&site.fails(program, "program-opens-no-loader"), program);
    }
}

#[test]
fn nvidias_loader_needs_a_final_slash() {
    let site = Site::new();
    let program = format!("./opens {}/libOpenCL.so.1", tools::nvidia_loader().display());
    let setting = format!("export OCL_ICD_VENDORS={};", site.path("vendors"));
    site.shell(&format!("{setting} {program}")).expect_status(1);
    let answer = Answer::of(site.shell(&format!("{setting} $doctor --json -- {program}")));
    answer.has_only_error("program-has-own-loader");
    site.shell(&format!("{setting} {}; {program}", answer.first_fix())).expect_status(0);
}

#[test]
fn a_launcher_limits_the_address_space() {
    let site = Site::new();
    site.launcher("ulimit -c 0; ulimit -n 500; ulimit -S -v 100000\neval \"$1\"\nexec ./linked");
    let answer = site.fails("./launch", "program-limit");
    answer.says("ulimit -v 100000");
    site.shell(&format!("./launch '{}'", answer.first_fix())).expect_status(0);
}

#[test]
fn a_launcher_changes_the_directory() {
    let site = Site::new();
    site.launcher("cd \"$1\" && exec \"$OLDPWD/linked\"");
    site.shell("OCL_ICD_VENDORS=vendors ./launch lib").expect_status(1);
    Answer::of(site.shell("OCL_ICD_VENDORS=vendors $doctor --json -- ./launch lib"))
        .has_only_error("program-directory");
    site.shell("OCL_ICD_VENDORS=vendors ./launch .").expect_status(0);
}

#[test]
fn a_sandbox_lacks_the_registration() {
    let site = Site::new();
    site.launcher("exec unshare -rm sh -c \"mount -t tmpfs none $1 && exec ./linked\"");
    site.fails("./launch vendors", "program-in-sandbox").says("vendors/pocl.icd");
    site.works("./launch empty").says("tried outside of that");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_32_bit_program_needs_a_loader_and_a_driver_of_its_own() {
    let (site, libraries) = (Site::new(), fetched("i386") + "/usr/lib/i386-linux-gnu");
    let compiler = tools::installed("/usr/bin/i686-linux-gnu-gcc", "gcc-i686-linux-gnu");
    site.shell(&format!("{} -DOPENS -o small lister.c", compiler.display())).expect_status(0);
    let program = "env LD_LIBRARY_PATH=lib:more ./small libOpenCL.so.1";
    site.fails(program, "program-architecture").says("no i386 libOpenCL.so.1");
    site.shell(&format!("cp {libraries}/libOpenCL.so.1 lib")).expect_status(0);
    site.fails(program, "program-architecture").says("Install the i386 build of libpocl");

    let install = format!(
        "rm -r lib; ln -s {libraries} lib; ln -s {} more",
        libraries.replace("i386/usr", "i386")
    );
    site.shell(&format!("{install}; {program}")).expect_status(0);
    let answer = site.doctor(program);
    assert_eq!((answer.run.status, answer.devices()), (0, None), "{}", answer.run.stdout);
    assert_eq!(answer.ids("warning"), ["program-not-fully-seen"]);
}

#[test]
fn with_no_device_for_either_the_diagnosis_is_the_ordinary_one() {
    let site = Site::new();
    site.write("vendors/pocl.icd", "libgone.so");
    site.shell("./linked").expect_status(1);
    let (answer, ordinary) = (site.doctor("./linked"), Answer::of(site.shell("$doctor --json")));
    answer.says("gets just what clinfo gets: no working device");
    assert_eq!((answer.run.status, answer.ids("error")), (1, ordinary.ids("error")));
}

#[test]
fn registrations_that_a_launcher_deletes_afterwards_are_no_fault() {
    let site = Site::new();
    site.launcher(
        "mkdir own && trap 'rm -r own' EXIT && cp vendors/* own\n\
         [ -z \"$1\" ] || echo \"$1\" > own/pocl.icd\n\
         OCL_ICD_VENDORS=$PWD/own ./linked",
    );
    site.shell("./launch").expect_status(0);
    let answer = site.doctor("./launch");
    answer.says("own/pocl.icd, which has been deleted");
    assert_eq!((answer.run.status, answer.devices()), (0, None), "{}", answer.run.stdout);

    // No trial can show why, but it was seen to load no driver.
    site.fails("./launch libgone.so", "program-gets-less").says("It did not load libpocl");
}

#[test]
fn a_program_may_look_for_registrations_before_it_has_a_loader() {
    let site = Site::new();
    site.write(
        "app.py",
        "import ctypes, os\n\
         os.path.exists('/etc/OpenCL/vendors')\n\
         loader = ctypes.CDLL('libOpenCL.so.1')\n\
         os.environ['OCL_ICD_VENDORS'] = 'empty'\n\
         exit(loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint())) != 0)\n",
    );
    site.fails("/usr/bin/python3 app.py", "program-variable").says("OCL_ICD_VENDORS=empty");
}

#[test]
fn a_loader_is_named_without_the_detours_of_an_rpath() {
    let site = Site::new();
    site.write("lib/libOpenCL.so", "INPUT(-lOpenCL)");
    let answer = site.fails("./opens empty/../lib/libOpenCL.so", "program-opens-no-loader");
    assert_eq!(answer.json["program"]["loader"], site.path("lib/libOpenCL.so"));
}
