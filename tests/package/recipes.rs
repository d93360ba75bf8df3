//! Runs the commands of `docs/packaging.md`. rpmbuild, conda, Nix and Docker only hand theirs to a shell.

use super::tree::*;
use crate::support::{Run, run, tools};
use std::process::Command;

const PAGE: &str = include_str!("../../docs/packaging.md");

fn block(words: &str) -> &'static str {
    let block = PAGE.split("```").skip(1).step_by(2).find(|block| block.contains(words)).unwrap();
    block.split_once('\n').unwrap().1
}

/// The command in a block, to the end of its line.
fn command(words: &str) -> &'static str {
    let block = block(words);
    block[block.find("clinfo package").unwrap()..].lines().next().unwrap()
}

fn shell(directory: &Tree, script: &str) -> Run {
    let ours = std::path::Path::new(tools::OURS).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("PATH", format!("{}:/usr/bin:/bin", ours.display()));
    run(shell.env("HOME", directory.top()).current_dir(directory.top()).args(["-c", script]))
}

#[test]
fn the_step_in_debian_rules_fails_the_build_unless_nocheck_is_set() {
    let (source, tree) = (Tree::new(), Tree::with_driver("", &[]));
    source.write("/rules", block("DEB_BUILD_OPTIONS")).link("/debian/my-opencl-icd", tree.top());
    tools::installed("/usr/bin/make", "make");
    shell(&source, "make -f rules").expect_status(0);
    tree.remove(DRIVER);
    shell(&source, "make -f rules").expect_status(2).prints("library-not-found");
    shell(&source, "DEB_BUILD_OPTIONS=nocheck make -f rules").expect_status(0);
}

#[test]
fn the_autopkgtest_passes_on_pocl() {
    shell(&Tree::new(), &command("Test-Command").replace("my.icd", "pocl.icd")).expect_status(0);
}

#[test]
fn the_checks_of_rpm_conda_and_nix_find_a_missing_library() {
    let (rpm, prefixes) = (Tree::with_driver("", &[]), Tree::new());
    prefixes.write("/conda/conda-meta/history", "");
    let mut scripts = vec![command("%check").replace("%{buildroot}", rpm.top())];
    for (prefix, variable, words) in
        [("/conda", "PREFIX", "commands:"), ("/nix/store/a-my", "out", "doInstallCheck")]
    {
        let library = format!("{prefix}/lib/libmy.so.1");
        prefixes.library(&library, ENTRY_POINTS, &[]);
        prefixes.write(&format!("{prefix}{ICD}"), format!("{}{library}", prefixes.top()));
        scripts.push(format!("{variable}={}{prefix}; {}", prefixes.top(), command(words)));
    }
    for script in &scripts {
        shell(&prefixes, script).expect_status(0);
    }
    rpm.remove(DRIVER);
    prefixes.remove("/conda/lib/libmy.so.1").remove("/nix/store/a-my/lib/libmy.so.1");
    for script in &scripts {
        shell(&prefixes, script).expect_status(1).prints("library-not-found");
    }
}

#[test]
fn the_dockerfile_line_passes_on_this_system() {
    shell(&Tree::new(), command("RUN ")).expect_status(0).prints("(PoCL, ");
}

#[test]
fn two_equal_builds_of_pocl_do_not_differ() {
    let directory = Tree::new();
    let copy = format!(
        "for build in old new; do mkdir $build; cp -a {0}/libpocl.so.* {0}/pocl $build; done",
        system_libraries()
    );
    shell(&directory, &copy).expect_status(0);
    shell(&directory, block("clinfo diff")).expect_status(0);
    shell(&directory, "clinfo new.json -l").prints("Device #0");
}
