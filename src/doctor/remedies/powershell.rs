//! Fixes as PowerShell commands.

use super::Remedies;
use crate::doctor::facts::{Change, Facts, Piece, RegisteredDriver};
use crate::doctor::system::{Case, System};
use crate::doctor::windows::WindowsHost;
use crate::finding::Fix;
use crate::model::text::is_control;
use crate::probe::windows_setup::{VENDORS_KEY, WindowsRegistration, WindowsSource};

/// Words fixes for Windows.
#[derive(Clone, Copy)]
pub struct PowerShell<'a> {
    pub facts: &'a Facts,
    pub host: &'a WindowsHost,
}

impl<'a> PowerShell<'a> {
    /// `None` on other systems.
    pub fn of(case: &'a Case) -> Option<PowerShell<'a>> {
        let System::Windows(host) = &case.system else { return None };
        Some(PowerShell { facts: &case.facts, host })
    }

    /// One word that expands to `text` for this user on this host.
    pub fn quote(self, text: &str) -> String {
        quote(&self.facts.privacy.pieces(text), "")
    }

    /// The same, for a parameter that takes wildcards.
    pub fn pattern(self, text: &str) -> String {
        quote(&self.facts.privacy.pieces(text), "*?[]`")
    }

    pub fn as_administrator(self, advice: &str, commands: impl Into<Vec<String>>) -> Fix {
        if self.host.setup.is_elevated {
            return Fix::new(advice, commands);
        }
        Fix::new(format!("{advice}, in a PowerShell run as administrator"), commands)
    }

    pub fn registration_of(self, driver: &RegisteredDriver) -> Option<&'a WindowsRegistration> {
        self.host.setup.tried().into_iter().find(|entry| entry.library == driver.name)
    }

    /// Replaces a value of any type. The loader takes 0 and skips the rest.
    pub fn set_value(self, key: &str, library: &str, number: u32) -> String {
        let (key, name) = (self.quote(key), self.quote(library));
        format!(
            "New-ItemProperty -Path {key} -Name {name} -PropertyType DWord -Value {number} -Force"
        )
    }

    pub fn remove_value(self, key: &str, library: &str) -> String {
        format!("Remove-ItemProperty -Path {} -Name {}", self.quote(key), self.pattern(library))
    }

    pub fn register(self, library: &str) -> Vec<String> {
        let key = format!(r"HKLM:\{VENDORS_KEY}");
        // `New-Item -Force` would empty a key that exists.
        let create = format!("if (-not (Test-Path '{key}')) {{ New-Item -Path '{key}' -Force }}");
        vec![create, self.set_value(&key, library, 0)]
    }

    /// Takes the entry away for good.
    pub fn unregister(self, entry: &WindowsRegistration) -> Fix {
        match &entry.source {
            WindowsSource::Registry(key) => {
                self.as_administrator("Remove the value", [self.remove_value(key, &entry.library)])
            }
            WindowsSource::Variable => {
                let list = self.facts.variable("OCL_ICD_FILENAMES").unwrap_or_default();
                let rest: Vec<_> = list.split(';').filter(|name| *name != entry.library).collect();
                let change = Change::set("OCL_ICD_FILENAMES", &rest.join(";"));
                Fix { change: None, ..self.change("Take it out of OCL_ICD_FILENAMES", change) }
            }
            WindowsSource::Package => Fix::new(
                "Uninstall Microsoft's compatibility pack, unless its OpenGL or Vulkan is needed",
                ["Get-AppxPackage Microsoft.D3DMappingLayers | Remove-AppxPackage".into()],
            ),
            WindowsSource::Adapter(_) | WindowsSource::GraphicsKernel => Fix::new(
                "Roll back or reinstall the graphics driver that brought it",
                ["Start-Process devmgmt.msc".into()],
            ),
        }
    }
}

impl Remedies for PowerShell<'_> {
    fn change(&self, advice: &str, change: Change) -> Fix {
        let mut fix = Fix::advice(advice);
        for (name, value) in &change.variables {
            let value = value.as_ref().map_or("$null".into(), |value| self.quote(value));
            fix.commands.push(format!("$env:{name} = {value}"));
        }
        let lasting =
            "To make it last, do the same under Edit environment variables for your account";
        fix.lasting = Some(lasting.into());
        fix.trying(change)
    }

    fn set_aside(&self, driver: &RegisteredDriver) -> Fix {
        let advice = format!("Disable {}", driver.trial.file_name());
        match self.registration_of(driver) {
            Some(WindowsRegistration { source: WindowsSource::Registry(key), library, .. }) => {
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

/// One word, with each of the `wildcards` escaped. Only double quotes can hold a control character
/// or the variable that stands for a secret.
fn quote(pieces: &[Piece], wildcards: &str) -> String {
    if let [Piece::Plain(text)] = pieces {
        if !text.contains(is_control) {
            return format!("'{}'", in_single_quotes(&escape_wildcards(text, wildcards)));
        }
    }
    let mut word = String::new();
    for piece in pieces {
        match piece {
            Piece::Plain(text) => word += &in_double_quotes(&escape_wildcards(text, wildcards)),
            Piece::Secret(stand_in) => word += stand_in.in_powershell,
        }
    }
    format!("\"{word}\"")
}

fn escape_wildcards(text: &str, wildcards: &str) -> String {
    let escape = |c: char| if wildcards.contains(c) { format!("`{c}") } else { c.into() };
    text.chars().map(escape).collect()
}

/// PowerShell also takes typographic quotes for plain ones.
fn in_single_quotes(text: &str) -> String {
    let escape = |c: char| if "'‘’‚‛".contains(c) { format!("{c}{c}") } else { c.into() };
    text.chars().map(escape).collect()
}

fn in_double_quotes(text: &str) -> String {
    let escape = |c: char| match c {
        '`' | '$' | '"' | '“' | '”' | '„' => format!("`{c}"),
        _ if is_control(c) => format!("$([char]{})", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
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
