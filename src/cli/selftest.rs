//! `clinfo selftest`: its arguments, and the run from probing to the exit status.

use super::ci_options::{CiArgs, CiReport};
use super::options::{ColorArgs, DeviceArgs, TimeoutArgs};
use super::status::Status;
use super::{source, terminal};
use crate::format;
use crate::format::junit::{TestCase, TestOutcome, TestSuite};
use crate::model::plan::Plan;
use crate::selftest::print::{self, CheckCounts};
use crate::selftest::{self, AllowedFailure, CheckId, TestedDevice};
use std::io::Write;
use std::sync::Arc;

const ABOUT: &str = "\
Run kernels on each device, and check that it does what it claims

selftest builds and runs a few small kernels, and judges their results on the host. A device is \
held only to what it claims. A kernel that crashes or hangs fails its own checks, and the other \
devices are still tested. The output ends with the failures and their evidence. It is a first answer, and no \
conformance test.";

const HELP: &str = "\
Checks:
  compute, atomics-32, atomics-64, local-memory, image-read,
  extension-macros, feature-macros, and for P of half, single and double:
  P-denormals, P-inf-nan, P-fma, P-correctly-rounded-divide-sqrt,
  P-divide, P-sqrt, P-pow, P-exp, P-log, P-sin, P-cos

Examples:
  clinfo selftest                        Test every device
  clinfo selftest -d 0:0 --json          Test one, for a program to read
  clinfo selftest --only double-fma      Run one check
  clinfo selftest --allow single-pow     Accept a known failure
  clinfo selftest --strict --allow-file known.txt --junit selftest.xml

Exit status:
  0  every claim that was tested holds, or is allowed to fail
  1  a check failed, or nothing could be tested; with --strict also an unused
     entry of an allow file, or a device that could not be tested
  2  bad usage or an unreadable file
  3  no check failed, but there is no loader or a driver could not be asked";

const NO_DEVICE: &str =
    "nothing was tested: no device is available with a compiler; `clinfo doctor` can say why";
const NO_CLAIM: &str = "nothing was tested: no device claims what these checks test";

/// Run kernels on each device, and check that it does what it claims
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    #[command(flatten)]
    selection: DeviceArgs,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Run only this check, and leave the others out of every output; may be repeated
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    only: Vec<CheckId>,

    /// Accept the failure of a check, or with CHECK:MACRO that of one macro; may be repeated
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    allow: Vec<AllowedFailure>,

    #[command(flatten)]
    ci: CiArgs,

    #[command(flatten)]
    color: ColorArgs,

    #[command(flatten)]
    timeout: TimeoutArgs,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<Status> {
    let entries = arguments.ci.allow_entries::<AllowedFailure>(&[])?;
    let mut allow = arguments.allow;
    allow.extend(entries.iter().map(|entry| entry.value.clone()));
    let mut ci = arguments.ci.start(&[])?;

    let mut plan = Plan::of(selftest::claims());
    plan.devices = arguments.selection.devices;
    let only = arguments.only.clone();
    let probe = arguments.timeout.probe(arguments.json);
    let probe = probe.kernels(Arc::new(move |claims| selftest::launches(claims, &only)));
    let report = source::live(&plan, &probe)?;
    let tested: Vec<TestedDevice> = report
        .selected(&plan.devices)
        .map(|device| selftest::judge(device, &arguments.only, &allow))
        .collect();
    if arguments.json {
        format::json::write(out, &print::json(&tested, &report.problems))?;
    } else {
        print::human(out, arguments.color.screen(), &tested)?;
    }
    // The warnings follow the results.
    out.flush()?;

    let CheckCounts { passed, failed, allowed, .. } = CheckCounts::of(&tested);
    let mut problems = report.problems.clone();
    problems.retain(|problem| !tested.iter().any(|device| device.allows(problem)));
    let mut of_run = TestSuite { name: "run".into(), cases: TestCase::of_problems(&problems) };
    let has_tested = passed + failed + allowed > 0;
    if has_tested {
        warn_of_untested_devices(&tested, &mut ci);
    } else {
        let can_run =
            |result: &TestedDevice| selftest::obstacle(result.device.properties()).is_none();
        let message = if tested.iter().any(can_run) { NO_CLAIM } else { NO_DEVICE };
        terminal::warn(message);
        of_run.cases.push(TestCase::new("anything-tested", TestOutcome::Failed, message));
    }
    // After a crash, an entry may have had no chance to fire.
    if has_tested && problems.is_empty() {
        for entry in &entries {
            if entry.value.is_unused(tested.iter().flat_map(|device| &device.checks)) {
                ci.warn_of_unused(entry);
            }
        }
    }
    ci.add(|| tested.iter().map(print::junit).chain([of_run]).collect());

    let status = if failed > 0 {
        Status::No
    } else if !problems.is_empty() {
        Status::Incomplete
    } else if has_tested {
        Status::Done
    } else {
        Status::No
    };
    ci.finish("clinfo selftest", status)
}

fn warn_of_untested_devices(tested: &[TestedDevice], ci: &mut CiReport) {
    for TestedDevice { device, .. } in tested {
        if let Some(obstacle) = selftest::obstacle(device.properties()) {
            let id = device.id;
            ci.warn(&format!("untested {id}"), format!("device {id} was not tested: {obstacle}"));
        }
    }
}
