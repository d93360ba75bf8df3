//! Reads a JUnit file with a parser that is not ours.

use crate::support::{run, tools};
use std::path::Path;
use std::process::Command;

const READER: &str = r#"
import json, sys, junitparser
rows = []
for suite in junitparser.JUnitXml.fromfile(sys.argv[1]):
    stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
    suite.update_statistics()
    assert stated == (suite.tests, suite.failures, suite.errors, suite.skipped), suite.name
    for case in suite:
        result = next(iter(case.result), None)
        outcome = "passed" if result is None else type(result).__name__.lower()
        text = case.system_out if result is None else result.text
        rows.append([case.classname, case.name, outcome, text or ""])
json.dump(rows, sys.stdout)
"#;

#[derive(Debug)]
pub struct Case {
    pub suite: String,
    pub name: String,
    /// `passed`, `failure`, `error` or `skipped`.
    pub outcome: String,
    pub text: String,
}

pub fn read(path: &Path) -> Vec<Case> {
    tools::installed("/usr/lib/python3/dist-packages/junitparser", "python3-junitparser");
    let rows = run(Command::new("/usr/bin/python3").args(["-c", READER]).arg(path)).ok();
    let rows: Vec<[String; 4]> = serde_json::from_str(&rows).unwrap();
    rows.into_iter()
        .map(|[suite, name, outcome, text]| Case { suite, name, outcome, text })
        .collect()
}

/// The cases that did not pass, as `name outcome`.
pub fn not_passed(cases: &[Case]) -> Vec<String> {
    let others = cases.iter().filter(|case| case.outcome != "passed");
    others.map(|case| format!("{} {}", case.name, case.outcome)).collect()
}
