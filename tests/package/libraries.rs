use super::tree::*;
use crate::support::{clinfo, run, run_with_input};
use std::process::Command;

const FIRST: &str = "/usr/lib/my/private/libfirst.so.1";
const SECOND: &str = "/usr/lib/my/private/libsecond.so.1";

/// Whether the real dynamic linker opens the driver where it lies.
fn really_loads(tree: &Tree) -> bool {
    let program = tree.path("/open");
    if !program.exists() {
        let code =
            "#include <dlfcn.h>\nint main(int n, char **v) { return !dlopen(v[1], RTLD_NOW); }";
        let mut gcc = Command::new("gcc");
        run_with_input(gcc.args(["-xc", "-", "-ldl", "-o"]).arg(&program), code.as_bytes()).ok();
    }
    run(Command::new(program).env_clear().arg(tree.path(DRIVER))).status == 0
}

#[test]
fn rpath_is_inherited_and_runpath_is_not_as_in_the_real_linker() {
    let tree = Tree::new();
    tree.library(SECOND, "", &[]);
    let (rpath, runpath) = ("-Wl,--disable-new-dtags", "-Wl,--enable-new-dtags");
    for (of_driver, of_first, loads) in [
        (rpath, &[][..], true),
        (runpath, &[], false),
        (runpath, &[runpath, "-Wl,-rpath,${ORIGIN}"], true),
        (rpath, &[runpath, "-Wl,-rpath,$ORIGIN/nowhere"], false),
    ] {
        tree.library(FIRST, "", &[&[&*format!("@{SECOND}")], of_first].concat());
        tree.driver("", &[&format!("@{FIRST}"), of_driver, "-Wl,-rpath,$ORIGIN/private"]);
        assert_eq!(really_loads(&tree), loads);
        if loads {
            tree.passes();
        } else {
            tree.has("error dependency-not-found", "libmy.so.1 -> libfirst.so.1 -> libsecond.so.1");
        }
    }
}

#[test]
fn a_dependency_must_have_the_versions_and_symbols_as_in_the_real_linker() {
    let tree = Tree::new();
    let first = |code: &str, version: &str| {
        tree.write("/map", format!("{version} {{ global: *; }};"));
        tree.library(FIRST, code, &["-Wl,--version-script,@/map"]);
    };
    first("void work(void) {}", "NEW");
    let flags = [&*format!("@{FIRST}"), "-Wl,-rpath,$ORIGIN/private"];
    tree.driver("void work(void); void use(void) { work(); }", &flags).passes();
    assert!(really_loads(&tree));
    for (code, version, words) in
        [("void work(void) {}", "OLD", "needs NEW"), ("void rest(void) {}", "NEW", "work@NEW")]
    {
        first(code, version);
        assert!(!really_loads(&tree));
        tree.has("error library-does-not-load", words);
    }
}

#[test]
fn another_architecture_is_passed_over_and_a_file_that_is_no_library_is_not() {
    let tree = Tree::new();
    tree.library(FIRST, "", &[]);
    tree.driver("", &[&format!("@{FIRST}"), "-Wl,-rpath,$ORIGIN:$ORIGIN/private"]);
    let mut foreign = std::fs::read(tree.path(FIRST)).unwrap();
    foreign[18] = 243;
    tree.write("/usr/lib/my/libfirst.so.1", &foreign).passes();
    assert!(really_loads(&tree));
    tree.write("/usr/lib/my/libfirst.so.1", "INPUT(-lfirst)")
        .has("error library-does-not-load", "no ELF");
    assert!(!really_loads(&tree));
    tree.remove("/usr/lib/my/libfirst.so.1").write(FIRST, foreign);
    tree.has("error library-does-not-load", "built for riscv64");
}

#[test]
fn a_runpath_into_the_build_tree_does_not_count() {
    let tree = Tree::with_driver("", &["-Wl,-rpath,/build/my/obj"]);
    tree.has("warning build-path", "/build/my/obj");
    tree.library(FIRST, "", &[])
        .driver("", &[&format!("@{FIRST}"), "-Wl,-rpath,@/usr/lib/my/private"]);
    assert!(really_loads(&tree));
    assert_eq!(
        faults(&tree.check(&["--json"])),
        ["error dependency-not-found", "warning build-path"]
    );
}

#[test]
fn the_library_must_be_a_driver() {
    let tree = Tree::with_driver("", &[]);
    tree.library(DRIVER, "", &[]).has("error driver-rejected", "clGetExtensionFunctionAddress");
    tree.library(DRIVER, "", &["-lOpenCL"])
        .has("error driver-rejected", "clGetExtensionFunctionAddress");
    tree.library(DRIVER, "void clGetExtensionFunctionAddress(void) {}", &[]);
    tree.has("error driver-rejected", "clIcdGetPlatformIDsKHR");
    tree.write(DRIVER, std::fs::read("/usr/bin/env").unwrap())
        .has("error library-does-not-load", "program");
    tree.write(ICD, "libOpenCL.so.1").has("error driver-rejected", "is an ICD loader");
}

#[test]
fn exports_that_clash_are_warnings() {
    let llvm = "void LLVMContextCreate(void) {}";
    let tree = Tree::with_driver(llvm, &[]);
    tree.has("warning driver-clash", "LLVMContextCreate");
    tree.driver(llvm, &["-Wl,--default-symver"]).passes();
    let api = "void clFinish(void) {} void *table[] = { clFinish };";
    tree.driver(api, &[]).has("warning exports-opencl-api", "clFinish");
    tree.driver(api, &["-Wl,-Bsymbolic-functions"]).passes();
}

#[test]
fn nothing_outside_the_root_counts() {
    let (tree, root) = (Tree::new(), Tree::new());
    let check = || faults(&tree.check(&["--json", "--root", root.top()]));
    tree.driver("", &["-nostdlib", "-l:libz.so.1"]);
    assert_eq!(check(), ["error dependency-not-found"]);
    root.link("/usr/lib/libz.so.1", &format!("{}/libz.so.1", system_libraries()));
    assert_eq!(check(), ["error dependency-not-found"]);
    // The package has a directory where the root has a link.
    root.link("/lib", "usr/lib").link("/usr/lib/libz.so.1", "/usr/lib/libz.so.1.3");
    tree.library("/lib/libz.so.1.3", "", &["-nostdlib", "-Wl,-soname,libz.so.1"]);
    assert!(check().is_empty());
}

#[test]
fn musl_inherits_a_runpath_and_has_its_own_list_of_directories() {
    let root = Tree::new();
    let check = || faults(&root.check(&["--json", "--root", root.top()]));
    root.library("/lib/ld-musl-any.so.1", "", &["-nostdlib", "-Wl,-soname,libc.musl-any.so.1"]);
    root.library(SECOND, "", &["-nostdlib"]).library(
        FIRST,
        "",
        &["-nostdlib", &format!("@{SECOND}")],
    );
    let first = format!("@{FIRST}");
    root.driver("", &["-nostdlib", "@/lib/ld-musl-any.so.1", &first, "-Wl,-rpath,$ORIGIN/private"]);
    assert!(check().is_empty());
    root.write(ICD, "libmy.so.1").write("/etc/ld.so.conf", "/usr/lib/my\n");
    assert_eq!(check(), ["error library-not-found"]);
    root.write("/etc/ld-musl-any.path", "/lib:/usr/lib/my\n");
    assert!(check().is_empty());
}

#[test]
fn the_real_drivers_get_the_files_that_the_real_linker_gives_them() {
    for name in ["pocl", "rusticl", "mesa"] {
        let checked = clinfo(&["package", "--json", &format!("/etc/OpenCL/vendors/{name}.icd")]);
        assert!(faults(&checked).is_empty(), "{}", checked.stdout);
        let driver = &checked.json()["drivers"][0];
        let listing = run(Command::new("ldd")
            .env_remove("LD_LIBRARY_PATH")
            .arg(driver["path"].as_str().unwrap()))
        .ok();
        let real = listing.split_whitespace().filter(|word| word.starts_with('/'));
        let mut real: Vec<_> = real.map(|path| std::fs::canonicalize(path).unwrap()).collect();
        // What the driver opens later comes after these.
        let ours = driver["loads"].as_array().unwrap()[..real.len()].iter();
        let mut ours: Vec<_> =
            ours.map(|path| std::path::PathBuf::from(path.as_str().unwrap())).collect();
        real.sort();
        ours.sort();
        assert_eq!(ours, real);
    }
}

#[test]
fn a_driver_for_another_architecture_needs_a_root_for_it() {
    let (tree, root) = (Tree::with_driver("", &[]), Tree::new());
    let for_riscv = |path: std::path::PathBuf| {
        let mut library = std::fs::read(path).unwrap();
        library[18] = 243;
        library
    };
    tree.write(DRIVER, for_riscv(tree.path(DRIVER)));
    tree.has("error library-does-not-load", "give such a system as --root");
    tree.driver("", &["-nostdlib", "-l:libz.so.1"]).write(DRIVER, for_riscv(tree.path(DRIVER)));
    let zlib = "/usr/lib/riscv64-linux-gnu/libz.so.1";
    root.library(zlib, "", &["-nostdlib"]).write(zlib, for_riscv(root.path(zlib)));
    tree.check(&["--strict", "--root", root.top()]).expect_status(0).prints("riscv64");
}

#[test]
fn what_dlopen_cannot_take_is_an_error_as_in_the_real_linker() {
    let variable =
        |size: u32| format!("__thread char own[{size}]; char *get(void) {{ return own; }}");
    let tree = Tree::new();
    for (size, model, loads) in
        [(64, "initial-exec", true), (4096, "global-dynamic", true), (4096, "initial-exec", false)]
    {
        tree.driver(&variable(size), &[&format!("-ftls-model={model}")]);
        assert_eq!(really_loads(&tree), loads);
        if loads {
            tree.passes();
        } else {
            tree.has("error library-does-not-load", "4096 bytes of static TLS");
        }
    }
    tree.driver("", &["-fsanitize=address"]).has("error library-does-not-load", "AddressSanitizer");
    assert!(!really_loads(&tree));
    tree.driver("", &["-Wl,--filter,libgone.so.1"]).has("error dependency-not-found", "libgone");
    assert!(!really_loads(&tree));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn each_build_in_glibc_hwcaps_is_checked() {
    let (tree, better) = (Tree::new(), "/usr/lib/my/private/glibc-hwcaps/x86-64-v2/libfirst.so.1");
    tree.library(FIRST, "void work(void) {}", &[]).library(better, "void work(void) {}", &[]);
    let flags = [&*format!("@{FIRST}"), "-Wl,-rpath,$ORIGIN/private"];
    tree.driver("void work(void); void use(void) { work(); }", &flags).passes();
    tree.library(better, "", &[]).has("error library-does-not-load", "glibc-hwcaps/x86-64-v2");
    assert!(!really_loads(&tree));
    tree.library(better, "void work(void) {}", &[]).remove(FIRST);
    tree.has("warning dependency-not-found", "Ship a build for all processors");
    assert!(really_loads(&tree));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn platform_has_two_values_on_x86_64() {
    let (tree, first) = (Tree::new(), "/usr/lib/my/x86_64/libfirst.so.1");
    tree.library(first, "", &[])
        .driver("", &[&format!("@{first}"), "-Wl,-rpath,$ORIGIN/$PLATFORM"]);
    tree.has("warning dependency-not-found", "haswell");
    tree.link("/usr/lib/my/haswell", "x86_64").passes();
    assert!(really_loads(&tree));
}

#[test]
fn lib_stands_for_the_real_directory_of_the_c_library() {
    let (tree, root) = (Tree::new(), Tree::new());
    root.library("/usr/lib/libc.so.6", "", &["-nostdlib"]).link("/usr/lib64", "lib");
    tree.library("/opt/lib/libmy.so", ENTRY_POINTS, &["-nostdlib"])
        .write(ICD, "/opt/$LIB/libmy.so");
    tree.check(&["--strict", "--root", root.top()]).expect_status(0);
}
