//! JUnit XML, which CI systems show.

use crate::model::report::Problem;
use crate::model::text::escape;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{Reader, Writer};
use std::io::{self, Write};

pub struct TestSuite {
    /// It is also the class name of its cases, by which CI systems tell them from others.
    pub name: String,
    pub cases: Vec<TestCase>,
}

pub struct TestCase {
    pub name: String,
    pub outcome: TestOutcome,
    /// The first is the message of a case that did not pass.
    pub lines: Vec<String>,
}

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
    pub fn of_problems(problems: &[Problem]) -> impl Iterator<Item = TestCase> {
        problems.iter().zip(1..).map(|(problem, number)| {
            let mut case =
                TestCase::new(format!("problem-{number}"), TestOutcome::Error, &problem.message);
            case.lines.extend_from_slice(&problem.output);
            case
        })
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

pub fn write(out: &mut dyn Write, name: &str, suites: &[TestSuite]) -> io::Result<()> {
    let suites = || suites.iter().filter(|suite| !suite.cases.is_empty());
    let mut xml = Writer::new_with_indent(&mut *out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = attributes(name, suites().flat_map(|suite| &suite.cases));
    xml.create_element("testsuites")
        .with_attributes(totals.iter().map(|(key, value)| (*key, value.as_str())))
        .write_inner_content(|xml| suites().try_for_each(|suite| write_suite(xml, suite)))?;
    writeln!(out)
}

fn write_suite(xml: &mut Writer<impl Write>, suite: &TestSuite) -> io::Result<()> {
    let totals = attributes(&suite.name, suite.cases.iter());
    xml.create_element("testsuite")
        .with_attributes(totals.iter().map(|(key, value)| (*key, value.as_str())))
        .write_inner_content(|xml| {
            suite.cases.iter().try_for_each(|case| write_case(xml, &suite.name, case))
        })?;
    Ok(())
}

fn write_case(xml: &mut Writer<impl Write>, class: &str, case: &TestCase) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", &*legal(class)), ("name", &*legal(&case.name))]);
    let tag = match case.outcome {
        TestOutcome::Passed if case.lines.is_empty() => return element.write_empty().map(drop),
        TestOutcome::Passed => "system-out",
        TestOutcome::Failed => "failure",
        TestOutcome::Error => "error",
        TestOutcome::Skipped => "skipped",
    };
    let lines: Vec<_> = case.lines.iter().map(|line| legal(line)).collect();
    let message = lines.first().filter(|_| case.outcome != TestOutcome::Passed);
    element.write_inner_content(|xml| {
        xml.create_element(tag)
            .with_attributes(message.map(|message| ("message", message.as_str())))
            .write_text_content(BytesText::new(&lines.join("\n")))
            .map(drop)
    })?;
    Ok(())
}

fn attributes<'a>(
    name: &str,
    cases: impl Iterator<Item = &'a TestCase>,
) -> [(&'static str, String); 5] {
    let outcomes: Vec<_> = cases.map(|case| case.outcome).collect();
    let count = |outcome| outcomes.iter().filter(|&&one| one == outcome).count().to_string();
    [
        ("name", legal(name)),
        ("tests", outcomes.len().to_string()),
        ("failures", count(TestOutcome::Failed)),
        ("errors", count(TestOutcome::Error)),
        ("skipped", count(TestOutcome::Skipped)),
    ]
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
        assert!(
            xml.contains(r#"name="all" tests="3" failures="1" errors="0" skipped="1""#),
            "{xml}"
        );
        assert_eq!(xml.matches("<testsuite ").count(), 2);
    }
}
