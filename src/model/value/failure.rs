//! The ways in which a query fails, and how a report writes them.

use super::error_codes::error_name;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why a query that was asked has no value. A report shows it in angle brackets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// The driver returned this error code.
    Refused(i32),
    /// It returned the code in a step that the query depends on, such as `build program`. Only
    /// the original clinfo records that.
    RefusedIn(String, i32),
    /// The driver's answer cannot be what the query returns.
    Malformed(String),
    /// The driver crashed or hung, in this call or in too many before it.
    Lost(String),
}

const MALFORMED: &str = "error: bad answer, ";
const LOST: &str = "error: no answer, ";

impl Failure {
    /// For an answer of `size` bytes, which its type cannot have.
    pub fn wrong_size(size: usize, expected: impl fmt::Display) -> Failure {
        Failure::Malformed(format!("{size} bytes instead of {expected}"))
    }

    /// Reads the text that `Display` writes, and the original clinfo's `<...: error -30>`.
    pub fn parse(text: &str) -> Option<Failure> {
        let inner = text.strip_prefix('<')?.strip_suffix('>')?;
        if let Some(cause) = inner.strip_prefix(MALFORMED) {
            Some(Failure::Malformed(cause.into()))
        } else if let Some(cause) = inner.strip_prefix(LOST) {
            Some(Failure::Lost(cause.into()))
        } else {
            let (before, code) = inner.rsplit_once(": error ")?;
            let code = code.parse().ok()?;
            Some(match step_in(before) {
                Some(step) => Failure::RefusedIn(step.into(), code),
                None => Failure::Refused(code),
            })
        }
    }

    /// The driver's error code, if it gave one.
    pub fn code(&self) -> Option<i32> {
        match self {
            Failure::Refused(code) | Failure::RefusedIn(_, code) => Some(*code),
            Failure::Malformed(_) | Failure::Lost(_) => None,
        }
    }

    /// Whether they are equal apart from the step, which only some reports record.
    pub fn same_apart_from_step(&self, other: &Failure) -> bool {
        self == other || self.code().is_some_and(|code| other.code() == Some(code))
    }
}

/// Finds the step in the original's `function:line: step`, or in our `step: CL_ERROR_NAME`. A step
/// that is the query itself, such as `get number of CL_DEVICE_X`, does not count.
fn step_in(text: &str) -> Option<&str> {
    for part in text.split(':').map(str::trim) {
        let is_phrase = part.contains(' ');
        let is_the_query = part.contains("CL_") || part.contains("number of");
        if is_phrase && !is_the_query {
            return Some(part);
        }
    }
    None
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refused(code) => {
                write!(f, "<{}: error {code}>", error_name(*code))
            }
            Failure::RefusedIn(step, code) => {
                write!(f, "<{step}: {}: error {code}>", error_name(*code))
            }
            Failure::Malformed(cause) => write!(f, "<{MALFORMED}{cause}>"),
            Failure::Lost(cause) => write!(f, "<{LOST}{cause}>"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_of_the_original_keeps_a_step_that_is_not_the_query() {
        let build = Failure::parse("<getWGsizes:1504: build program : error -11>").unwrap();
        assert_eq!(build, Failure::RefusedIn("build program".into(), -11));
        assert!(
            build.same_apart_from_step(&Failure::Refused(-11))
                && !build.same_apart_from_step(&Failure::Refused(-6))
        );
        let query = Failure::parse("<printDeviceInfo:106: get number of CL_DEVICE_X : error -30>");
        assert_eq!(query, Some(Failure::Refused(-30)));
    }

    #[test]
    fn every_kind_reads_back() {
        for failure in [
            Failure::Refused(-30),
            Failure::Refused(-9999),
            Failure::RefusedIn("create context".into(), -6),
            Failure::wrong_size(4, 8),
            Failure::Lost("the driver hung for 2 s".into()),
        ] {
            assert_eq!(Failure::parse(&failure.to_string()), Some(failure));
        }
    }
}
