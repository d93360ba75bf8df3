//! A directory with programs in it, on a machine whose only driver is PoCL.

use crate::support::{Real, Run, run, tools};
use serde_json::Value;
use std::fs::Permissions;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Every user may read it. Commands are lines for a shell that runs in it.
pub struct Site(tempfile::TempDir);

/// What `make test-tools` has put in `target/programs`.
pub fn fetched(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/programs").join(name);
    assert!(path.exists(), "{path:?} is missing: run `make test-tools`, with micromamba installed");
    path.display().to_string()
}

pub fn require_root() {
    let is_root = run(Command::new("id").arg("-u")).stdout == "0\n";
    assert!(is_root, "this test starts processes as another user: run it as root");
}

impl Site {
    /// With the programs `linked` and `opens`, which `lister.c` describes.
    pub fn new() -> Site {
        let site = Site(tempfile::tempdir().unwrap());
        std::fs::set_permissions(site.0.path(), Permissions::from_mode(0o755)).unwrap();
        site.write("lister.c", include_str!("lister.c"));
        site.shell(&format!(
            "mkdir vendors empty root lib && mkdir -m 777 shared && echo {} > vendors/pocl.icd && \
             cc -o linked lister.c -lOpenCL && cc -DOPENS -o opens lister.c",
            Real::Pocl.library()
        ))
        .expect_status(0);
        site
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Writes `launch`.
    pub fn launcher(&self, lines: &str) {
        self.write("launch.text", &format!("#!/bin/sh\n{lines}\n"));
        // A file that this process has written could be busy in another test's child.
        self.shell("install launch.text launch").expect_status(0);
    }

    /// `$doctor` in the line is doctor, for which the machine's own GPUs are out of sight.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).current_dir(self.0.path()).env_clear();
        command.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin").env("HOME", self.path("shared/home"));
        command.env("OCL_ICD_VENDORS", self.path("vendors/"));
        command.env("doctor", format!("{} doctor --timeout 120 --sysroot root", tools::OURS));
        command
    }

    pub fn shell(&self, line: &str) -> Run {
        run(&mut self.command(line))
    }

    pub fn doctor(&self, program: &str) -> Answer {
        Answer::of(self.shell(&format!("$doctor --json -- {program}")))
    }

    /// Shows that the program fails alone, and that doctor's only error has this id.
    #[track_caller]
    pub fn fails(&self, program: &str, id: &str) -> Answer {
        let alone = self.shell(program);
        assert_ne!(alone.status, 0, "{alone:#?}");
        let answer = self.doctor(program);
        answer.has_only_error(id);
        answer
    }

    /// Shows that the program works alone, and that doctor says so.
    #[track_caller]
    pub fn works(&self, program: &str) -> Answer {
        self.shell(program).expect_status(0);
        let answer = self.doctor(program);
        assert_eq!((answer.run.status, answer.devices()), (0, Some(1)), "{}", answer.run.stdout);
        answer
    }

    /// Runs the commands of the first fix, and then the program.
    #[track_caller]
    pub fn is_mended(&self, answer: &Answer, program: &str) {
        self.shell(&format!("set -e\n{}\n{program}", answer.first_fix())).expect_status(0);
    }

    /// Starts a program that stays, and gives its first line.
    pub fn start(&self, line: &str) -> (Started, String) {
        let mut command = self.command(&format!("exec {line}"));
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let mut first = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut first).unwrap();
        (Started(child), first)
    }
}

/// A process of ours, which ends with the test.
pub struct Started(pub Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A run of `doctor --json`.
pub struct Answer {
    pub run: Run,
    pub json: Value,
}

impl Answer {
    pub fn of(run: Run) -> Answer {
        Answer { json: run.json(), run }
    }

    /// How many devices the program gets.
    pub fn devices(&self) -> Option<usize> {
        self.json["program"]["devices"].as_array().map(Vec::len)
    }

    pub fn ids(&self, severity: &str) -> Vec<&str> {
        let findings = self.json["findings"].as_array().unwrap().iter();
        let findings = findings.filter(|finding| finding["severity"] == severity);
        findings.map(|finding| finding["id"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn has_only_error(&self, id: &str) {
        let found = (self.run.status, self.ids("error"), self.devices());
        assert_eq!(found, (1, vec![id], Some(0)), "{}", self.run.stdout);
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Answer {
        self.run.prints(words);
        self
    }

    /// The commands of the first fix, which must have been tried.
    #[track_caller]
    pub fn first_fix(&self) -> String {
        let fix = &self.json["findings"][0]["fixes"][0];
        assert_eq!(fix["tried"], true, "{}", self.run.stdout);
        let commands = fix["commands"].as_array().unwrap().iter();
        let commands: Vec<_> = commands.map(|command| command.as_str().unwrap()).collect();
        // The files are the test's own.
        commands.join("\n").replace("sudo ", "")
    }
}
