//! Reads a JUnit file with a parser that is not ours, and holds it to Jenkins xUnit's schema.

use crate::support::{run, tools};
use std::path::Path;
use std::process::Command;

const READER: &str = r#"
import json, sys, junitparser, xml.etree.ElementTree

# What junit-10.xsd says of the elements that we write: required attributes, other allowed
# attributes, and allowed children. All of these attributes are plain strings there.
SCHEMA = {
    "testsuites": ("", "name tests failures errors", "testsuite"),
    "testsuite": ("name tests failures errors", "skipped", "testcase"),
    "testcase": ("name", "classname", "skipped error failure system-out"),
    "skipped": ("", "type message", ""),
    "error": ("", "type message", ""),
    "failure": ("", "type message", ""),
    "system-out": ("", "", ""),
}
for element in xml.etree.ElementTree.parse(sys.argv[1]).iter():
    required, optional, children = (set(words.split()) for words in SCHEMA[element.tag])
    assert required <= set(element.attrib) <= required | optional, (element.tag, element.attrib)
    assert {child.tag for child in element} <= children, element.tag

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
