//! Several reports, each of which must pass.

use crate::support::Host;
use crate::support::staged::{self, with_files};
use serde_json::json;

fn fleet() -> Host {
    let (good, bad) = (staged::real(), staged::without_gpu());
    with_files(&[
        ("r/gpu1.json", &good),
        ("r/gpu2.json", &bad),
        ("r/gpu3.txt", &staged::human()),
        ("r/login1.json", &bad),
    ])
}

#[test]
fn hosts_that_fail_alike_are_named_together() {
    let run = fleet().run(&["check", "--load", "r", "type=gpu"]).expect_status(1);
    assert_eq!(
        run.stdout,
        "gpu2, login1:
  0:0  cpu-skylake-avx512-Intel(R) Xeon(R) Processor (Portable Computing Language)
       type=gpu: is CPU
  No device meets the requirements.
The requirements are met on 2 of 4 hosts.
Failing: gpu2, login1
"
    );
}

#[test]
fn a_requirement_can_be_for_some_hosts() {
    let host = fleet();
    let failing =
        |requirement| host.run(&["check", "r", "--json", requirement]).json()["failing"].clone();
    assert_eq!(failing("type=gpu or host~LOGIN"), json!(["gpu2"]));
    assert_eq!(failing("type=gpu or host!=gpu[1,3-9]"), json!([]));
}

#[test]
fn a_host_with_an_empty_or_broken_report_fails() {
    let host = with_files(&[
        ("r/a.json", &staged::real()),
        ("r/b", &""),
        ("r/c.json", &"{\"platforms\": ["),
    ]);
    let run = host.run(&["check", "r"]).expect_status(1);
    run.prints("b:\n  The report is empty.\nc:\n  The report cannot be read.\n")
        .complains("r/c.json");
    let hosts = &host.run(&["check", "r", "--json"]).json()["hosts"];
    assert_eq!((&hosts[0]["matching"], &hosts[1]["met"]), (&json!(2), &json!(false)));
    assert_eq!(host.run(&["check", "r", "-q"]).expect_status(1).stdout, "");
}

#[test]
fn every_repeated_load_must_pass() {
    let host = fleet();
    let run = |first| host.run(&["check", "--load", first, "--load", "r/gpu1.json", "type=gpu"]);
    assert_eq!(run("r/gpu3.txt").ok(), "The requirements are met on 2 of 2 hosts.\n");
    run("r/gpu2.json").expect_status(1).prints("Failing: gpu2\n");
    run("absent.json").expect_status(2);
}

#[test]
fn a_misspelling_or_an_empty_directory_gives_no_answer() {
    let host = fleet();
    std::fs::create_dir(host.path("none")).unwrap();
    for arguments in [["check", "r", "cl_khr_fp46"], ["check", "./none", "available"]] {
        assert_eq!(host.run(&arguments).expect_status(2).stdout, "");
    }
}
