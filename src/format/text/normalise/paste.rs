//! Undoes what terminals, logs, mail and web pages do to the characters of a report.

use memchr::{memchr_iter, memchr2, memchr3, memmem};
use quick_xml::escape::{resolve_xml_entity, unescape_with};
use std::borrow::Cow;

/// The tags in which web pages hold a report. Its own errors are in angle brackets too.
const TAGS: &[&str] =
    &["br", "pre", "code", "p", "div", "span", "b", "font", "tt", "details", "blockquote"];

/// Plain text with line feeds.
pub fn plain(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    // Few texts need any of the rarer steps, and a quick search shows that.
    let bytes = text.as_bytes();
    let has_rare = !bytes.is_ascii()
        || memchr3(b'\x1b', b'&', b'\\', bytes).is_some()
        || memchr3(b'\0', b'\r', b'=', bytes).is_some();
    if has_rare && text.contains('\x1b') {
        text = anstream::adapter::strip_str(&text).to_string().into();
    }
    text = without_tags(&text).map_or(text, Cow::from);
    if has_rare && text.contains('&') {
        text = text.split_inclusive(['\n', '\r']).map(without_entities).collect::<String>().into();
    }
    if has_rare {
        text = text.replace('\u{a0}', " ").replace(['\0', '\u{200b}', '\u{feff}'], "").into();
    }
    if has_rare && text.contains('\\') {
        // Markdown editors escape these.
        text = ["_", "#", "*", "[", "]", "<", ">", "`"]
            .iter()
            .fold(text.into_owned(), |text, mark| text.replace(&format!("\\{mark}"), mark))
            .into();
    }
    if memmem::find(text.as_bytes(), b"**").is_some() {
        text = text.replace("**", "").into();
    }
    if has_rare && text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
    }
    // The source of a mail is quoted-printable, in which a lone `=` joins two lines.
    if has_rare && text.match_indices("=\n").any(|(at, _)| !text[..at].ends_with('=')) {
        let joined = text.replace("=\n", "");
        text = joined.replace("=20", " ").replace("=09", "\t").replace("=3D", "=").into();
    }
    text
}

/// A line with a bare `&` was not escaped. HTML's whole table of entities would add 190 kB to the
/// program, so we know those of the characters that drivers use.
fn without_entities(line: &str) -> Cow<'_, str> {
    let resolve = |name: &str| match name {
        "nbsp" => Some(" "),
        "reg" => Some("®"),
        "trade" => Some("™"),
        _ => resolve_xml_entity(name),
    };
    unescape_with(line, resolve).unwrap_or(line.into())
}

/// `None` if there is no tag.
fn without_tags(text: &str) -> Option<String> {
    let (mut kept, mut done) = (String::new(), 0);
    for start in memchr_iter(b'<', text.as_bytes()) {
        let after = &text[start + 1..];
        let Some(length) = memchr2(b'<', b'>', after.as_bytes()) else { break };
        let tag = &after[..length];
        let name = tag.trim_matches('/').split(' ').next().unwrap_or_default();
        if after[length..].starts_with('>') && TAGS.contains(&name) {
            kept += &text[done..start];
            done = start + length + 2;
            let ends_line = name == "br" || ["/p", "/div", "/pre", "/code"].contains(&tag);
            if ends_line && !text[done..].starts_with(['\r', '\n']) {
                kept.push('\n');
            }
        }
    }
    if done > 0 { Some(kept + &text[done..]) } else { None }
}
