//! The marks by which pdsh, clush, srun and we say which host a line is from, or that one failed.

use crate::analysis::hostlist;
use memchr::{memchr_iter, memmem};

/// The words that begin messages of the collecting machine, which share the pipe and look like labels.
/// pdsh's own messages begin with `pdsh@` and that machine's name.
const LOCAL_MESSAGES: [&str; 8] =
    ["clinfo", "clush", "srun", "salloc", "slurmstepd", "bash", "sh", "warning"];
const PDSH: &str = "pdsh@";
/// srun breaks a longer line after this many bytes, and labels each part.
pub const SRUN_LINE: usize = 1024;
/// pdsh keeps only this many bytes of a longer line, from its end.
pub const PDSH_LINE: usize = 128 << 10;
/// pdsh runs this many hosts at a time, unless it is told otherwise.
const PDSH_FANOUT: usize = 32;
/// How we and the original clinfo begin a JSON report.
pub const JSON_START: &[u8] = b"{ \"platforms\"";

/// What a tool says of hosts that failed.
pub struct ToolError {
    pub hosts: Vec<String>,
    /// The node, where the hosts are srun's tasks.
    pub node: Option<String>,
    pub message: String,
}

/// Splits `gpu1: text` into its label and its text. srun pads a label on the left.
pub fn split_label(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii_start();
    let first = *line.first()?;
    let may_begin_name = first.is_ascii_alphanumeric() || !first.is_ascii() || first == b'[';
    if !may_begin_name {
        return None;
    }
    let end = line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len());
    let (word, text) = line.split_at(end);
    Some((word.strip_suffix(b":")?, text.strip_prefix(b" ").unwrap_or(text)))
}

/// The hosts that a label or a heading stands for: `gpu1`, or clush's `gpu[1-3]` and `gpu[1-3] (3)`.
/// There are none if it is something else.
pub fn hosts_of(label: &str) -> Vec<String> {
    let list = match label.split_once(" (") {
        Some((list, count)) if count.ends_with(')') => list,
        _ => label,
    };
    let is_local = LOCAL_MESSAGES.iter().any(|word| list.eq_ignore_ascii_case(word));
    if is_local || is_pdsh(list) || list.contains(char::is_whitespace) {
        return Vec::new();
    }
    hostlist::expand(list).unwrap_or_default()
}

pub fn is_pdsh(label: &str) -> bool {
    label.starts_with(PDSH)
}

/// srun labels a line with the number of its task.
pub fn is_task(name: &[u8]) -> bool {
    name.iter().all(u8::is_ascii_digit)
}

/// The line above and below a heading: 15 dashes from `clush -b`, and 16 from dshbak.
pub fn is_rule(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    (15..=16).contains(&line.len()) && line.iter().all(|&byte| byte == b'-')
}

/// The name in `==> gpu1 <==`.
pub fn our_heading(line: &[u8]) -> Option<String> {
    let name = line.trim_ascii().strip_prefix(b"==> ")?.strip_suffix(b" <==")?;
    Some(String::from_utf8_lossy(name).into())
}

/// Where a heading or a label begins that directly follows JSON with no line end. dshbak leaves such
/// labels under the heading of the first host.
pub fn mark_after_json(line: &[u8]) -> Option<usize> {
    if line.trim_ascii_end().ends_with(b" <==") {
        return Some(memmem::rfind(line, b"}==> ")? + 1);
    }
    if !line.starts_with(JSON_START) {
        return None;
    }
    next_label_within(b"", line, true, &|_| false)
}

/// Reads the text after the label of a tool.
pub fn tool_error(tool: &str, text: &str) -> Option<ToolError> {
    let text = text.trim();
    if tool == "srun" {
        // `error: node3: tasks 2-3: Exited with exit code 127`
        let (node, rest) = text.strip_prefix("error: ")?.split_once(": task")?;
        let (tasks, message) = rest.trim_start_matches(['s', ' ']).split_once(": ")?;
        let hosts = hostlist::expand(&format!("[{tasks}]")).ok()?;
        return Some(ToolError { hosts, node: Some(node.into()), message: message.into() });
    }
    if tool != "clush" && !is_pdsh(tool) {
        return None;
    }
    // `gpu5: ssh exited with exit code 255`
    let (hosts, message) = text.split_once(": ")?;
    Some(ToolError { hosts: hosts_of(hosts), node: None, message: message.into() })
}

/// Whether a text begins as the output of clinfo does. That saves parsing it to find out.
pub fn begins_as_report(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    begins_as_json_report(start)
        || start.starts_with(b"Number of platforms")
        || start.starts_with(b"#PLATFORMS")
}

pub fn begins_as_json_report(start: &[u8]) -> bool {
    let fields = start.trim_ascii_start().strip_prefix(b"{");
    fields.is_some_and(|fields| fields.trim_ascii_start().starts_with(b"\"platforms\""))
}

/// Where another label begins within the text of a line. pdsh adds no line end to the output of a
/// host that stops without one, so what it prints next is on the same line. `is_json` says that the
/// text is a JSON report or a part of one.
pub fn next_label_within(
    label: &[u8],
    text: &[u8],
    is_json: bool,
    is_known: &dyn Fn(&[u8]) -> bool,
) -> Option<usize> {
    for colon in memchr_iter(b':', text) {
        let start = start_of_name(&text[..colon]);
        if start == colon || text.get(colon + 1) != Some(&b' ') {
            continue;
        }
        let word = &text[start..colon];
        if let Some(offset) = memmem::find(word, PDSH.as_bytes()) {
            return Some(start + offset);
        }
        if text[..start].ends_with(b"}") {
            return Some(start);
        }
        // The word may begin with the last letters of this host's output.
        let in_series = start_in_series(label, word);
        let name_start = start + in_series.unwrap_or(0);
        let name = &text[name_start..colon];
        let after = after_labels(&text[colon + 1..]);
        let is_whole_json = text.trim_ascii_end().ends_with(b"}") && text.ends_with(b"\n");
        let is_next_host = if is_json && !is_whole_json && in_series.is_some() {
            true
        } else if name_start == 0 {
            // A whole line with two labels is that of a host that ran `clinfo -H`.
            begins_as_json_report(after) && !is_whole_json
        } else {
            begins_as_report(after) || (!is_task(label) && is_known(name))
        };
        if is_next_host && name != label {
            return Some(name_start);
        }
    }
    None
}

/// pdsh may print the labels of several hosts before the output of any.
fn after_labels(mut text: &[u8]) -> &[u8] {
    for _ in 0..PDSH_FANOUT {
        let Some((_, rest)) = split_label(text) else { break };
        text = rest;
    }
    text
}

/// Where a name of the label's series begins in a word: for the label `gpu1`, `gpu3` in `CL_DEVgpu3`.
pub fn start_in_series(label: &[u8], word: &[u8]) -> Option<usize> {
    let letters = &label[..label.iter().position(u8::is_ascii_digit)?];
    if letters.is_empty() {
        return None;
    }
    memmem::rfind_iter(word, letters)
        .find(|start| word.get(start + letters.len()).is_some_and(u8::is_ascii_digit))
}

/// Where the last label begins that directly follows a JSON report. The original clinfo ends its JSON
/// with no line end, so pdsh gives all hosts as one line, which may be too long to hold.
pub fn last_joined_report(text: &[u8]) -> Option<usize> {
    let colon = memmem::rfind(text, b": { \"platforms\"")?;
    let start = start_of_name(&text[..colon]);
    if start < colon && text[..start].ends_with(b"}") { Some(start) } else { None }
}

/// Where the host's name begins that the text ends with.
fn start_of_name(text: &[u8]) -> usize {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.@".contains(byte);
    text.len() - text.iter().rev().take_while(is_in_name).count()
}
