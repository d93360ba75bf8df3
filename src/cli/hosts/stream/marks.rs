//! The marks by which pdsh, clush, srun and we say which host a line is from, or that one failed.

use crate::analysis::hostlist;
use memchr::{memchr_iter, memmem};

/// The programs whose own messages share the pipe, and start as a label does. pdsh adds its host.
const PROGRAMS: [&str; 4] = ["clinfo", "clush", "srun", "salloc"];
const PDSH: &str = "pdsh@";
/// srun breaks a longer line after this many bytes, and labels each part.
pub const SRUN_LINE: usize = 1024;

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
    if !line.first()?.is_ascii_alphanumeric() && line[0].is_ascii() && line[0] != b'[' {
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
    if PROGRAMS.contains(&list) || is_pdsh(list) || list.contains(char::is_whitespace) {
        return Vec::new();
    }
    hostlist::expand(list).unwrap_or_default()
}

pub fn is_pdsh(label: &str) -> bool {
    label.starts_with(PDSH)
}

/// srun labels a line with the number of its task.
pub fn is_task(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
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
    match start.strip_prefix(b"{") {
        Some(fields) => fields.trim_ascii_start().starts_with(b"\"platforms\""),
        None => start.starts_with(b"Number of platforms") || start.starts_with(b"#PLATFORMS"),
    }
}

/// Where another label begins within the text of a line. pdsh adds no line end to the output of a
/// host that stops without one, so what it prints next is on the same line.
pub fn next_label_within(
    label: &[u8],
    text: &[u8],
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
        // The word may begin with the last letters of this host's output. The next host's name most
        // likely begins as this one's does.
        let letters = label.iter().take_while(|byte| !byte.is_ascii_digit()).count();
        let name_start = match memmem::rfind(word, &label[..letters]) {
            Some(offset) if letters > 0 && !text[..start].ends_with(b"}") => start + offset,
            _ => start,
        };
        let name = &text[name_start..colon];
        let is_next_host = begins_as_report(&text[colon + 1..]) || (letters > 0 && is_known(name));
        if name_start > 0 && name != label && is_next_host {
            return Some(name_start);
        }
    }
    None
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
