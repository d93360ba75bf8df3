//! The kinds of fault that a package can have, and the list in which findings are collected.

use crate::finding::{Finding, Fix, Severity};
use crate::format::screen::shorten;
use crate::model::catalog::normalise;
use crate::model::sorting::StableSort;
use crate::model::text::did_you_mean;

/// One kind of finding. Where doctor knows the same cause, the id is doctor's.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum PackageFault {
    DriverNotRegistered,
    IcdFileNotRead,
    IcdFileSpoiled,
    DuplicateRegistration,
    BuildPath,
    DevelopmentName,
    LibraryNotFound,
    LibraryDoesNotLoad,
    DriverRejected,
    DependencyNotFound,
    LibrariesMixed,
    DriverClash,
    ExportsOpenclApi,
    NoLoader,
    OptionalPartUnusable,
    NotChecked,
}

impl PackageFault {
    pub const ALL: &[PackageFault] = <PackageFault as strum::VariantArray>::VARIANTS;

    /// Scripts rely on it, so it never changes.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn explanation(self) -> &'static str {
        use PackageFault::*;
        match self {
            DriverNotRegistered => {
                "The trees have no `.icd` file, or none for a driver that they hold. One that an \
                install script writes does not count."
            }
            IcdFileNotRead => {
                "An `.icd` file is in a directory that the loader does not read, or that only root \
                may."
            }
            IcdFileSpoiled => {
                "An `.icd` file holds more or less than a library's name, or is misnamed, or an \
                ordinary user cannot read it."
            }
            DuplicateRegistration => "Two `.icd` files name one library.",
            BuildPath => {
                "An `.icd` file, or a library's RPATH or RUNPATH, names a directory of the build \
                machine. In an RPATH that is a warning: whoever can make that directory can have \
                code loaded, and what the library needs from there is a finding of its own. It is a \
                warning too if the package really installs its driver there."
            }
            DevelopmentName => {
                "An `.icd` file names the link that ends in `.so`, which distributions put in the \
                development package. It is an error if the link is not in the trees, and a warning \
                if it is."
            }
            LibraryNotFound => "The dynamic linker does not find the registered library.",
            LibraryDoesNotLoad => {
                "The driver, or a library that it loads, is no shared library, is damaged or of \
                another architecture, is closed to ordinary users, needs a symbol or a version \
                that is not there, or works only if it is loaded when the program starts."
            }
            DriverRejected => "The library lacks an entry point that loaders need, or is a loader.",
            DependencyNotFound => {
                "A library, a data file or a program that the driver needs is missing. It may be \
                one that the driver opens only later, such as its compiler."
            }
            LibrariesMixed => "The driver would load parts of two releases of one product.",
            DriverClash => {
                "The driver brings a copy of LLVM whose symbols it exports without a version, so \
                that they mix with those of another driver's LLVM."
            }
            ExportsOpenclApi => {
                "The driver exports functions of the OpenCL API, and refers to them through the \
                dynamic linker. In a program that is linked with the loader, it gets the loader's \
                functions instead, and those call back into the driver without end."
            }
            NoLoader => "A whole system, such as an image, has no `libOpenCL.so.1`.",
            OptionalPartUnusable => {
                "A part that the runtime can do without, such as PoCL's module for CUDA, would not \
                load. The other devices work."
            }
            NotChecked => {
                "The files do not show something: what a runtime that we do not know opens later, \
                what a directory holds that we may not read, or whether an image is complete when it \
                is laid over another system."
            }
        }
    }
}

/// Reads the argument of `--allow`.
impl std::str::FromStr for PackageFault {
    type Err = String;

    fn from_str(typed: &str) -> Result<PackageFault, String> {
        let id = normalise(typed.trim());
        if let Some(fault) = PackageFault::ALL.iter().find(|fault| fault.id() == id) {
            return Ok(*fault);
        }
        let nearest = did_you_mean(&id, PackageFault::ALL.iter().map(|fault| fault.id().into()));
        let hint = if nearest.is_empty() { "; `man clinfo-package` lists them" } else { &nearest };
        Err(format!("no finding has this id{hint}"))
    }
}

const MOST_EVIDENCE: usize = 12;
/// Names come from files that may be damaged.
const LONGEST_LINE: usize = 1000;
/// Beyond these, only the first finding of each kind is kept.
const MOST_FINDINGS: usize = 200;

/// The findings so far, each with what it is about.
#[derive(Default)]
pub struct Findings(Vec<(String, Finding)>);

/// A finding that can still take evidence and fixes.
pub struct OpenFinding<'a>(&'a mut Finding);

impl Findings {
    pub fn error(&mut self, fault: PackageFault, summary: String) -> OpenFinding<'_> {
        self.add(Severity::Error, fault, summary)
    }

    pub fn add(
        &mut self,
        severity: Severity,
        fault: PackageFault,
        summary: String,
    ) -> OpenFinding<'_> {
        self.add_about(&summary.clone(), severity, fault, summary)
    }

    /// Findings about one subject are one finding, as when two libraries need the same third.
    pub fn add_about(
        &mut self,
        subject: &str,
        severity: Severity,
        fault: PackageFault,
        summary: String,
    ) -> OpenFinding<'_> {
        let (id, summary) = (fault.id(), shorten(&summary, LONGEST_LINE).into());
        let (allowed, guess, evidence, fixes) = (false, false, Vec::new(), Vec::new());
        self.insert(subject, Finding { id, severity, allowed, summary, guess, evidence, fixes })
    }

    /// If there is such a finding already, that one gets the evidence.
    pub fn insert(&mut self, subject: &str, finding: Finding) -> OpenFinding<'_> {
        let is_full = self.0.len() >= MOST_FINDINGS;
        let same = self.0.iter().position(|(about, known)| {
            let is_same_kind = known.id == finding.id && known.severity == finding.severity;
            is_same_kind && (about == subject || is_full)
        });
        let Some(index) = same else {
            let index = self.0.len();
            self.0.push((subject.into(), finding));
            return OpenFinding(&mut self.0[index].1);
        };
        let mut same = OpenFinding(&mut self.0[index].1);
        for line in &finding.evidence {
            same.evidence(line);
        }
        same
    }

    /// The id and the subject of each.
    pub fn keys(&self) -> Vec<(&'static str, String)> {
        self.0.iter().map(|(subject, finding)| (finding.id, subject.clone())).collect()
    }

    pub fn has_error(&self) -> bool {
        self.0.iter().any(|(_, finding)| finding.severity == Severity::Error)
    }

    pub fn into_entries(self) -> Vec<(String, Finding)> {
        self.0
    }

    /// The worst first, and otherwise as they were found.
    pub fn into_sorted(mut self) -> Vec<Finding> {
        self.0.stable_sort_by_key(|(_, finding)| finding.severity);
        self.0.into_iter().map(|(_, finding)| finding).collect()
    }
}

impl OpenFinding<'_> {
    pub fn evidence(&mut self, line: &str) -> &mut Self {
        let line = shorten(line, LONGEST_LINE).into();
        if self.0.evidence.len() < MOST_EVIDENCE && !self.0.evidence.contains(&line) {
            self.0.evidence.push(line);
        }
        self
    }

    pub fn fix(&mut self, advice: &str) -> &mut Self {
        let fix = Fix::advice(shorten(advice, LONGEST_LINE));
        if self.0.fixes.len() < 3 && !self.0.fixes.contains(&fix) {
            self.0.fixes.push(fix);
        }
        self
    }

    pub fn has_fix(&self) -> bool {
        !self.0.fixes.is_empty()
    }

    pub fn mark_as_guess(&mut self) {
        self.0.guess = true;
    }
}
