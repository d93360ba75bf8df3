//! Fixes as PowerShell commands.

use super::Host;
use crate::doctor::facts::{Change, Driver, Facts, Piece};
use crate::doctor::finding::Fix;
use crate::doctor::rules::Remedies;
use crate::model::text::is_control;
use crate::probe::windows_setup::{Registration, Source, VENDORS_KEY};

#[derive(Clone, Copy)]
pub struct PowerShell<'a> {
    pub facts: &'a Facts,
    pub host: &'a Host,
}

impl<'a> PowerShell<'a> {
    /// One word that expands to `text` for this user on this host.
    pub(super) fn quote(self, text: &str) -> String {
        quote(&self.facts.privacy.pieces(text), "")
    }

    /// The same, for a parameter that takes wildcards.
    pub(super) fn pattern(self, text: &str) -> String {
        quote(&self.facts.privacy.pieces(text), "*?[]`")
    }

    pub(super) fn as_administrator(self, advice: &str, commands: impl Into<Vec<String>>) -> Fix {
        match self.host.setup.is_elevated {
            true => Fix::new(advice, commands),
            false => Fix::new(format!("{advice}, in a PowerShell run as administrator"), commands),
        }
    }

    pub(super) fn registration_of(self, driver: &Driver) -> Option<&'a Registration> {
        self.host.setup.tried().into_iter().find(|entry| entry.library == driver.name)
    }

    /// Replaces a value of any type. The loader takes 0 and skips the rest.
    pub(super) fn set_value(self, key: &str, library: &str, number: u32) -> String {
        let (key, name) = (self.quote(key), self.quote(library));
        format!(
            "New-ItemProperty -Path {key} -Name {name} -PropertyType DWord -Value {number} -Force"
        )
    }

    pub(super) fn remove_value(self, key: &str, library: &str) -> String {
        format!("Remove-ItemProperty -Path {} -Name {}", self.quote(key), self.pattern(library))
    }

    pub(super) fn register(self, library: &str) -> Vec<String> {
        let key = format!(r"HKLM:\{VENDORS_KEY}");
        // `New-Item -Force` would empty a key that exists.
        let create = format!("if (-not (Test-Path '{key}')) {{ New-Item -Path '{key}' -Force }}");
        vec![create, self.set_value(&key, library, 0)]
    }

    /// Takes the entry away for good.
    pub(super) fn unregister(self, entry: &Registration) -> Fix {
        match &entry.source {
            Source::Registry(key) => {
                self.as_administrator("Remove the value", [self.remove_value(key, &entry.library)])
            }
            Source::Variable => {
                let list = self.facts.variable("OCL_ICD_FILENAMES").unwrap_or_default();
                let rest: Vec<_> = list.split(';').filter(|it| *it != entry.library).collect();
                let change = Change::set("OCL_ICD_FILENAMES", &rest.join(";"));
                Fix { change: None, ..self.change("Take it out of OCL_ICD_FILENAMES", change) }
            }
            Source::Package => Fix::new(
                "Uninstall Microsoft's compatibility pack, unless its OpenGL or Vulkan is needed",
                ["Get-AppxPackage Microsoft.D3DMappingLayers | Remove-AppxPackage".into()],
            ),
            Source::Adapter(_) | Source::GraphicsKernel => Fix::new(
                "Roll back or reinstall the graphics driver that brought it",
                ["Start-Process devmgmt.msc".into()],
            ),
        }
    }
}

impl Remedies for PowerShell<'_> {
    fn change(&self, advice: &str, change: Change) -> Fix {
        let word =
            |value: &Option<String>| value.as_ref().map_or("$null".into(), |it| self.quote(it));
        let now =
            change.variables.iter().map(|(name, value)| format!("$env:{name} = {}", word(value)));
        let lasting =
            "To make it last, do the same under Edit environment variables for your account";
        let fix = Fix::new(advice, now.collect::<Vec<_>>());
        Fix { lasting: Some(lasting.into()), ..fix.trying(change) }
    }

    fn set_aside(&self, driver: &Driver) -> Fix {
        let advice = format!("Disable {}", driver.trial.file_name());
        match self.registration_of(driver) {
            Some(Registration { source: Source::Registry(key), library, .. }) => {
                self.as_administrator(&advice, [self.set_value(key, library, 1)])
            }
            Some(entry) => self.unregister(entry),
            None => Fix::advice(advice),
        }
    }

    /// The loader's variable only adds drivers.
    fn use_alone(&self, _: &str) -> Option<Fix> {
        None
    }

    fn cpu_runtime(&self) -> Fix {
        Fix::advice(
            "To compute on the processor, install Intel's CPU Runtime for OpenCL Applications",
        )
    }
}

/// Escapes each of the `wildcards`. PowerShell also takes typographic quotes for plain ones.
fn quote(pieces: &[Piece], wildcards: &str) -> String {
    let spell = |text: &str, letter: fn(char) -> String| -> String {
        let escaped = |c| wildcards.contains(c).then_some('`').into_iter().chain([c]);
        text.chars().flat_map(escaped).map(letter).collect()
    };
    let in_single_quotes =
        |c: char| c.to_string().repeat(if "'‘’‚‛".contains(c) { 2 } else { 1 });
    let in_double_quotes = |c| match c {
        _ if is_control(c) => format!("$([char]{})", u32::from(c)),
        '`' | '$' | '"' | '“' | '”' | '„' => format!("`{c}"),
        _ => c.into(),
    };
    match pieces {
        [Piece::Plain(text)] if !text.contains(is_control) => {
            format!("'{}'", spell(text, in_single_quotes))
        }
        _ => {
            let spelt = pieces.iter().map(|piece| match piece {
                Piece::Plain(text) => spell(text, in_double_quotes),
                Piece::Secret(stand_in) => stand_in.in_powershell.into(),
            });
            format!("\"{}\"", spelt.collect::<String>())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor::facts::Privacy;

    #[test]
    fn text_from_the_host_stays_text() {
        let privacy = Privacy::new(Some(r"C:\Users\al".into()), [].into_iter(), [].into_iter());
        let quote = |text| quote(&privacy.pieces(text), "");
        assert_eq!(quote(r"C:\a'; calc; ’$(b)$HOME.dll"), r"'C:\a''; calc; ’’$(b)$HOME.dll'");
        assert_eq!(quote("C:\\Users\\al\\$(b)\"`\n.dll"), "\"${HOME}\\`$(b)`\"``$([char]10).dll\"");
    }
}
