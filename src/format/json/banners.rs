//! Takes a JSON report out of the text around and within it.
//!
//! A driver that prints to standard output does so wherever the original clinfo has got to, which
//! may be the middle of a line. What it prints runs to the end of that line. We call it a
//! banner.

use serde::de::IgnoredAny;

const TOP_KEYS: [&str; 4] = ["\"platforms\"", "\"devices\"", "\"clinfo\"", "\"icd_loader\""];

pub fn has_report(text: &str) -> bool {
    position_of_key(text, TOP_KEYS[0]).is_some()
}

fn position_of_key(text: &str, key: &str) -> Option<usize> {
    let is_key = |start: &usize| text[start + key.len()..].trim_start().starts_with(':');
    memchr::memmem::find_iter(text.as_bytes(), key).find(is_key)
}

/// Each report of a text, without the banners. What may be a damaged part of a report stays in it,
/// for the parser to refuse.
pub fn extract(text: &str) -> impl Iterator<Item = String> {
    let text = super::original::mend_syntax(text);
    let mut done = 0;
    std::iter::from_fn(move || {
        let (json, rest) = first_report(&text[done..])?;
        done = text.len() - rest.len();
        Some(json)
    })
}

/// The first report, and the text after it.
fn first_report(text: &str) -> Option<(String, &str)> {
    // A tool may have sorted the keys, so others may come before the platforms.
    let before = &text[..position_of_key(text, TOP_KEYS[0])?];
    let other_keys = TOP_KEYS.iter().filter_map(|key| position_of_key(before, key));
    let first_key = other_keys.min().unwrap_or(before.len());
    let mut rest = &text[text[..first_key].rfind('{')?..];
    let (mut json, mut depth) = (String::new(), 0);
    while !rest.is_empty() {
        let line = rest.split_inclusive('\n').next()?;
        let (kept, is_end) = json_in(line, &mut depth);
        let dropped = &line[kept..];
        if is_end {
            json.push_str(&line[..kept]);
            return Some((json, &rest[kept..]));
        }
        if is_banner(dropped) {
            // The line end stays, so that an error has the right number of lines before it.
            json.push_str(&line[..kept]);
            json.push('\n');
        } else {
            json.push_str(line);
        }
        rest = &rest[line.len()..];
    }
    Some((json, rest))
}

/// Text that has a key, or ends in a comma, is more likely a damaged part of the report.
fn is_banner(text: &str) -> bool {
    let has_key = text.contains("\":") || text.contains("\" :");
    !text.is_empty() && !has_key && !text.trim_end().ends_with(',')
}

/// How many bytes at the start of the line are JSON, and whether the report ends there. `depth`
/// counts the open objects and arrays, from one line to the next.
fn json_in(line: &str, depth: &mut i64) -> (usize, bool) {
    // A banner can begin as JSON does, as in `[1] ready` or `2 warnings`. So tokens count only once
    // a token follows that no banner would have. These two are the state after the last such token.
    let (mut sure_end, mut sure_depth) = (0, *depth);
    let mut end = 0;
    let mut previous = b' ';
    loop {
        let start = line.len() - line[end..].trim_ascii_start().len();
        let Some(&first) = line.as_bytes().get(start) else { return (start, false) };
        let Some(length) = token_length(&line[start..]) else {
            *depth = sure_depth;
            return (sure_end, false);
        };
        end = start + length;
        match first {
            b'{' | b'[' => *depth += 1,
            b'}' | b']' => *depth -= 1,
            _ => {}
        }
        let follows_sure = line[sure_end..start].trim_ascii_end().is_empty();
        let rest = &line[end..];
        let next = rest.bytes().next().unwrap_or(b' ');
        let is_sure = match first {
            b'"' | b'{' | b'}' => true,
            b',' | b']' => follows_sure,
            b':' => previous == b'"',
            b'[' => follows_sure && previous == b':',
            // A banner that begins with a digit would have become part of the number before it.
            _ if previous == b':' && (next.is_ascii_alphabetic() || next == b'[') => follows_sure,
            _ => follows_sure && sure_end > 0 && rest.trim_ascii_start().starts_with([',', ']']),
        };
        if is_sure {
            (sure_end, sure_depth) = (end, *depth);
        }
        if *depth == 0 && first == b'}' {
            return (end, true);
        }
        previous = first;
    }
}

/// The length of the JSON token that the text starts with, if it starts with one.
fn token_length(text: &str) -> Option<usize> {
    match text.bytes().next()? {
        b'{' | b'}' | b'[' | b']' | b',' | b':' => Some(1),
        b'0'..=b'9' | b'-' => {
            let number = text.split(|c| !"0123456789+-.eE".contains(c)).next()?;
            let last_digit = number.rfind(|c: char| c.is_ascii_digit())?;
            Some(last_digit + 1)
        }
        b'"' => {
            let mut strings = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
            strings.next()?.ok()?;
            Some(strings.byte_offset())
        }
        _ => {
            ["true", "false", "null"].into_iter().find(|word| text.starts_with(word)).map(str::len)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::Value;

    const REPORT: &str = r#"{ "platforms" : [ { "A" : "x" } ], "devices" : [ { "online" : [ { "B" : [ 1, 2 ], "C" : 3 } ] } ] }"#;
    const BANNERS: [&str; 7] = [
        "arm_release_ver: g13p0-01eac0, rk_so_ver: 10",
        "[INFO] loading \"libfoo.so\" {ok}",
        "[  12.5] ready",
        "2 warnings generated.",
        "12:00:01 starting",
        "user@host:~$ clinfo --json",
        "```",
    ];

    fn parsed(text: &str) -> Option<Value> {
        serde_json::from_str(&extract(text).next()?).ok()
    }

    #[test]
    fn a_banner_may_stand_between_any_two_lines() {
        let report = parsed(REPORT).unwrap();
        let pretty = serde_json::to_string_pretty(&report).unwrap();
        let lines: Vec<_> = pretty.lines().collect();
        for (banner, at) in BANNERS.iter().flat_map(|b| (0..=lines.len()).map(move |at| (b, at))) {
            let text = [&lines[..at], &[banner], &lines[at..]].concat().join("\r\n");
            assert_eq!(parsed(&text).as_ref(), Some(&report), "{text}");
        }
    }

    #[test]
    fn a_banner_may_break_into_the_line_where_the_original_asks_a_driver() {
        for banner in BANNERS {
            for before in
                [" \"platforms", " { \"A", " \"A", ", \"devices", " \"online", " { \"B", " \"C"]
            {
                let text =
                    REPORT.replacen(before, &format!("{banner}\n{before}"), 1) + "me@host:~$ ";
                assert_eq!(parsed(&text), parsed(REPORT), "{text}");
            }
        }
    }

    #[test]
    fn a_banner_may_follow_a_number() {
        let text = REPORT.replace(": 3", &format!(": 3{}\n", BANNERS[0]));
        assert_eq!(parsed(&text), parsed(REPORT));
    }

    #[test]
    fn damage_is_not_taken_for_a_banner() {
        for (good, bad) in
            [("\"C\" : 3", "\nC\" : 3\n"), ("[ 1,", "[\n1x,\n"), (" 3", " 32 warnings\n")]
        {
            assert_eq!(parsed(&REPORT.replace(good, bad)), None, "{bad}");
        }
    }

    #[test]
    fn a_second_run_is_noticed() {
        assert_eq!(extract(&REPORT.repeat(2)).collect::<Vec<_>>(), [REPORT, REPORT]);
        assert_eq!(extract(REPORT).count(), 1);
    }
}
