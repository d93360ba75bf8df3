//! The rule for every file that a command writes.

use crate::support::{Host, Run, Script, eventually, run, tools};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

/// Each command that writes a file, and a piece of what it writes.
const WRITERS: [(&str, &str); 3] = [
    ("doctor --save", "\"clinfo_doctor_facts\""),
    ("lint --junit", "<testsuites name=\"clinfo lint\""),
    ("selftest --junit", "<testsuites name=\"clinfo selftest\""),
];
const OLD_RESULTS: &str = "<testsuites name=\"old\"/>\n";

/// Runs bash in the host's directory, under `unshare` with these options. `$0` is our binary.
fn shell_under(host: &Host, options: &[&str], script: &str) -> Run {
    let mut command = host.program(tools::installed("/usr/bin/unshare", "util-linux"));
    run(command.args(options).args(["bash", "-c", script, tools::OURS]))
}

fn shell(host: &Host, script: &str) -> Run {
    shell_under(host, &[], script)
}

fn read(host: &Host, name: &str) -> String {
    fs::read_to_string(host.path(name)).unwrap()
}

fn assert_no_temporary_file(host: &Host) {
    assert_eq!(shell(host, "find . -name '.clinfo-*'").ok(), "");
}

#[test]
fn a_file_of_another_kind_is_refused_before_any_driver_is_asked() {
    let host = Host::of([Script::rich()]);
    let others = [
        host.run(&["--json"]).stdout,
        "node-mask # not <testsuites> nor \"clinfo_doctor_facts\"\n".into(),
        r#"{"note": {"clinfo_doctor_facts": 1}}"#.into(),
        "My notes\n{\"clinfo_doctor_facts\": 1}\n".into(),
        "{\"clinfo_doctor_facts\": 1}\nMy notes\n".into(),
        "<?xml version=\"1.0\"?><!-- <testsuites> --><build><testsuites/></build>".into(),
        "<testsuites-plan/>".into(),
        "\0\0\0".into(),
    ];
    host.take_calls();
    for (writer, _) in WRITERS {
        for other in &others {
            fs::write(host.path("file"), other).unwrap();
            let run = shell(&host, &format!("$0 {writer} file")).expect_status(2);
            run.complains("cannot write file: that would overwrite a file that is not");
            assert_eq!((run.stdout.as_str(), &read(&host, "file")), ("", other));
        }
        for path in ["vendors", "absent/file", "absent/", "/dev/stdin < file"] {
            let run = shell(&host, &format!("$0 {writer} {path}")).expect_status(2);
            assert_eq!(run.complains("cannot write").stdout, "");
        }
    }
    assert_eq!(host.take_calls(), [""; 0]);
    assert_no_temporary_file(&host);
}

#[test]
fn facts_and_results_replace_their_own_kind_and_not_each_other() {
    let host = Host::of([]);
    shell(&host, "touch facts results; $0 doctor --save facts; $0 lint --junit results");
    let (facts, results) = (read(&host, "facts"), read(&host, "results"));
    host.run(&["lint", "--junit", "facts"]).expect_status(2);
    host.run(&["doctor", "--save", "results"]).expect_status(2);
    assert_eq!((&read(&host, "facts"), &read(&host, "results")), (&facts, &results));

    host.run(&["selftest", "--junit", "results"]).expect_status(1);
    assert!(read(&host, "results").contains("clinfo selftest"));
    let marked = format!("\u{feff}{facts}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [facts.clone().into_bytes(), marked.into_bytes(), utf16] {
        fs::write(host.path("facts"), bytes).unwrap();
        host.run(&["doctor", "--load", "facts", "--save", "facts"]).expect_status(1);
        assert_eq!(read(&host, "facts"), facts);
    }
}

#[test]
fn streams_are_added_to() {
    let host = Host::of([]);
    for (writer, piece) in WRITERS {
        for script in [
            "WRITE /dev/stdout | cat",
            "WRITE >(cat); wait $!",
            "rm -f fifo; mkfifo fifo; cat fifo & WRITE fifo; wait; test -p fifo || echo replaced",
            "{ echo before; WRITE /dev/stdout; echo after; } > log; grep -x before log && cat log",
            "echo before > log; WRITE /dev/stdout >> log; grep -x before log && cat log",
            "echo before > log; WRITE /dev/stderr 2>> log; grep -x before log && cat log",
            "echo before > log; WRITE /dev/fd/3 3>> log; grep -x before log && cat log",
        ] {
            let run = shell(&host, &script.replace("WRITE", &format!("$0 {writer}")));
            assert!(!run.prints(piece).stdout.contains("replaced"));
        }
        let run = shell(&host, &format!("$0 {writer} /dev/null"));
        assert!(run.status < 2, "{run:?}");
    }
}

#[test]
fn links_and_permissions_are_kept() {
    let host = Host::of([]);
    let mode = || fs::metadata(host.path("tmp/file")).unwrap().permissions().mode() & 0o777;
    symlink("file", host.path("tmp/dangling")).unwrap();
    symlink("tmp/dangling", host.path("link")).unwrap();
    shell(&host, "umask 027; $0 lint --junit link").ok();
    assert_eq!(mode(), 0o640);
    shell(&host, "chmod 604 link; umask 077; $0 selftest --junit link").expect_status(1);
    assert_eq!(mode(), 0o604);
    assert!(host.path("link").is_symlink() && host.path("tmp/dangling").is_symlink());
    assert!(read(&host, "tmp/file").contains("clinfo selftest"));
    shell(&host, "ln -s circle circle; $0 lint --junit circle").expect_status(2);
}

#[test]
fn a_file_must_be_readable_and_writable_but_its_directory_need_not_be() {
    let host = Host::of([]);
    // In a user namespace without a mapping, even root is held to a file's mode.
    let lint_after = |chmod: &str| {
        fs::write(host.path("tmp/file"), OLD_RESULTS).unwrap();
        let script = format!("chmod {chmod}; $0 lint --junit tmp/file");
        let run = shell_under(&host, &["--user"], &script);
        shell(&host, "chmod 700 tmp tmp/file").ok();
        run
    };
    for chmod in ["400 tmp/file", "200 tmp/file"] {
        lint_after(chmod).expect_status(2).complains("Permission denied");
        assert_eq!(read(&host, "tmp/file"), OLD_RESULTS);
    }
    lint_after("500 tmp").ok();
    assert!(read(&host, "tmp/file").contains("clinfo lint"));
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let host = Host::of([Script::rich()]);
    fs::write(host.path("old"), OLD_RESULTS).unwrap();
    let mounted = |script: &str| {
        let full = "mkdir -p disk; mount -t tmpfs -o size=4k none disk; cp old disk/file";
        shell_under(&host, &["--map-root-user", "--mount"], &format!("{full}; {script}"))
    };
    for lint in [
        "$0 lint --junit disk/file",
        "$0 lint --junit disk/new",
        "touch single; mount --bind disk/file single; $0 lint --junit single",
    ] {
        let run = mounted(&format!("{lint} > /dev/null; echo $?; ls -A disk; cat disk/file"));
        assert_eq!(run.complains("No space left").stdout, format!("2\nfile\n{OLD_RESULTS}"));
    }
    // With room, a file that is mounted by itself is written, though it cannot be renamed over.
    mounted("mount --bind old single; $0 lint --junit single");
    assert!(read(&host, "old").contains("clinfo lint"));
    assert_no_temporary_file(&host);
}

#[test]
fn a_killed_run_leaves_the_old_file() {
    let host = Host::of([Script::rich().on("device:100c", "hang")]);
    fs::write(host.path("file"), OLD_RESULTS).unwrap();
    let mut command = host.command(&["lint", "--junit", "file"]);
    let mut lint = command.stdout(Stdio::null()).spawn().unwrap();
    eventually("a driver is asked", || !host.take_calls().is_empty());
    lint.kill().unwrap();
    lint.wait().unwrap();
    assert_eq!(read(&host, "file"), OLD_RESULTS);
    assert_no_temporary_file(&host);
}

#[test]
fn generate_replaces_its_own_files_and_writes_none_if_one_is_foreign() {
    let host = Host::of([]);
    for (product, last) in [("man", "clinfo.1"), ("completions", "clinfo.fish")] {
        host.run(&["generate", product, product]).ok();
        host.run(&["generate", product, product]).ok();
        shell(&host, &format!("rm {product}/*; echo mine > {product}/{last}")).ok();
        host.run(&["generate", product, product]).expect_status(2).complains("would overwrite");
        assert_eq!(shell(&host, &format!("cat {product}/*")).ok(), "mine\n");
    }
}

#[test]
fn generate_keeps_another_commands_completer() {
    let host = Host::of([]);
    shell(&host, "echo Register-ArgumentCompleter -Native -CommandName git > _clinfo.ps1").ok();
    host.run(&["generate", "completions", "."]).expect_status(2).complains("would overwrite");
}
