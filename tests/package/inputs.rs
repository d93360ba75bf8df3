//! Bad input, and the options for CI.

use super::tree::*;
use crate::support::{clinfo, junit, run, tools};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

#[test]
fn what_cannot_be_checked_is_bad_usage() {
    let tree = Tree::new();
    tree.write("/a.deb", "!<arch>\ndebian-binary")
        .write("/b", b"\xed\xab\xee\xdb")
        .write("/c.txt", "");
    tree.link("/loop", "loop");
    run(Command::new("mkfifo").arg(tree.path("/pipe.icd"))).ok();
    for (name, words) in [
        ("/a.deb", "dpkg-deb -x"),
        ("/b", "rpm2cpio"),
        ("/c.txt", "not a directory, an .icd file or a library"),
        ("/pipe.icd", "regular file"),
        ("/loop", "symbolic links"),
        ("/absent", "No such file"),
    ] {
        clinfo(&["package", tree.path(name).to_str().unwrap()]).expect_status(2).complains(words);
    }
    tree.check(&["--root", "/nonexistent"]).expect_status(2).complains("--root");
    tree.check(&["--allow", "build-pth"]).expect_status(2).complains("did you mean build-path?");
}

#[test]
fn a_single_file_is_checked_too() {
    let tree = Tree::with_driver("", &[]);
    let [library, icd] = [DRIVER, ICD].map(|path| tree.path(path).display().to_string());
    clinfo(&["package", &library]).expect_status(0).prints("note[not-checked]");
    clinfo(&["package", &icd]).expect_status(1).prints("library-not-found");
}

#[test]
fn a_pipe_a_loop_or_a_huge_file_gets_a_finding() {
    let tree = Tree::with_driver("", &[]);
    let library = std::fs::read(tree.path(DRIVER)).unwrap();
    std::fs::File::options().write(true).open(tree.path(DRIVER)).unwrap().set_len(1 << 36).unwrap();
    tree.passes();
    tree.write(DRIVER, &library[..library.len() / 4])
        .has("error library-does-not-load", "cut short");
    tree.link(DRIVER, "libmy.so.1").has("error library-not-found", "loop of links");
    run(Command::new("mkfifo").arg("-m644").arg(tree.place(DRIVER))).ok();
    tree.has("error library-does-not-load", "not a regular file");
    run(Command::new("mkfifo").arg("-m644").arg(tree.place(ICD))).ok();
    tree.has("error icd-file-spoiled", "not a regular file");
}

#[test]
fn no_damage_to_a_library_ends_the_check() {
    let tree = Tree::with_driver(
        "#include <stdio.h>\nvoid say(void) { puts(\"x\"); }",
        &["-Wl,-z,noseparate-code"],
    );
    let (library, root) = (std::fs::read(tree.path(DRIVER)).unwrap(), Tree::new());
    let mut random = fastrand::Rng::with_seed(21);
    for _ in 0..100 {
        let mut damaged = library.clone();
        for _ in 0..12 {
            let start = random.usize(4..4096);
            damaged[start..start + random.usize(1..9)]
                .fill(random.choice([0, 1, 0x7f, 0xff]).unwrap());
        }
        let checked = tree.write(DRIVER, damaged).check(&["--root", root.top()]);
        assert!([0, 1].contains(&checked.status), "{}", checked.stderr);
    }
}

#[test]
fn nothing_is_run_and_names_stay_text() {
    let code = "#include <unistd.h>\n__attribute__((constructor)) void start(void) { _exit(9); }";
    let tree = Tree::with_driver(code, &[]);
    tree.passes();
    let checked = tree.write(ICD, "lib\x1b[2Jmy.so.1").check(&[]).expect_status(1);
    assert!(!checked.stdout.contains('\x1b'));
}

#[test]
fn the_options_for_ci_work_as_in_lint() {
    let tree = Tree::with_driver("", &["-Wl,-rpath,/build/my"]);
    let [known, xml] = ["/known", "/out.xml"].map(|name| tree.path(name).display().to_string());
    tree.check(&[]).expect_status(0);
    tree.check(&["--strict", "--junit", &xml]).expect_status(1);
    assert_eq!(junit::not_passed(&junit::read(xml.as_ref())), ["build-path failure"]);
    tree.check(&["--strict", "--allow", "build-path"])
        .expect_status(0)
        .prints("allowed[build-path]");
    tree.write("/known", "build-path # for now\nno-loader\n");
    tree.check(&["--strict", "--allow-file", &known])
        .expect_status(1)
        .complains("no-loader no longer fires");
    clinfo(&["explain", "build-path"]).expect_status(0).prints("(package finding)");
}

#[test]
fn a_name_that_is_not_utf_8_is_read() {
    let tree = Tree::with_driver("", &[]);
    let odd = tree.path(ICD).with_file_name(OsStr::from_bytes(b"\xfe.icd"));
    std::fs::rename(tree.path(ICD), odd).unwrap();
    tree.passes();
}

#[test]
fn a_file_that_is_given_beside_its_tree_counts_once() {
    let tree = Tree::with_driver("", &[]);
    tree.check(&["--strict", tree.path(ICD).to_str().unwrap()]).expect_status(0);
}

#[test]
fn a_registration_may_start_with_the_linkers_name_for_its_directory() {
    let tree = Tree::new();
    tree.library(&format!("{}/libmy.so.1", system_libraries()), ENTRY_POINTS, &[]);
    tree.write(ICD, "/$LIB/libmy.so.1").passes();
}

#[test]
fn a_directory_that_we_may_not_read_is_not_taken_for_empty() {
    let tree = Tree::with_driver("", &[]);
    // Without these capabilities, modes hold for root too.
    let mut command = Command::new(tools::installed("/usr/bin/setpriv", "util-linux"));
    if tree.path("/").metadata().unwrap().uid() == 0 {
        let dropped = "-dac_override,-dac_read_search";
        command.args(["--bounding-set", dropped, "--inh-caps", dropped]);
    }
    tree.chmod("/etc/OpenCL", 0);
    let checked =
        run(command.args([env!("CARGO_BIN_EXE_clinfo"), "package", "--json", tree.top()]));
    tree.chmod("/etc/OpenCL", 0o755);
    assert_eq!(faults(&checked), ["error icd-file-not-read"]);
    checked.prints("Some directories could not be read");
}
