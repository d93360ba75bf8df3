//! Keeps the user's name, home and host out of the output, and quotes text for a shell.

use super::letter_cases::LetterCases;
use crate::host::names::{byte_of, restored};
use crate::model::text::is_control;

/// What stands for a secret in prose, and what expands to it in a command.
#[derive(Clone, Copy)]
pub struct StandIn {
    /// In prose it is `$NAME`.
    name: &'static str,
    /// Within double quotes.
    in_shell: &'static str,
    /// Within double quotes.
    pub in_powershell: &'static str,
    /// Set where a path spells the secret in other letter cases.
    cases: Option<LetterCases>,
}

const HOME: StandIn = StandIn::new("HOME", "$HOME", "${HOME}");
const USER: StandIn = StandIn::new("USER", "${USER:-$(id -un)}", "${env:USERNAME}");
/// The account's name, where `$USER` is another.
const ACCOUNT: StandIn = StandIn::new("ACCOUNT", "$(id -un)", "${env:USERNAME}");
const HOST: StandIn = StandIn::new("HOSTNAME", "$(uname -n)", "${env:COMPUTERNAME}");
const SHORT_HOST: StandIn = StandIn { in_shell: "$(uname -n | cut -d. -f1)", ..HOST };

/// Names that identify nobody, and that our own sentences and the system's paths contain.
const COMMON_NAMES: &str = "root user admin nobody localhost host server container docker linux \
    debian ubuntu fedora arch conda nvidia amd intel cuda rocm mesa pocl opencl clinfo gpu cpu \
    device driver loader kernel node render video dev lib usr opt etc tmp home local build runtime";

/// In a path, a user's name of this length is hidden even within a word, as in `/data/alicedev`.
/// A shorter one is in too many words by chance.
const SHORTEST_EMBEDDED_NAME: usize = 5;

pub fn is_common_name(word: &str) -> bool {
    COMMON_NAMES.split(' ').any(|common| common.eq_ignore_ascii_case(word))
}

impl StandIn {
    const fn new(
        name: &'static str,
        in_shell: &'static str,
        in_powershell: &'static str,
    ) -> StandIn {
        StandIn { name, in_shell, in_powershell, cases: None }
    }

    fn is_user(self) -> bool {
        self.name == USER.name || self.name == ACCOUNT.name
    }

    /// `$USER`, or `${USER:Aa}` for the name with a capital at its start.
    fn in_prose(self) -> String {
        match self.cases {
            None => format!("${}", self.name),
            Some(cases) => format!("${{{}:{cases}}}", self.name),
        }
    }

    fn shell_word(self) -> String {
        match self.cases {
            None => format!("\"{}\"", self.in_shell),
            Some(cases) => format!("\"$(echo {} | awk '{}')\"", self.in_shell, cases.awk_program()),
        }
    }

    /// The stand-in with which saved text starts, and its length.
    fn read(text: &str) -> Option<(StandIn, usize)> {
        let after_dollar = text.strip_prefix('$')?;
        for stand_in in [HOST, HOME, USER, ACCOUNT] {
            if after_dollar.starts_with(stand_in.name) {
                return Some((stand_in, stand_in.in_prose().len()));
            }
            if let Some(rest) = after_dollar.strip_prefix(&format!("{{{}:", stand_in.name)) {
                let (pattern, after) = rest.split_once('}')?;
                let cases = Some(LetterCases::of(pattern)?);
                return Some((StandIn { cases, ..stand_in }, text.len() - after.len()));
            }
        }
        None
    }
}

struct Secret {
    text: String,
    stand_in: StandIn,
}

impl Secret {
    /// The length and the stand-in of the secret, if the text has it at `start`.
    fn find_at(&self, text: &str, start: usize) -> Option<(StandIn, usize)> {
        let end = start + self.text.len();
        let spelling = text.get(start..end)?;
        let (before, after) = (&text[..start], &text[end..]);
        let is_exact = spelling == self.text;
        // The user `al` must not change `local`.
        let is_whole_word =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        if is_exact && is_whole_word {
            return Some((self.stand_in, spelling.len()));
        }
        // Outside paths nothing else counts: the user `max` must not change `CL_DEVICE_MAX_SAMPLERS`.
        let is_own_part = is_boundary(before, spelling) && is_boundary(spelling, after);
        let is_embedded_user =
            self.stand_in.is_user() && (is_own_part || spelling.len() >= SHORTEST_EMBEDDED_NAME);
        let is_match = (is_whole_word || is_embedded_user)
            && spelling.to_lowercase() == self.text.to_lowercase()
            && is_in_path(text, start);
        if !is_match {
            return None;
        }
        let cases = if is_exact { None } else { LetterCases::of(spelling) };
        Some((StandIn { cases, ..self.stand_in }, spelling.len()))
    }
}

/// Whether one part of a file's name ends between two texts, as in `alice2` and `AliceSmith`.
fn is_boundary(before: &str, after: &str) -> bool {
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return true;
    };
    let are_letters = last.is_alphabetic() && next.is_alphabetic();
    let are_digits = last.is_numeric() && next.is_numeric();
    !are_letters && !are_digits || last.is_lowercase() && next.is_uppercase()
}

/// Whether the place is in a path or a file's name. A path may have spaces in it.
fn is_in_path(text: &str, place: usize) -> bool {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let (before, after) = text.split_at(place);
    let word_start = before.rsplit(' ').next().unwrap_or_default();
    let word_end = after.split(' ').next().unwrap_or_default().trim_end_matches('.');
    let has_mark = |part: &str| part.contains(SEPARATORS) || part.contains(['.', '@']);
    has_mark(word_start)
        || has_mark(word_end)
        || before.contains(SEPARATORS) && after.contains(SEPARATORS)
}

/// The names that are hidden on this machine.
#[derive(Default)]
pub struct Privacy {
    /// The longest first, since the home holds the user's name, and a host's name may.
    secrets: Vec<Secret>,
    /// The text comes from saved facts, and has stand-ins already.
    is_of_saved_facts: bool,
}

/// A part of a text.
pub enum Piece<'a> {
    Plain(&'a str),
    Secret(StandIn),
}

impl Privacy {
    pub fn new(
        home: Option<String>,
        users: impl Iterator<Item = String>,
        hosts: impl Iterator<Item = String>,
    ) -> Privacy {
        let mut privacy = Privacy::default();
        privacy.add(home.unwrap_or_default().trim_end_matches('/'), HOME);
        for user in users {
            privacy.add(&user, USER);
        }
        for host in hosts {
            privacy.add(&host, HOST);
            if let Some((short, _)) = host.split_once('.') {
                privacy.add(short, SHORT_HOST);
            }
        }
        privacy
    }

    fn add(&mut self, text: &str, stand_in: StandIn) {
        if text.len() > 1 && !is_common_name(text) {
            let place = self.secrets.partition_point(|secret| secret.text.len() >= text.len());
            self.secrets.insert(place, Secret { text: text.into(), stand_in });
        }
    }

    /// Gives the account's name a stand-in of its own, because `$USER` does not expand to it.
    pub fn tell_account_from_user(&mut self, account: &str) {
        if let Some(secret) = self.secrets.iter_mut().find(|secret| secret.text == account) {
            secret.stand_in = ACCOUNT;
        }
    }

    /// For saved facts, in which the secrets have been replaced already.
    pub fn of_saved_facts() -> Privacy {
        Privacy { secrets: Vec::new(), is_of_saved_facts: true }
    }

    pub fn pieces<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for (start, _) in text.char_indices() {
            if start < done {
                continue;
            }
            let found = if self.is_of_saved_facts {
                StandIn::read(&text[start..])
            } else {
                self.secrets.iter().find_map(|secret| secret.find_at(text, start))
            };
            if let Some((stand_in, length)) = found {
                pieces.extend([Piece::Plain(&text[done..start]), Piece::Secret(stand_in)]);
                done = start + length;
            }
        }
        pieces.push(Piece::Plain(&text[done..]));
        pieces
    }

    /// The text with a stand-in for each secret.
    pub fn redact(&self, text: &str) -> String {
        let mut redacted = String::new();
        for piece in self.pieces(text) {
            match piece {
                Piece::Plain(text) => redacted += text,
                Piece::Secret(stand_in) => redacted += &stand_in.in_prose(),
            }
        }
        redacted
    }

    /// As `redact`, with bytes that are not UTF-8 spelled out.
    pub fn show(&self, text: &str) -> String {
        let show = |c| byte_of(c).map_or(c.to_string(), |byte| format!("\\x{byte:02x}"));
        self.redact(text).chars().map(show).collect()
    }

    /// One shell word that expands to `text` for this user on this host.
    pub fn quote(&self, text: &str) -> String {
        let quoted = self.pieces(text).into_iter().map(|piece| match piece {
            Piece::Plain(text) => literal(text),
            Piece::Secret(stand_in) => stand_in.shell_word(),
        });
        if text.is_empty() { "''".into() } else { quoted.collect() }
    }
}

fn literal(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+:,@".contains(c)) {
        text.into()
    } else if text.contains(|c| is_control(c) || byte_of(c).is_some()) {
        format!("$'{}'", restored(text).escape_ascii())
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn privacy() -> Privacy {
        let hosts = ["box.example.org".into()].into_iter();
        Privacy::new(Some("/home/al/".into()), ["al".into()].into_iter(), hosts)
    }

    #[test]
    fn only_whole_names_are_hidden() {
        assert_eq!(privacy().redact("/home/al/local al@box"), "$HOME/local $USER@$HOSTNAME");
    }

    #[test]
    fn other_letter_cases_count_only_in_paths() {
        let redact = |text| privacy().redact(text);
        assert_eq!(redact("/mnt/AL/Al2/libAl.so"), "/mnt/${USER:A}/${USER:Aa}2/lib${USER:Aa}.so");
        assert_eq!(redact("/BOX/.tmpkBOX"), "/${HOSTNAME:A}/.tmpkBOX");
        assert_eq!(redact("/data/Big Al Things/lib"), "/data/Big ${USER:Aa} Things/lib");
        assert_eq!(redact("/lib/a.so fails in CL_AL. Al"), "/lib/a.so fails in CL_AL. Al");
    }

    #[test]
    fn a_command_is_the_same_from_saved_facts() {
        assert_eq!(privacy().quote("/home/al/my lib"), "\"$HOME\"'/my lib'");
        for path in ["/home/al/my lib", "/mnt/aL/al2/AL"] {
            let saved = privacy().redact(path);
            assert_eq!(Privacy::of_saved_facts().quote(&saved), privacy().quote(path));
        }
    }
}
