//! The result of checking some trees, and its text.

use super::driver::{self, PackagedDriver};
use super::faults::{Findings, PackageFault};
use super::installation::Installation;
use super::{loader, registration};
use crate::finding::{Finding, Severity, write_findings};
use crate::format::screen::Screen;
use crate::model::text::escape;
use serde::Serialize;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Goes up only when a key changes its meaning or goes away.
const FORMAT: u32 = 1;

/// All that `package` shows. Its JSON is this structure.
#[derive(Serialize)]
pub struct PackageReview {
    format: u32,
    version: &'static str,
    drivers: Vec<PackagedDriver>,
    pub findings: Vec<Finding>,
}

impl PackageReview {
    /// The error says which path cannot be used, and why.
    pub fn of(paths: &[PathBuf], root: &Path) -> Result<PackageReview, String> {
        let installation = Installation::new(paths, root)?;
        let (mut drivers, mut findings) = (Vec::new(), Findings::default());
        let mut architectures = Vec::new();
        for named in registration::find(&installation, &mut findings)? {
            let architecture = driver::architecture_of(&installation, &named.name);
            drivers.push(driver::check(
                &installation,
                &named,
                architecture,
                &drivers,
                &mut findings,
            ));
            architectures.push(architecture);
        }
        if installation.is_whole_system {
            loader::check(&installation, &architectures, &mut findings);
        }
        if let Some(image) = &installation.image_over_root {
            let summary =
                format!("{image} is a whole system, and what it lacks was taken from below");
            let mut finding = findings.add(Severity::Note, PackageFault::NotChecked, summary);
            finding.fix("To check it alone, give it as --root too");
        }
        // A whole system always has directories that only root may read.
        if !installation.is_whole_system {
            for directory in &installation.unreadable {
                let summary = "Some directories could not be read".into();
                let mut finding = findings.add(Severity::Note, PackageFault::NotChecked, summary);
                finding.evidence(directory).fix("Run the check as the owner of the trees");
            }
        }
        let version = env!("CARGO_PKG_VERSION");
        Ok(PackageReview { format: FORMAT, version, drivers, findings: findings.into_sorted() })
    }

    pub fn write_text(&self, out: &mut dyn Write, screen: Screen) -> io::Result<()> {
        for driver in &self.drivers {
            screen.wrap(out, "", 4, &escape(&driver.to_string()))?;
        }
        if self.drivers.is_empty() {
            writeln!(out, "No driver")?;
        }
        write_findings(out, screen, '\\', &self.findings)
    }
}
