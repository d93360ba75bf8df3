//! Streams that we print ourselves, and streams as people save, join and damage them.

use super::{hosts_in, human, json, listed};
use crate::support::staged::{with_files, write};
use crate::support::{Host, Run, Script, run_with_input};
use flate2::write::GzEncoder;
use std::io::Write;

fn labelled(label: &str, text: &str) -> String {
    text.lines().map(|line| format!("{label}: {line}\n")).collect()
}

fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run_with_input(Host::of([]).command(arguments).arg("-"), input.as_ref())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn what_we_print_for_a_directory_reads_back_with_its_failed_hosts() {
    let host = with_files(&[("r/n1.json", &json()), ("r/n2.txt", &json()), ("r/n3.json", &"")]);
    for format in ["--human", "--raw", "--json", "-l"] {
        for label in [&[][..], &["-H"]] {
            if format == "--json" && label.is_empty() {
                // These lines are the reports as they were saved, with no name added.
                assert_eq!(
                    host.run(&["r", format]).stdout,
                    host.run(&["r/n1.json", format]).ok().repeat(2)
                );
                continue;
            }
            let stream = host.run(&[&["r", format], label].concat()).stdout;
            let odd = piped(&["fleet", "--odd-hosts"], &stream).expect_status(1);
            assert_eq!(odd.stdout, "n3\n", "{format} {label:?}");
            let rows = piped(&["inventory", "--no-header", "--format=csv", "-c", "host"], &stream);
            assert_eq!(rows.stdout, "n1\nn1\nn2\nn2\n");
        }
    }
}

#[test]
fn the_label_is_the_name_of_this_host_or_of_the_saved_one() {
    let host = Host::of([Script::plain()]).named("gpu7");
    for format in ["--human", "--raw", "--json", "-l", "--summary"] {
        assert_eq!(host.run(&["-H", format]).ok(), labelled("gpu7", &host.run(&[format]).ok()));
    }
    host.save("my box.json", &[]);
    assert_eq!(host.run(&["-Hl", "my box.json"]).ok(), labelled("my_box", &host.run(&["-l"]).ok()));
}

#[test]
fn a_report_with_its_host_names_it_where_the_file_does_not() {
    let report =
        |name| Host::of([Script::plain()]).named(name).run(&["--json", "--with-host"]).ok();
    let (first, second) = (report("gpu1"), report("gpu2"));
    assert_eq!(listed(&piped(&["-l"], first.clone() + &second)), "gpu1 gpu2");
    assert_eq!(
        listed(&piped(&["-l"], labelled("0", &first) + &labelled("1", &second))),
        "gpu1 gpu2"
    );
    piped(&["check", "host=gpu1"], &first).expect_status(0);
    let host = with_files(&[("r/other.json", &first), ("s/all.json", &(first.clone() + &second))]);
    assert_eq!(hosts_in(&host, "r"), "other");
    assert_eq!(hosts_in(&host, "s/all.json"), "gpu1 gpu2");
    host.run(&["check", "s"]).expect_status(2).complains("the file itself is an argument");
    write(&host, "clinfo.json", &first);
    host.run(&["check", "clinfo.json", "host=gpu1"]).expect_status(0);
    host.run(&["--with-host"]).expect_status(2).complains("give --json too");
}

#[test]
fn only_the_host_key_at_the_top_of_a_report_names_it() {
    let add_note =
        |report: &str| report.replacen('{', r#"{ "collector": { "host": { "name": "head" } },"#, 1);
    let named = Host::of([Script::plain()]).named("gpu1").run(&["--json", "--with-host"]).ok();
    piped(&["check", "host=gpu1"], add_note(&named)).expect_status(0);
    piped(&["check", "host=stdin"], add_note(&json())).expect_status(0);
    let host = Host::of([]);
    std::fs::write(host.path("clinfo.json"), gzip(add_note(&named).as_bytes())).unwrap();
    host.run(&["check", "clinfo.json", "host=gpu1"]).expect_status(0);
}

#[test]
fn runs_that_differ_and_have_no_names_stop_a_gate() {
    for report in [json(), human()] {
        let differing = report.clone() + &report.replace("580.178.04", "590.1");
        for command in ["check", "fleet", "lint"] {
            piped(&[command], &differing).expect_status(2).complains("no host names");
        }
        piped(&["-l"], &differing).expect_status(0);
        piped(&["check"], report.repeat(2)).expect_status(0);
    }
}

#[test]
fn lines_of_hosts_may_be_mixed_and_saved_in_any_way() {
    let mut random = fastrand::Rng::with_seed(1);
    let reports = [human(), human().replace("580.178.04", "590.1"), json()];
    let host = with_files(&[("r/n0", &reports[0]), ("r/n1", &reports[1]), ("r/n2", &reports[2])]);
    let mut lines: Vec<_> = reports.iter().map(|report| report.lines().peekable()).collect();
    let mut stream = "me@head:~$ pdsh -a clinfo\nWarning: Permanently added 'n1'\n".to_string();
    while lines.iter_mut().any(|lines| lines.peek().is_some()) {
        let number = random.usize(..3);
        stream.extend(lines[number].next().map(|line| format!("n{number}: {line}\n")));
    }
    let utf16 = format!("\u{feff}{stream}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = host.run(&["r", "--raw"]).ok();
    for saved in [
        stream.clone().into_bytes(),
        format!("\u{feff}{}", stream.replace('\n', "\r\n")).into_bytes(),
        stream.replace('\n', "\r").into_bytes(),
        stream.replace(": \n", ":\n").into_bytes(),
        gzip(stream.as_bytes()),
        utf16,
    ] {
        assert_eq!(piped(&["--raw"], saved).ok(), expected);
    }
    write(&host, "s/all.log", &stream);
    assert_eq!(hosts_in(&host, "s"), "n0 n1 n2");
    host.run(&["diff", "r", "s/all.log"]).expect_status(0);
}

#[test]
fn what_only_looks_like_a_label_is_no_host() {
    for text in [
        format!("clinfo: libOpenCL.so.1: no version information\nmesa: hello\n{}", human()),
        format!("Output: {}", human()),
        format!("{}srun: error: n1: task 0: Exited with exit code 1\n", human()),
        labelled("INFO", &human()) + "WARNING: done\n",
    ] {
        let list = piped(&["-l"], &text).expect_status(0);
        assert!(!list.prints("NVIDIA H200").stdout.contains("==>"), "{text}");
    }
}

#[test]
fn a_host_that_stops_within_a_line_hides_no_other() {
    let stream = format!("gpu1: {}gpu2: {}gpu3: {}", &json()[..999], json().trim_end(), json());
    assert_eq!(listed(&piped(&["-l"], stream)), "!gpu1 gpu2 gpu3");
    // The original's JSON has no line end, so this is how pdsh gives all of it.
    let one_line: String = (1..=20).map(|number| format!("n{number}: {}", json())).collect();
    piped(&["inventory", "--count"], one_line).expect_status(0).prints("40");
}

#[test]
fn an_error_within_or_after_unended_json_is_its_own_hosts() {
    let report = json();
    let (start, end) = report.split_at(report.find("VICE_VENDOR").unwrap());
    let (error, rule) = ("sh: clinfo: not found\n", "----------------\n");
    for (stream, hosts) in [
        (format!("gpu1: {report}gpu2: {error}gpu3: {report}"), "gpu1 !gpu2 gpu3"),
        (format!("gpu1: {report}Login: {error}"), "gpu1 !Login"),
        (format!("gpu1: {start}gpu2: {error}{end}gpu3: {report}"), "gpu1 !gpu2 gpu3"),
        (format!("{rule}gpu1\n{rule}{report}gpu2: {report}\n"), "gpu1 gpu2"),
        (format!("==> gpu1 <==\n{report}==> gpu2 <==\n{report}"), "gpu1 gpu2"),
    ] {
        assert_eq!(listed(&piped(&["-l"], stream)), hosts);
    }
}

#[test]
fn equal_reports_survive_however_pdsh_mixes_their_parts() {
    let report = json();
    let mut random = fastrand::Rng::with_seed(1);
    let labels = ["n1: ", "n2: ", "n3: ", "n4: "];
    let expected = piped(&["--json"], &report).ok().repeat(labels.len());
    for _ in 0..10 {
        let writes = |label: &'static str| {
            [label.as_bytes()].into_iter().chain(report.as_bytes().chunks(8191))
        };
        let mut hosts = Vec::from(labels.map(writes));
        let mut stream = Vec::new();
        while !hosts.is_empty() {
            let turn = random.usize(..hosts.len());
            match hosts[turn].next() {
                Some(bytes) => stream.extend_from_slice(bytes),
                None => drop(hosts.remove(turn)),
            }
        }
        assert_eq!(piped(&["--json"], stream).ok(), expected);
    }
}

#[test]
fn the_progress_of_clush_hides_no_host() {
    let stream = format!(
        "clush: 1/3\rn1: {}\n     \rclush: 3/3\rclush: n2: exited with exit code 255\n",
        json()
    );
    assert_eq!(listed(&piped(&["-l"], stream)), "n1 !n2");
}

#[test]
fn hosts_whose_json_pdsh_spoiled_get_no_verdict() {
    let (one, two) = (json(), json().replace("580.178.04", "590.178.04"));
    let ((start1, end1), (start2, end2)) = (one.split_at(8191), two.split_at(8191));
    let tail = "x".repeat((128 << 10) - 1);
    for (spoiled, cause) in [
        (format!("n1: {start1}n2: {start2}{end1}{end2}"), "n2: pdsh mixed up"),
        (format!("n1: n2: {one}{two}"), "n1: pdsh mixed up"),
        (
            format!("n1: {}n0: a warning\n{}n2: {two}{end1}", &one[..8190], &one[8190..8191]),
            "n1: pdsh mixed up",
        ),
        (format!("n1: {tail}\nn2: {tail}\n"), "n2: pdsh kept only 128 KiB"),
    ] {
        let stream = format!("n0: {one}{spoiled}n3: {one}");
        assert_eq!(listed(&piped(&["-l"], &stream)), "n0 !n1 !n2 n3");
        let odd = piped(&["fleet", "--ignore", "uuid", "--odd-hosts"], &stream);
        assert_eq!(odd.expect_status(2).complains(cause).stdout, "");
    }
}

#[test]
fn the_size_limit_is_for_each_host() {
    let mut stream = gzip((labelled("n1", &json()) + "n2: ").as_bytes());
    stream.extend(gzip(&vec![b'x'; 1 << 20]).repeat(65));
    stream.extend(gzip(format!("\n{}", labelled("n3", &json())).as_bytes()));
    let run = piped(&["-l"], stream).expect_status(2);
    assert_eq!(listed(run.complains("n2: larger than 64 MiB")), "n1 !n2 n3");

    let too_many = labelled("n[1-99999]", &json()) + &labelled("m[1-9]", &json());
    piped(&["-l"], too_many).expect_status(2).complains("more than 100000 hosts");
}
