//! JUnit XML, which CI systems show.
//!
//! The strictest reader is Jenkins's xUnit plugin, which refuses a file that does not follow its
//! `junit-10.xsd`. The quick-junit crate always writes an attribute that this schema lacks.

use crate::model::report::Problem;
use crate::model::text::escape;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use std::io::{self, Write};

/// A group of cases, such as those of one device.
pub struct TestSuite {
    /// It is also the class name of its cases, by which CI systems tell them from others.
    pub name: String,
    pub cases: Vec<TestCase>,
}

/// One rule or check, and what came of it.
pub struct TestCase {
    pub name: String,
    pub outcome: TestOutcome,
    /// The first is the message of a case that did not pass.
    pub lines: Vec<String>,
}

/// The four results that JUnit knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestOutcome {
    Passed,
    Failed,
    /// The test could not be carried out.
    Error,
    Skipped,
}

impl TestCase {
    pub fn new(
        name: impl Into<String>,
        outcome: TestOutcome,
        message: impl Into<String>,
    ) -> TestCase {
        TestCase { name: name.into(), outcome, lines: vec![message.into()] }
    }

    /// An error for each thing that made a report incomplete.
    pub fn of_problems(problems: &[Problem]) -> Vec<TestCase> {
        let mut cases = Vec::new();
        for (problem, number) in problems.iter().zip(1..) {
            let name = format!("problem-{number}");
            let mut case = TestCase::new(name, TestOutcome::Error, &problem.message);
            case.lines.extend_from_slice(&problem.output);
            cases.push(case);
        }
        cases
    }
}

/// Whether the text opens as a JUnit document does, whichever program wrote it.
pub fn is_junit(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::DocType(_)) => {}
            Ok(Event::Text(between)) if between.trim_ascii().is_empty() => {}
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return matches!(root.name().as_ref(), b"testsuites" | b"testsuite");
            }
            _ => return false,
        }
    }
}

/// Writes a whole document. Suites without cases are left out.
pub fn write(out: &mut dyn Write, name: &str, suites: &[TestSuite]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out as &mut dyn Write, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let cases: Vec<&TestCase> = suites.iter().flat_map(|suite| &suite.cases).collect();
    let root = with_totals("testsuites", name, &cases);
    xml.write_event(Event::Start(root.borrow()))?;
    for suite in suites {
        if !suite.cases.is_empty() {
            write_suite(&mut xml, suite)?;
        }
    }
    xml.write_event(Event::End(root.to_end()))?;
    writeln!(out)
}

fn write_suite(xml: &mut Writer<&mut dyn Write>, suite: &TestSuite) -> io::Result<()> {
    let cases: Vec<&TestCase> = suite.cases.iter().collect();
    let mut element = with_totals("testsuite", &suite.name, &cases);
    // The schema allows this count here, but not on `testsuites`.
    element.push_attribute(("skipped", count(&cases, TestOutcome::Skipped).as_str()));
    xml.write_event(Event::Start(element.borrow()))?;
    for case in cases {
        write_case(xml, &suite.name, case)?;
    }
    xml.write_event(Event::End(element.to_end()))
}

fn write_case(xml: &mut Writer<&mut dyn Write>, class: &str, case: &TestCase) -> io::Result<()> {
    let element = BytesStart::new("testcase")
        .with_attributes([("classname", &*legal(class)), ("name", &*legal(&case.name))]);
    let tag = match case.outcome {
        TestOutcome::Passed if case.lines.is_empty() => {
            return xml.write_event(Event::Empty(element));
        }
        TestOutcome::Passed => "system-out",
        TestOutcome::Failed => "failure",
        TestOutcome::Error => "error",
        TestOutcome::Skipped => "skipped",
    };
    xml.write_event(Event::Start(element.borrow()))?;
    let lines: Vec<String> = case.lines.iter().map(|line| legal(line)).collect();
    let mut details = xml.create_element(tag);
    if case.outcome != TestOutcome::Passed && !lines.is_empty() {
        details = details.with_attribute(("message", lines[0].as_str()));
    }
    details.write_text_content(BytesText::new(&lines.join("\n")))?;
    xml.write_event(Event::End(element.to_end()))
}

/// An opening tag with the attributes that `testsuites` and `testsuite` share.
fn with_totals(tag: &'static str, name: &str, cases: &[&TestCase]) -> BytesStart<'static> {
    BytesStart::new(tag).with_attributes([
        ("name", &*legal(name)),
        ("tests", &*cases.len().to_string()),
        ("failures", &*count(cases, TestOutcome::Failed)),
        ("errors", &*count(cases, TestOutcome::Error)),
    ])
}

fn count(cases: &[&TestCase], outcome: TestOutcome) -> String {
    cases.iter().filter(|case| case.outcome == outcome).count().to_string()
}

/// XML has no way to write most control characters, nor the last two of the basic plane.
fn legal(text: &str) -> String {
    escape(text).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(suites: &[TestSuite]) -> String {
        let mut out = Vec::new();
        write(&mut out, "all", suites).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_cannot_become_markup() {
        let cases = vec![TestCase::new("a", TestOutcome::Failed, "]]></failure>\"\x1b\u{ffff}")];
        let xml = document(&[TestSuite { name: "<&>".into(), cases }]);
        assert!(xml.contains(r#"<testcase classname="&lt;&amp;&gt;" name="a">"#), "{xml}");
        assert!(xml.contains(r#"message="]]&gt;&lt;/failure&gt;&quot;\x1b\u{ffff}""#), "{xml}");
    }

    #[test]
    fn the_totals_cover_all_suites_and_an_empty_one_is_left_out() {
        let suite = |outcomes: &[TestOutcome]| TestSuite {
            name: "s".into(),
            cases: outcomes.iter().map(|&outcome| TestCase::new("c", outcome, "m")).collect(),
        };
        let (first, second) = ([TestOutcome::Passed, TestOutcome::Failed], [TestOutcome::Skipped]);
        let xml = document(&[suite(&first), suite(&[]), suite(&second)]);
        assert!(xml.contains(r#"name="all" tests="3" failures="1" errors="0">"#), "{xml}");
        assert_eq!(xml.matches("<testsuite ").count(), 2);
    }
}
