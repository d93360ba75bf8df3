//! Keeps the user's name, home and host out of the output, and quotes text for a shell.

use crate::model::text::is_control;
use std::ffi::OsStr;

/// A byte that is not UTF-8 is kept as the private-use character this far above it.
const BYTE_CHARACTERS: u32 = 0x10fe00;

/// What stands for a secret in prose, and what expands to it in a command.
#[derive(Clone, Copy)]
pub struct StandIn {
    in_prose: &'static str,
    in_shell: &'static str,
    /// Within double quotes.
    pub in_powershell: &'static str,
}

const HOME: StandIn =
    StandIn { in_prose: "$HOME", in_shell: "\"$HOME\"", in_powershell: "${HOME}" };
const USER: StandIn =
    StandIn { in_prose: "$USER", in_shell: "\"$(id -un)\"", in_powershell: "${env:USERNAME}" };
const HOST: StandIn = StandIn {
    in_prose: "$HOSTNAME",
    in_shell: "\"$(uname -n)\"",
    in_powershell: "${env:COMPUTERNAME}",
};
const SHORT_HOST: StandIn = StandIn { in_shell: "\"$(uname -n | cut -d. -f1)\"", ..HOST };

/// Names that identify nobody, and that our own sentences and the system's paths contain.
const COMMON_NAMES: &str = "root user admin nobody localhost host server container docker linux \
    debian ubuntu fedora arch conda nvidia amd intel cuda rocm mesa pocl opencl clinfo gpu cpu \
    device driver loader kernel node render video dev lib usr opt etc tmp home local build runtime";

struct Secret {
    text: String,
    stand_in: StandIn,
}

#[derive(Default)]
pub struct Privacy(Vec<Secret>);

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
        let mut secrets = Vec::new();
        let mut add = |text: &str, stand_in| {
            if text.len() > 1 && !COMMON_NAMES.split(' ').any(|common| common == text) {
                secrets.push(Secret { text: text.into(), stand_in });
            }
        };
        add(home.unwrap_or_default().trim_end_matches('/'), HOME);
        users.for_each(|user| add(&user, USER));
        for host in hosts {
            add(&host, HOST);
            if let Some((short, _)) = host.split_once('.') {
                add(short, SHORT_HOST);
            }
        }
        // The home holds the user's name, and a host's name may.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.text.len()));
        Privacy(secrets)
    }

    /// For saved facts, in which the secrets have been replaced already.
    pub fn of_saved_facts() -> Privacy {
        let secret = |stand_in: StandIn| Secret { text: stand_in.in_prose.into(), stand_in };
        Privacy([HOST, HOME, USER].map(secret).into())
    }

    /// Only whole words count: the user `al` must not change `local`.
    pub fn pieces<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (at, _) in text.char_indices() {
            if at < done || text[..at].ends_with(char::is_alphanumeric) {
                continue;
            }
            let is_here = |secret: &&Secret| {
                let after = text[at..].strip_prefix(&secret.text);
                after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
            };
            if let Some(secret) = self.0.iter().find(is_here) {
                pieces.extend([Piece::Plain(&text[done..at]), Piece::Secret(secret.stand_in)]);
                done = at + secret.text.len();
            }
        }
        pieces.push(Piece::Plain(&text[done..]));
        pieces
    }

    pub fn redact(&self, text: &str) -> String {
        let shown = self.pieces(text).into_iter().map(|piece| match piece {
            Piece::Plain(text) => text,
            Piece::Secret(stand_in) => stand_in.in_prose,
        });
        shown.collect()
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
            Piece::Secret(stand_in) => stand_in.in_shell.into(),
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

/// A name as text, from which `restored` gets its bytes back even if they are not UTF-8.
pub fn lossless(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        let stand_in = |&byte| char::from_u32(BYTE_CHARACTERS + u32::from(byte));
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text
}

fn byte_of(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(BYTE_CHARACTERS)?).ok().filter(|byte| !byte.is_ascii())
}

fn restored(text: &str) -> Vec<u8> {
    text.chars()
        .flat_map(|c| byte_of(c).map_or(c.to_string().into_bytes(), |it| vec![it]))
        .collect()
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
    fn a_command_is_the_same_from_saved_facts() {
        let path = "/home/al/my lib";
        assert_eq!(privacy().quote(path), "\"$HOME\"'/my lib'");
        assert_eq!(Privacy::of_saved_facts().quote(&privacy().redact(path)), privacy().quote(path));
    }
}
