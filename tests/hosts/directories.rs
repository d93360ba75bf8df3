//! Each host of a directory counts once.

use super::{hosts_in, human, json, listed};
use crate::support::staged::write;
use crate::support::{Host, run};
use std::os::unix::fs::{PermissionsExt, symlink};

const NOT_FOUND: &str = "bash: clinfo: command not found\n";

/// A directory `r` with these reports. A name that starts with `-` is an empty file, and one that
/// ends with `/` an empty folder.
fn directory(names: &str) -> Host {
    let host = Host::of([]);
    for name in names.split(' ') {
        match name.strip_prefix('-') {
            Some(name) => write(&host, &format!("r/{name}"), ""),
            None if name.ends_with('/') => {
                std::fs::create_dir_all(host.path("r").join(name)).unwrap()
            }
            None if name.contains(".json") => write(&host, &format!("r/{name}"), json()),
            None => write(&host, &format!("r/{name}"), human()),
        }
    }
    host
}

#[test]
fn what_is_a_host_and_what_it_is_called() {
    for (files, hosts) in [
        ("gpu1.json -gpu4.txt -odd.txt -gpu1.err -gpu1.log -gpu7.err", "gpu1 !gpu4"),
        ("gpu1.txt gpu2.txt -viz1.txt -odd.txt -job-12.out", "gpu1 gpu2 !viz1"),
        ("gpu1.json gpu2.json login.json -rack/head.json -odd.txt", "gpu1 gpu2 login !head"),
        ("ada.txt bob.txt -cy.txt -README.txt", "ada bob !cy"),
        ("ada.json -bob -DONE", "ada !bob"),
        ("gpu1.json -login1.json -results.json", "gpu1 !login1"),
        ("gpu1.json gpu1.bak.json #gpu1.json#", "gpu1"),
        ("n1.a.org -n2.a.org -n2.a.org.err", "n1.a.org !n2.a.org"),
        ("-gpu1 -gpu2 -README", "!gpu1 !gpu2"),
        ("gpu3.json gpu3.json~ gpu3.json.bak gpu3.json.1 gpu3.prev gpu9.json.bak", "gpu3"),
        ("-gpu3.json gpu3.json.1", "!gpu3"),
        ("gpu3.json gpu4.json old/gpu3.json old/2024/gpu4.txt", "gpu3 gpu4"),
        ("-gpu3.json gpu4.json old/gpu3.json", "!gpu3 gpu4"),
        ("r1/n1.json r2/n1.json -r3/n1.json old/r1/n1.json", "r1/n1 r2/n1 !r3/n1"),
        ("output/n1 output/n2 -errors/n1 -errors/n2", "n1 n2"),
        ("gpu4/clinfo.json gpu5/ logs/", "gpu4 !gpu5"),
        ("gpu4/report.txt -gpu4/gpu0.txt gpu5/report.txt -login/report.txt", "gpu4 gpu5 !login"),
        ("a/tmp/clinfo.json b/tmp/clinfo.json c/tmp/", "a b !c"),
        ("n1/clinfo.json n2/clinfo.json n2/old/clinfo.json old/n1/clinfo.json", "n1 n2"),
        ("clinfo.json n1/clinfo.json", "r n1"),
    ] {
        assert_eq!(hosts_in(&directory(files), "r"), hosts, "{files}");
    }
}

#[test]
fn a_host_without_a_report_fails_in_every_command() {
    let host = directory("gpu1.json gpu2.json gpu5/");
    write(&host, "r/gpu3.txt", NOT_FOUND);
    run(host.program("mkfifo").arg("r/gpu4.json")).ok();
    assert_eq!(hosts_in(&host, "r"), "gpu1 gpu2 !gpu3 !gpu4 !gpu5");
    assert_eq!(host.run(&["fleet", "r", "--odd-hosts"]).expect_status(1).stdout, "gpu[3-5]\n");
    host.run(&["check", "r"]).expect_status(1).prints("gpu3").prints("gpu4").prints("gpu5");
    for command in [&["inventory", "r"][..], &["lint", "r"], &["diff", "r", "r"]] {
        let run = host.run(command).expect_status(2);
        run.complains("r/gpu3.txt: ").complains("r/gpu4.json: not a regular file");
        run.complains("r/gpu5: has no report");
    }
}

#[test]
fn json_that_breaks_off_is_a_host_whatever_its_name() {
    let host = directory("gpu1.json");
    write(&host, "r/head.json", &json()[..999]);
    write(&host, "r/login.json", "{");
    write(&host, "r/site.config.json", "{}");
    assert_eq!(hosts_in(&host, "r"), "gpu1 !head !login");
}

#[test]
fn a_link_doubles_no_host() {
    let host = directory("2024/gpu1.json 2024/gpu2.json");
    for (target, link) in [
        ("2024", "r/latest"),
        ("2024", "r/1st"),
        (".", "r/2024/here"),
        ("..", "r/up"),
        ("gpu2.json", "r/2024/newest.json"),
        ("gpu2.json", "r/2024/gpu3.json"),
    ] {
        symlink(target, host.path(link)).unwrap();
    }
    let run = host.run(&["-l", "r", "r/latest", "r/latest/gpu1.json"]).expect_status(0);
    assert_eq!(listed(run.complains("r/latest: skipped")), "gpu1 gpu2 gpu3");
}

#[test]
fn our_own_output_in_the_directory_is_no_host() {
    let host = directory("gpu1.json gpu2.json");
    let script =
        "$0 lint r --junit r/lint.xml; $0 fleet r --ignore uuid --json >r/fleet.json && $0 check r";
    let run = run(host.program("sh").args(["-c", script, crate::support::tools::OURS]));
    run.expect_status(0).complains("r/lint.xml: skipped").complains("r/fleet.json: skipped");
}

#[test]
fn two_files_of_one_host_that_disagree_stop_a_gate() {
    let host = directory("gpu1.json gpu1.txt gpu3.json");
    assert_eq!(host.run(&["check", "r"]).expect_status(0).stderr, "");

    let long_ago = std::time::UNIX_EPOCH;
    std::fs::File::open(host.path("r/gpu3.json")).unwrap().set_modified(long_ago).unwrap();
    write(&host, "r/gpu3.txt", human().replace("580.178.04", "590.1"));
    let words = "r/gpu3.json: it disagrees with r/gpu3.txt";
    for command in ["check", "fleet", "lint"] {
        host.run(&[command, "r"]).expect_status(2).complains(words);
    }
    host.run(&["inventory", "r"]).expect_status(0).prints("590.1").complains(words);
}

#[test]
fn what_we_may_not_read_is_our_own_fault() {
    for closed in ["r/gpu2/clinfo.json", "r/gpu2"] {
        let host = directory("gpu1/clinfo.json gpu2/clinfo.json gpu3/clinfo.json");
        let set_mode =
            |mode| std::fs::set_permissions(host.path(closed), PermissionsExt::from_mode(mode));
        set_mode(0o000).unwrap();
        // In a user namespace of its own, not even root may read it.
        let ours = ["--user", crate::support::tools::OURS];
        let clinfo = |arguments: &[&str]| run(host.program("unshare").args(ours).args(arguments));
        let (check, fleet) =
            (clinfo(&["check", "r", "--json"]), clinfo(&["fleet", "r", "--odd-hosts"]));
        set_mode(0o700).unwrap();
        let cause = format!("{closed}: Permission denied");
        assert_eq!(check.expect_status(2).complains(&cause).json()["met"], false);
        assert_eq!(fleet.expect_status(2).complains(&cause).stdout, "");
    }
}
