//! `clinfo doctor`: gathers or loads the facts, prints their diagnosis, and saves them on request.

use super::ci_options::CiArgs;
use super::options::{ColorArgs, TimeoutArgs};
use super::output_file::{FileKind, OutputFile};
use super::status::Status;
use super::sysroot::SysrootArgs;
use super::terminal;
use crate::doctor::{self, Case, Diagnosis, Examiner, FindingKind};
use crate::finding::junit_suite;
use crate::format::input::{self, SizeLimit};
use crate::format::json;
use anyhow::Context;
use clap::ValueHint;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

const FACTS_LIMIT: SizeLimit = SizeLimit { mebibytes: 16, what: "doctor's facts" };

const ABOUT: &str = "\
Find out why a device is missing, and how to get it back

doctor lists the devices as an application would, runs a small kernel on each, and loads each \
driver alone. When a driver offers nothing or dies, doctor runs it again with its logging on, and \
watches which libraries and device nodes it fails to open. It then tries, in a worker process, each \
fix that changes nothing on this machine; one that helps is marked as tried and comes first. Where \
the evidence shows no cause, it says so. It needs no root and changes no setting.

With a program after --, doctor runs it once, follows it to the process that uses OpenCL, and makes \
the diagnosis with that process's loader, variables, libraries, limits and user. The program's output \
goes to stderr, and --timeout does not end it. --pid does the same for a running process. Both are \
for Linux.

Your home directory, user name and host name are hidden in what it prints and saves, where \
they are whole words. In another letter case they are hidden only in paths, and generic names \
such as root stay. \
`clinfo explain ID` says what a finding means.";

const HELP: &str = "\
Examples:
  clinfo doctor                    Show the drivers, the GPUs and what is wrong
  clinfo doctor -- python app.py   Find out why this program gets no device
  clinfo doctor --pid 1234         The same for a running process
  clinfo doctor --json             The same, with a stable id for each finding
  clinfo doctor --markdown         A block to paste into a bug report
  clinfo doctor --save facts.json  Also keep the facts, to attach to the report
  clinfo doctor --load facts.json  Diagnose those facts on any machine
  clinfo doctor --timeout 5        Wait less for a driver that hangs
  clinfo doctor --strict --allow-file known.txt --junit doctor.xml

Exit status:
  0  no error, though there may be warnings and notes
  1  an error that is not allowed, such as no usable device or a driver that
     crashes; with --strict also a warning, or an unused entry of an allow file
  2  bad usage, a file that cannot be read or written, or a program that
     cannot be started";

/// Find out why a device is missing, and how to get it back
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print Markdown, for a bug report
    #[arg(long, conflicts_with = "json")]
    markdown: bool,

    /// Also write the gathered facts to FILE; with -, print only those
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,

    /// Diagnose saved facts instead of this machine; - is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    load: Option<PathBuf>,

    /// Take the view of this running process, without stopping it
    #[arg(long, value_name = "PID", conflicts_with_all = ["load", "program"])]
    pid: Option<u32>,

    /// Run this program with its arguments, and take its view
    #[arg(last = true, value_name = "PROGRAM", conflicts_with = "load")]
    #[arg(value_hint = ValueHint::CommandName)]
    program: Vec<OsString>,

    /// Accept the findings with this ID; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    allow: Vec<FindingKind>,

    #[command(flatten)]
    ci: CiArgs,

    #[command(flatten)]
    sysroot: SysrootArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,

    #[command(flatten)]
    color: ColorArgs,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<Status> {
    let file = match &arguments.save {
        Some(path) if !input::is_stdin(path) => Some(OutputFile::check(path, FileKind::Facts)?),
        _ => None,
    };
    let allow_entries = arguments.ci.allow_entries::<FindingKind>(arguments.load.as_slice())?;
    let mut ci = arguments.ci.start(arguments.load.as_slice())?;
    let case = match &arguments.load {
        Some(file) => FACTS_LIMIT
            .read_file(file)
            .and_then(|bytes| doctor::load(&bytes))
            .with_context(|| input::name(file))?,
        None => match gather(&arguments)? {
            Some(case) => case,
            None => return Ok(Status::Done),
        },
    };
    let (mut diagnosis, screen) = (Diagnosis::of(&case), arguments.color.screen());
    for cause in arguments.allow.iter().chain(allow_entries.iter().map(|entry| &entry.value)) {
        diagnosis.allow(*cause);
    }
    if arguments.save.as_deref().is_some_and(input::is_stdin) {
        out.write_all(doctor::save(&case).as_bytes())?;
    } else if arguments.json {
        json::write(out, &diagnosis)?;
    } else if arguments.markdown {
        doctor::write_markdown(out, screen, &diagnosis)?;
    } else {
        doctor::write_text(out, screen, &diagnosis)?;
    }
    // Errors of writing, and the warnings about the allow file, follow the findings.
    out.flush()?;
    if let Some(file) = file {
        file.write(doctor::save(&case).as_bytes())?;
    }
    for entry in allow_entries.iter().filter(|entry| !diagnosis.has(entry.value)) {
        ci.warn_of_unused(entry);
    }
    let strict = arguments.ci.strict;
    let ids: Vec<_> = FindingKind::ALL.iter().map(|cause| cause.id()).collect();
    ci.add(|| vec![junit_suite(&ids, &diagnosis.findings, strict)]);
    ci.finish("clinfo doctor", if diagnosis.fails(strict) { Status::No } else { Status::Done })
}

/// `None` if another doctor started this one in a program's view, and has been given the facts.
fn gather(arguments: &Arguments) -> anyhow::Result<Option<Case>> {
    let root = arguments.sysroot.root()?;
    // Each driver runs several times, and what it prints may name the user.
    let probe = arguments.timeout.probe(arguments.json).quiet();
    let show = |stage: &str| {
        if !arguments.json {
            terminal::show_progress(|| format!("clinfo: {stage}"));
        }
    };
    if doctor::answer_if_second_run(&root, &probe)? {
        return Ok(None);
    }
    let examiner = Examiner { root: &root, probe: &probe, stage: &show };
    let case = if let Some(id) = arguments.pid {
        Examiner::check_system()?;
        examiner.process(id)?
    } else if arguments.program.is_empty() {
        examiner.machine()?
    } else {
        Examiner::check_system()?;
        terminal::warn(
            "waiting until the program ends; press Ctrl-C once it has looked for devices",
        );
        examiner.program(&arguments.program)?
    };
    Ok(Some(case))
}
