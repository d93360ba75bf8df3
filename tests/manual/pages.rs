use crate::support::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

const COMMANDS: [&str; 10] = [
    "doctor",
    "check",
    "inventory",
    "fleet",
    "diff",
    "lint",
    "package",
    "selftest",
    "bench",
    "explain",
];

fn pages(directory: &Path) -> BTreeMap<String, String> {
    let files = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap());
    let read = |file: std::fs::DirEntry| {
        (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())
    };
    files.map(read).collect()
}

#[test]
fn the_man_pages_are_current() {
    let fresh = tempfile::tempdir().unwrap();
    clinfo(&["generate", "man", fresh.path().to_str().unwrap()]).ok();
    let is_current = pages(fresh.path()) == pages(&data("../../man"));
    assert!(is_current, "the pages under man/ are stale: run `make man`");
}

#[test]
fn each_man_page_is_a_manual_that_mandoc_accepts() {
    let pages = pages(&data("../../man"));
    assert_eq!(pages.len(), COMMANDS.len() + 1);
    for (name, text) in pages {
        for title in ["\"EXIT STATUS\"", "ENVIRONMENT", "FILES", "EXAMPLES", "\"SEE ALSO\""] {
            assert!(text.contains(&format!("\n.SH {title}\n")), "{name} lacks {title}");
        }
        let mut mandoc = Command::new(tools::installed("/usr/bin/mandoc", "mandoc"));
        assert_eq!(
            run(mandoc.args(["-Tlint", "-Wwarning"]).arg(data("../../man").join(name))).ok(),
            ""
        );
    }
}

#[test]
fn help_is_a_subcommand_too() {
    assert_eq!(clinfo(&["help"]).ok(), clinfo(&["--help"]).ok());
    for command in COMMANDS {
        assert_eq!(clinfo(&["help", command]).ok(), clinfo(&[command, "--help"]).ok());
    }
    assert_eq!(clinfo(&["-V"]).ok(), clinfo(&["-v"]).ok());
}

#[test]
fn help_fits_80_columns_with_its_examples_unbroken() {
    let host = Host::of([]);
    for command in COMMANDS.iter().map(std::slice::from_ref).chain([&[][..]]) {
        let arguments = [command, &["--help"]].concat();
        let shown = run_on_terminal_of(80, host.command(&arguments).env("NO_COLOR", "1")).stdout;
        assert!(shown.lines().all(|line| line.trim_end().chars().count() <= 80), "{shown}");
        let piped = host.run(&arguments).ok();
        for example in piped.lines().filter(|line| line.starts_with("  clinfo ")) {
            assert!(shown.contains(example), "{example}");
        }
    }
}

#[test]
fn a_misspelt_subcommand_gets_a_suggestion_unless_it_is_a_file() {
    let host = Host::of([Script::plain()]);
    for arguments in [&["chek"][..], &["chek", "--all", "type=gpu"]] {
        host.run(arguments).expect_status(2).complains("did you mean check?");
    }
    host.save("chek", &[]);
    assert_eq!(host.run(&["chek", "-l"]).ok(), host.run(&["-l"]).ok());
}
