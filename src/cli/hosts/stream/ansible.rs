//! What Ansible prints of each host: for a command, plain or with `--one-line`, and for a playbook.

use serde::de::IgnoredAny;
use serde_json::Value as Json;

/// The line that begins a host's result.
pub struct AnsibleHeading {
    pub host: String,
    /// Set if Ansible says that the host failed.
    pub failure: Option<String>,
    pub body: AnsibleBody,
}

pub enum AnsibleBody {
    /// The command's output is on the lines that follow.
    Lines,
    /// The command's whole output.
    Output(String),
    /// The start of a JSON object, which may go on in the lines that follow.
    Result(String),
}

/// Ansible puts this right after the output of a command that failed, with no line end between.
pub const FAILURE_SUFFIX: &[u8] = b"non-zero return code";

pub fn heading(line: &[u8]) -> Option<AnsibleHeading> {
    let line = line.trim_ascii();
    let (first_word, rest) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
    let text = String::from_utf8_lossy;
    if let Some(rest) = rest.strip_prefix(b" | ") {
        return command_heading(&text(first_word), &text(rest));
    }
    let rest = rest.strip_prefix(b" [")?;
    match first_word {
        b"ok:" | b"changed:" => task_heading(&text(rest), None),
        b"fatal:" => task_heading(&text(rest), Some("failed".into())),
        _ => None,
    }
}

/// `rest` is such as `CHANGED | rc=0 >>` or `UNREACHABLE! => {`.
fn command_heading(host: &str, rest: &str) -> Option<AnsibleHeading> {
    let (state, rest) = rest.split_at(rest.find(['!', ' ']).unwrap_or(rest.len()));
    let mut failure = match state {
        "SUCCESS" | "CHANGED" => None,
        "FAILED" | "UNREACHABLE" | "SKIPPED" => Some(state.to_lowercase()),
        _ => return None,
    };
    let rest = rest.trim_start_matches(['!', ' ']);
    let body = if let Some(object) = rest.strip_prefix("=> ") {
        AnsibleBody::Result(object.into())
    } else if let Some(rest) = rest.strip_prefix("| rc=") {
        let (code, rest) = rest.split_once(' ')?;
        if failure.is_some() {
            failure = Some(format!("exited with exit code {code}"));
        }
        match rest.strip_prefix("| (stdout)") {
            Some(output) => AnsibleBody::Output(one_line_output(output)),
            None => AnsibleBody::Lines,
        }
    } else {
        // What may be left is `: ` and the reason why the host is unreachable.
        AnsibleBody::Output(rest.trim_start_matches([':', ' ']).into())
    };
    Some(AnsibleHeading { host: host.into(), failure, body })
}

/// `rest` is such as `gpu1] => {` or `gpu1 -> localhost]: FAILED! => {`.
fn task_heading(rest: &str, failure: Option<String>) -> Option<AnsibleHeading> {
    let host = rest.split([']', ' ']).next()?;
    let object = &rest[rest.find(" => {")? + " => ".len()..];
    Some(AnsibleHeading { host: host.into(), failure, body: AnsibleBody::Result(object.into()) })
}

/// `--one-line` writes a line end as `\n`, and leaves a backslash of the output as it is.
fn one_line_output(printed: &str) -> String {
    let output = printed.split(" (stderr) ").next().unwrap_or(printed);
    let output = output.strip_prefix(' ').unwrap_or(output);
    // In a JSON report that is valid as it stands, `\n` is an escape of its own.
    if output.contains("\\n") && serde_json::from_str::<IgnoredAny>(output).is_ok() {
        return output.into();
    }
    output.replace("\\n", "\n").replace("\\r", "\r")
}

/// The command's output in a result, or else what says why there is none.
pub fn output_in(result: &[u8]) -> String {
    let first_value = serde_json::Deserializer::from_slice(result).into_iter().next();
    let Some(Ok(Json::Object(fields))) = first_value else { return String::new() };
    // The module `debug` prints a variable under its name, such as `report.stdout`.
    for ending in ["stdout", "stdout_lines", "stderr", "msg"] {
        let output = match fields.iter().find(|(key, _)| key.ends_with(ending)) {
            Some((_, Json::String(text))) => text.clone(),
            Some((_, Json::Array(lines))) => {
                lines.iter().filter_map(Json::as_str).collect::<Vec<_>>().join("\n")
            }
            // Ansible takes text that looks like JSON for data.
            Some((_, report @ Json::Object(_))) => report.to_string(),
            _ => continue,
        };
        if !output.is_empty() {
            return output;
        }
    }
    String::new()
}

/// A message of Ansible's own, which never stands within a host's output.
pub fn is_warning(line: &[u8]) -> bool {
    line.starts_with(b"[WARNING]: ") || line.starts_with(b"[DEPRECATION WARNING]: ")
}
