//! What pastes do to a report.

use fastrand::Rng;

pub type Damage = fn(&str, &mut Rng) -> String;

/// These lose nothing.
pub const HARMLESS: &[(&str, Damage)] = &[
    ("none", |text, _| text.into()),
    ("CRLF", |text, _| text.replace('\n', "\r\n")),
    ("double spacing", |text, _| text.replace('\n', "\n\n")),
    ("trimmed", |text, _| each_line(text, |line| line.trim().into())),
    ("no last line end", |text, _| text.trim_end().into()),
    ("quoted", |text, _| each_line(text, |line| format!("> {line}"))),
    ("commented", |text, _| each_line(text, |line| format!("# {line}"))),
    ("pdsh", |text, _| each_line(text, |line| format!("node-07: {line}"))),
    ("times", |text, random| {
        each_line(text, |line| {
            format!("2024-05-06T07:08:{:02}.{}Z {line}", random.u8(..60), random.u32(..))
        })
    }),
    ("numbered", |text, random| each_line(text, |line| format!("{:6}\t{line}", random.u16(..)))),
    ("string list", |text, _| each_line(text, |line| format!("    \"{line}\","))),
    ("cat -E", |text, _| each_line(text, |line| format!("{line}$"))),
    ("padded", |text, _| each_line(text, |line| format!("{line:120}"))),
    ("framed", |text, _| each_line(text, |line| format!("│ {line:120} │"))),
    ("quoted-printable", |text, _| {
        let encoded = text.replace('=', "=3D").replace(" \n", "=20\n");
        each_line(&encoded, |line| pieces(line, 75).join("=\n"))
    }),
    ("colour", |text, _| each_line(text, |line| format!("\x1b[0;32m{line}\x1b[0m"))),
    ("HTML", |text, _| {
        let escaped = text.replace('<', "&lt;").replace('>', "&gt;").replace(' ', "&nbsp;");
        format!("<p>It says:</p><pre>{}</pre>", escaped.replace('\n', "<br />"))
    }),
    ("one space", |text, _| {
        each_line(text, |line| line.split_whitespace().collect::<Vec<_>>().join(" "))
    }),
    ("fenced", |text, _| format!("It says:\n```{text}```\nThanks for any help.\n")),
    ("prompts", |text, _| format!("user@host:~$ clinfo\n{text}user@host:~$ ls\nName: notes\n")),
];

/// These may lose a value, but must not change one.
pub const LOSSY: &[(&str, Damage)] = &[
    ("cut", cut),
    ("head", |text, random| text.split_inclusive('\n').take(line_in(text, random)).collect()),
    ("tail", |text, random| text.split_inclusive('\n').skip(line_in(text, random)).collect()),
    ("elision", |text, random| {
        let mut lines: Vec<_> = text.lines().collect();
        for _ in 0..random.usize(1..3) {
            let start = random.usize(..lines.len());
            let most = if random.bool() { 20 } else { lines.len() };
            let end = lines.len().min(start + random.usize(..=most));
            lines.splice(start..end, [mark(random)]);
        }
        lines.join("\n") + "\n"
    }),
    ("elision within lines", |text, random| {
        let (one, other) = (place_in(text, random), place_in(text, random));
        let around = random.choice(["\n", " ", ""]).unwrap();
        let (start, end) = (&text[..one.min(other)], &text[one.max(other)..]);
        format!("{start}{around}{}{around}{end}", random.choice(["[...]", "<snip>"]).unwrap())
    }),
    ("banners", |text, random| {
        let banner = |line: &str| match random.u8(..30) {
            0 => format!("{line}\nexample_release_ver: r1p0, so_ver: 3"),
            1 => format!("{line}\n=== CL_PROGRAM_BUILD_LOG ===\nerror: no such file\n  1 error"),
            _ => line.into(),
        };
        each_line(text, banner)
    }),
    ("stderr", |text, random| {
        let mut text = text.to_string();
        for _ in 0..random.usize(1..10) {
            let message = random.choice(["MESA: warning: not ready\n", "example_ver: r1p0\n"]);
            text.insert_str(place_in(&text, random), message.unwrap());
        }
        text
    }),
    ("clipped", clipped),
    ("clipped and cut", |text, random| cut(&clipped(text, random), random)),
    ("shortened", |text, random| {
        each_line(text, |line| match line.char_indices().nth(random.usize(70..140)) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line.into(),
        })
    }),
    ("terminal", terminal),
    ("terminal and cut", |text, random| cut(&terminal(text, random), random)),
    ("mail", |text, random| {
        let (width, quote) = (width(random), random.choice(["", "> "]).unwrap());
        let wrapped = each_line(text, |line| wrap_words(line, width));
        each_line(&maybe_trimmed(wrapped, random), |line| format!("{quote}{line}"))
    }),
    ("grep", grep),
    ("two greps", |text, random| grep(text, random) + &grep(text, random)),
    ("overlap", |text, random| {
        // A second run begins at a labelled line that the first has already shown.
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let end = line_in(text, random);
        let between = random.choice(["", "[...]\n", "\nOnce more\n"]).unwrap();
        let has_label = |line: &&str| !line.starts_with("    ") && *line != "\n";
        let start = lines[..=random.usize(..=end)].iter().rposition(has_label).unwrap();
        lines[..=end].concat() + between + &lines[start..].concat()
    }),
    ("twice", |text, random| {
        let between = random.choice(["", "\nAfter a reboot:\n"]).unwrap();
        let start = text.rfind("\n\n  Platform Name").filter(|_| random.bool()).unwrap_or(0);
        let text = &text[start..text.find("NULL").unwrap_or(text.len())];
        format!("{text}{between}{}", text.replace("Yes", "No"))
    }),
];

fn cut(text: &str, random: &mut Rng) -> String {
    let after = random.choice(["", "\n", "\n```\n", "```", "\n\nAny ideas?\n", "user@host:~$ "]);
    text[..place_in(text, random)].to_string() + after.unwrap()
}

fn clipped(text: &str, random: &mut Rng) -> String {
    let width = width(random);
    maybe_trimmed(each_line(text, |line| line.chars().take(width).collect()), random)
}

fn terminal(text: &str, random: &mut Rng) -> String {
    let width = width(random);
    maybe_trimmed(each_line(text, |line| pieces(line, width).join("\n")), random)
}

fn pieces(line: &str, width: usize) -> Vec<String> {
    line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect()
}

const PATTERNS: &[&str] = &[
    "name",
    "device name",
    "version",
    "driver",
    "platform",
    "device",
    "memory",
    "max",
    "number of",
    "compute",
    "extensions",
    "opencl",
    "type",
    "image",
    "vendor",
    "size",
    "board",
    "fp64",
    "queue",
];

/// As `grep -iE`, sometimes with `-n`, `-m`, `-A` or `-B`.
fn grep(text: &str, random: &mut Rng) -> String {
    let words = random.choose_multiple(PATTERNS.iter(), random.clone().usize(1..4));
    let (before, after) = random.choice([(0, 0), (0, 0), (0, 0), (0, 3), (2, 0)]).unwrap();
    let has_numbers = random.u8(..4) == 0;
    let lines: Vec<_> = text.lines().collect();
    let is_match = |line: &&str| {
        let line = line.to_lowercase().replace('_', " ");
        words.iter().any(|word| line.contains(*word))
    };
    let mut matches: Vec<_> = lines.iter().map(is_match).collect();
    let most = if random.u8(..6) == 0 { random.usize(1..4) } else { usize::MAX };
    matches.iter_mut().filter(|is_match| **is_match).skip(most).for_each(|late| *late = false);
    let (mut found, mut last) = (String::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let near = index.saturating_sub(after)..lines.len().min(index + before + 1);
        if !matches[near].contains(&true) {
            continue;
        }
        if before + after > 0 && last.is_some_and(|last| last + 1 < index) {
            found += "--\n";
        }
        if has_numbers {
            found += &format!("{}{}", index + 1, if matches[index] { ':' } else { '-' });
        }
        found += &format!("{line}\n");
        last = Some(index);
    }
    found
}

fn mark(random: &mut Rng) -> &'static str {
    let marks =
        ["...", "[...]", "[snip]", "<snip>", "…", "  (12 more lines)", "<cut>", "and so on"];
    random.choice(marks).unwrap()
}

fn width(random: &mut Rng) -> usize {
    if random.bool() { random.usize(40..100) } else { random.usize(100..300) }
}

fn maybe_trimmed(text: String, random: &mut Rng) -> String {
    if random.bool() { each_line(&text, |line| line.trim_end().into()) } else { text }
}

fn place_in(text: &str, random: &mut Rng) -> usize {
    (0..=random.usize(..text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap()
}

fn each_line(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect::<Vec<_>>().concat()
}

fn line_in(text: &str, random: &mut Rng) -> usize {
    random.usize(..text.lines().count())
}

fn wrap_words(line: &str, most: usize) -> String {
    let (mut wrapped, mut width) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        let length = word.trim_end().chars().count();
        if width > 0 && width + length.max(1) >= most {
            (wrapped, width) = (wrapped + "\n", 0);
        }
        wrapped += word;
        width += word.chars().count();
    }
    wrapped
}
