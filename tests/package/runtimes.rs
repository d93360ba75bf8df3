//! What real runtimes open late. A file of the tree hides this machine's, so a dangling link takes one away.

use super::tree::*;
use crate::support::{clinfo, run};
use std::path::Path;
use std::process::Command;

fn installed(pattern: &str) -> Vec<String> {
    let paths = glob::glob(pattern).unwrap().map(|path| path.unwrap().display().to_string());
    let paths: Vec<_> = paths.collect();
    assert!(!paths.is_empty(), "{pattern} is missing: run `make test`");
    paths
}

fn registering(name: &str) -> Tree {
    let (tree, path) = (Tree::new(), format!("/etc/OpenCL/vendors/{name}.icd"));
    tree.write(&path, std::fs::read(&path).unwrap());
    tree
}

#[test]
fn intel_needs_its_compiler() {
    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/intel-driver");
    assert!(driver.exists(), "Intel's driver is missing: run `make test-tools`");
    let compiler = Tree::new();
    let check = || clinfo(&["package", driver.to_str().unwrap(), compiler.top()]);
    let [igc, front_end] =
        ["libigc", "libigdfcl"].map(|name| format!("{}/{name}.so.1", system_libraries()));
    compiler.link(&igc, "gone").link(&front_end, "gone");
    check()
        .expect_status(1)
        .prints("intel-opencl/libigdrcl.so (Intel, x86-64)")
        .prints("error[dependency-not-found]: libigdrcl.so opens libigc.so.1 when it starts");
    compiler.library(&igc, "", &[]).library(&front_end, "void CIFCreateMain(void) {}", &[]);
    check().expect_status(1).prints("looks up CIFCreateMain");
    compiler.library("/libllvm.so.14", "", &[]).library(
        &igc,
        "void CIFCreateMain(void) {}",
        &["@/libllvm.so.14"],
    );
    check().expect_status(1).prints("libigdrcl.so -> libigc.so.1 -> libllvm.so.14");
    compiler.library(&igc, "void CIFCreateMain(void) {}", &[]);
    check().expect_status(0).prints("0 errors, 0 warnings, 0 notes");
}

#[test]
fn mesa_needs_libclc_and_clangs_headers_and_a_registration_for_each_driver() {
    let tree = Tree::of_package("mesa-opencl-icd");
    tree.passes();
    tree.remove("/etc/OpenCL/vendors/rusticl.icd").has("error driver-not-registered", "Rusticl");
    tree.write("/etc/OpenCL/vendors/rusticl.icd", "libMesaOpenCL.so.1");
    tree.check(&[]).expect_status(1).prints("driver-not-registered");
    registering("rusticl")
        .write("/usr/lib/clc/spirv64-mesa3d-.spv", "")
        .has("error dependency-not-found", "libclc");
    let tree = registering("rusticl");
    for header in installed("/usr/lib/llvm-*/lib/clang/*/include/opencl-c-base.h") {
        tree.link(std::fs::canonicalize(header).unwrap().to_str().unwrap(), "gone");
    }
    tree.has("error dependency-not-found", "Clang's headers");
}

#[test]
fn pocl_needs_its_modules_headers_kernel_library_and_linker() {
    let module = format!("{}/pocl/libpocl-devices-pthread.so", system_libraries());
    let kernel_library = installed("/usr/share/pocl/kernel-*.bc").remove(0);
    for path in [&module, &kernel_library, "/usr/share/pocl/include/_clang_opencl.h", "/usr/bin/ld"]
    {
        let name = path.rsplit('/').next().unwrap();
        registering("pocl").link(path, "gone").has("error dependency-not-found", name);
    }
}

#[test]
fn a_library_of_kernels_that_is_cut_short_is_an_error() {
    let bitcode = installed("/usr/share/pocl/kernel-*.bc").remove(0);
    for (name, path) in [("pocl", &*bitcode), ("rusticl", "/usr/lib/clc/spirv64-mesa3d-.spv")] {
        let start = &std::fs::read(path).unwrap()[..1 << 16];
        registering(name).write(path, start).has("error dependency-not-found", "cut short");
    }
}

#[test]
fn an_optional_module_is_no_error() {
    let tree = registering("pocl");
    let module = format!("{}/pocl/libpocl-devices-cuda.so", system_libraries());
    tree.library("/libabsent.so.1", "", &[]).library(&module, "", &["@/libabsent.so.1"]);
    tree.check(&["--strict"]).expect_status(0).prints("note[optional-part-unusable]");
}

#[test]
fn nvidias_and_rocms_libraries_are_those_that_the_driver_names() {
    for (driver, late) in [
        ("libnvidia-opencl.so.1", "libnvidia-ptxjitcompiler.so.77"),
        ("libamdocl64.so", "libamd_comgr.so.77"),
    ] {
        let tree = Tree::new();
        let code = format!(
            "{ENTRY_POINTS} const char *late[] = {{ \"{late}\", \"librocprofiler64.so.77\" }};"
        );
        tree.library(&format!("/usr/lib/{driver}"), &code, &[]).write(ICD, driver);
        tree.has("error dependency-not-found", late);
        tree.library(&format!("/usr/lib/{late}"), "", &[]).passes();
    }
}

#[test]
fn pocls_linker_needs_its_own_libraries() {
    let tree = registering("pocl");
    tree.library("/libbfd-gone.so", "", &[]).write("/main.c", "int main(void) {}");
    for kind in ["-pie", "-no-pie"] {
        let mut gcc = Command::new("gcc");
        gcc.args([kind, "-Wl,--no-as-needed", "-o"]).arg(tree.place("/usr/bin/ld"));
        run(gcc.args([tree.path("/main.c"), tree.path("/libbfd-gone.so")])).ok();
        tree.chmod("/usr/bin/ld", 0o755)
            .has("error dependency-not-found", "runs ld, which needs libbfd-gone.so");
    }
}

#[test]
fn each_of_clovers_drivers_needs_its_own_files_of_libclc() {
    let tree = Tree::new();
    let code =
        format!("{ENTRY_POINTS} const char *late[] = {{ \"/opt/clc/\", \"/opt/gallium-pipe\" }};");
    tree.library("/opt/libMesaOpenCL.so.1", &code, &[]).write(ICD, "/opt/libMesaOpenCL.so.1");
    tree.link("/opt/clc/cedar-r600--.bc", &installed("/usr/share/pocl/kernel-*.bc")[0]);
    tree.library("/opt/gallium-pipe/pipe_r600.so", "", &[]).passes();
    tree.library("/opt/gallium-pipe/pipe_radeonsi.so", "", &[])
        .has("error dependency-not-found", "amdgcn");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn any_one_of_pocls_variants_shows_that_all_are_needed() {
    let tree = Tree::new();
    tree.library("/opt/lib/libpocl.so.2", ENTRY_POINTS, &[]).write(ICD, "/opt/lib/libpocl.so.2");
    let bitcode = installed("/usr/share/pocl/kernel-*.bc").remove(0);
    tree.link("/opt/share/pocl/kernel-x86_64-linux-haswell.bc", &bitcode).passes();
    tree.link("/opt/share/pocl/kernel-x86_64-linux-avx512.bc", &bitcode)
        .has("error dependency-not-found", "sse2");
}

#[test]
fn a_wrapper_has_the_needs_of_the_runtime_that_it_is_linked_with() {
    let tree = Tree::new();
    tree.library(DRIVER, "", &["-l:libpocl.so.2"]).write(ICD, DRIVER).passes();
    tree.link("/usr/share/pocl/include/_kernel.h", "gone")
        .has("error dependency-not-found", "_kernel.h");
}

#[test]
fn pocl_finds_its_files_by_the_path_that_is_built_in_when_it_is_moved() {
    let tree = Tree::new();
    let library = std::fs::read(format!("{}/libpocl.so.2", system_libraries())).unwrap();
    tree.write("/opt/my/lib/libpocl.so.2", library).write(ICD, "/opt/my/lib/libpocl.so.2");
    tree.link("/opt/my/lib/pocl", &format!("{}/pocl", system_libraries())).passes();
}
