use super::tree::*;
use crate::support::clinfo;

#[test]
fn a_spoiled_file_is_an_error() {
    let tree = Tree::with_driver("", &[]);
    tree.passes();
    for (text, words) in [
        (format!("{DRIVER}\r\n"), "CRLF"),
        (format!("\u{feff}{DRIVER}"), "byte-order mark"),
        (format!("{DRIVER} \n"), "stray space"),
        (format!("# Ours\n{DRIVER}\n"), "more than one line"),
        (String::new(), "is empty"),
    ] {
        tree.write(ICD, text).has("error icd-file-spoiled", words);
    }
    tree.write(ICD, format!("{DRIVER}\n\n")).has("warning icd-file-spoiled", "ocl-icd takes it");
    tree.link(ICD, "my.icd").has("error icd-file-spoiled", "loop of links");
    tree.link(ICD, "../../../../../../etc/passwd")
        .has("error icd-file-spoiled", "names no library");
    assert!(!tree.check(&[]).stdout.contains("root:"));
}

#[test]
fn what_only_root_can_read_is_an_error() {
    let tree = Tree::with_driver("", &[]);
    for (path, closed, open, fault) in [
        (ICD, 0o640, 0o644, "error icd-file-spoiled"),
        ("/etc/OpenCL", 0o700, 0o755, "error icd-file-not-read"),
        ("/etc/OpenCL/vendors", 0o711, 0o755, "error icd-file-not-read"),
        (DRIVER, 0o600, 0o644, "error library-does-not-load"),
        ("/usr/lib/my", 0o750, 0o755, "error library-does-not-load"),
    ] {
        tree.chmod(path, closed).has(fault, &format!("Install {path} "));
        tree.chmod(path, open);
    }
}

#[test]
fn a_registration_that_no_loader_sees_is_an_error() {
    let tree = Tree::with_driver("", &[]);
    tree.remove(ICD).has("error driver-not-registered", DRIVER);
    for (path, fault) in [
        ("/usr/etc/OpenCL/vendors/my.icd", "error icd-file-not-read"),
        ("/etc/OpenCL/vendors/my/my.icd", "error icd-file-not-read"),
        ("/etc/OpenCL/vendors/my.ICD", "error icd-file-spoiled"),
        ("/etc/OpenCL/vendors/my", "error icd-file-spoiled"),
    ] {
        let _ = std::fs::remove_dir(tree.path("/etc/OpenCL/vendors/my"));
        tree.write(path, DRIVER).has(fault, path);
        tree.remove(path);
    }
    tree.write("/usr/share/my/my.icd", DRIVER).link(ICD, "/usr/share/my/my.icd").passes();
    tree.write("/etc/OpenCL/vendors/again.icd", DRIVER)
        .has("warning duplicate-registration", "again");
    Tree::new().has("error driver-not-registered", "no .icd file");
}

#[test]
fn the_name_must_hold_on_a_users_machine() {
    let tree = Tree::with_driver("", &[]);
    tree.write(ICD, format!("{}{DRIVER}", tree.top())).has("error build-path", DRIVER);
    tree.write(ICD, "/build/my-1.0/obj/libmy.so.1").has("error build-path", DRIVER);
    tree.write(ICD, &DRIVER[1..]).has("error library-not-found", "relative");
    tree.write(ICD, "libmy.so.1").has("error library-not-found", DRIVER);
    tree.write("/etc/ld.so.conf.d/my.conf", "/usr/lib/my # ours\n").passes();

    tree.write(ICD, "libmy.so").has("error development-name", DRIVER);
    tree.link("/usr/lib/my/libmy.so", "libmy.so.1").has("warning development-name", "libmy.so.1");
    // The build machine has the development package, and the user does not.
    let mesa = Tree::new();
    mesa.write(ICD, "libMesaOpenCL.so").has("error development-name", "not in the trees");
}

#[test]
fn the_systems_driver_does_not_stand_in_for_the_packages() {
    let tree = Tree::new();
    tree.library("/opt/my/libpocl.so.2", ENTRY_POINTS, &[]).write(ICD, "libpocl.so.2");
    tree.has("error library-not-found", "Write /opt/my/libpocl.so.2");
}

#[test]
fn a_link_into_the_staging_tree_dangles_once_installed() {
    let tree = Tree::with_driver("", &[]);
    tree.link("/usr/lib/libmy.so.1", &format!("{}{DRIVER}", tree.top())).write(ICD, "libmy.so.1");
    tree.has("error library-not-found", "which is not there");
    tree.link("/usr/lib/libmy.so.1", DRIVER).passes();
}

#[test]
fn a_prefix_is_judged_at_its_own_path() {
    let conda = Tree::new();
    conda.library("/lib/libmy.so.1", ENTRY_POINTS, &[]).write("/conda-meta/history", "");
    conda.write(ICD, format!("{}/lib/libmy.so.1", conda.top())).passes();
    conda.write(ICD, "libmy.so.1").passes();
    conda.write(ICD, "/home/conda/feedstock/lib/libmy.so.1").has("error build-path", "feedstock");

    conda.remove("/conda-meta/history").write(ICD, format!("{}/lib/libmy.so.1", conda.top()));
    std::fs::remove_dir(conda.path("/conda-meta")).unwrap();
    conda.has("warning icd-file-not-read", "OCL_ICD_VENDORS");

    let nix = Tree::new();
    nix.library("/nix/store/abc-my/lib/libmy.so.1", ENTRY_POINTS, &[]);
    nix.write(&format!("/nix/store/abc-my{ICD}"), "/nix/store/abc-my/lib/libmy.so.1");
    clinfo(&["package", "--strict", nix.path("/nix/store/abc-my").to_str().unwrap()]).ok();
}

#[test]
fn an_image_needs_a_loader_and_a_current_cache() {
    let image = Tree::with_driver("", &["-nostdlib"]);
    image.write("/etc/os-release", "ID=debian\n");
    let check = || faults(&image.check(&["--json", "--root", image.top()]));
    assert_eq!(check(), ["error no-loader"]);
    image.library("/usr/lib/libOpenCL.so.1", "", &["-nostdlib"]);
    image.write(ICD, "libmy.so.1").write("/etc/ld.so.conf", "/usr/lib/my\n");
    assert!(check().is_empty());
    image.write("/etc/ld.so.cache", std::fs::read("/etc/ld.so.cache").unwrap());
    assert_eq!(check(), ["error library-not-found"]);
}

#[test]
fn an_images_loader_must_load_and_suit_a_driver() {
    let image = Tree::with_driver("", &["-nostdlib"]);
    let check = || faults(&image.check(&["--json", "--root", image.top()]));
    let loader = "/usr/lib/libOpenCL.so.1";
    image.write("/etc/os-release", "").library(loader, "", &["-nostdlib", "-l:libz.so.1"]);
    assert_eq!(check(), ["error dependency-not-found"]);
    let mut foreign = std::fs::read(image.path(loader)).unwrap();
    foreign[18] = 243;
    image.write(loader, foreign);
    assert_eq!(check(), ["error no-loader"]);
}

#[test]
fn a_driver_that_is_installed_in_the_build_directory_is_a_warning() {
    let (tree, library) = (Tree::new(), "/build/my/pkg/usr/lib/libmy.so.1");
    tree.library(library, ENTRY_POINTS, &[])
        .write(ICD, library)
        .has("warning build-path", "DESTDIR");
}

#[test]
fn a_library_that_is_given_with_its_tree_is_checked_at_its_place_there() {
    let tree = Tree::with_driver("", &[]);
    tree.check(&["--strict", tree.path(DRIVER).to_str().unwrap()]).expect_status(0);
}
