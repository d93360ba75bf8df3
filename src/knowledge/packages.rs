//! Distributions, and what each of their releases calls the packages of OpenCL.

use super::data::{DataFile, DataRow};
use super::{ReleaseNumber, version};
use std::sync::LazyLock;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

static FILE: DataFile = DataFile::new("distributions.toml", include_str!("distributions.toml"));

/// A distribution, by its `name` in `distributions.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distribution(&'static str);

/// What a package provides. In snake case, these are the keys of `distributions.toml`.
#[derive(Clone, Copy, Debug, PartialEq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Package {
    Loader,
    LoaderLink,
    Pocl,
    /// Mesa, with rusticl for Intel's GPUs.
    RusticlIris,
    /// Mesa, with rusticl for the other GPUs.
    Rusticl,
    Clover,
    Rocm,
    /// Intel's runtime for Gen12 and later.
    Neo,
    /// Intel's runtime for Gen8 to Gen11.
    NeoLegacy,
    Beignet,
}

static DISTRIBUTIONS: LazyLock<Vec<DataRow>> =
    LazyLock::new(|| FILE.rows("distribution", &["name", "ids", "install", "codenames"]));

/// A package in a range of a distribution's releases.
struct Offer {
    package: Package,
    distribution: Distribution,
    from: Option<ReleaseNumber>,
    until: Option<ReleaseNumber>,
    name: &'static str,
    /// Set if the releases never update the package.
    version: Option<ReleaseNumber>,
}

static OFFERS: LazyLock<Vec<Offer>> = LazyLock::new(|| {
    let mut keys = vec!["distribution", "from", "until"];
    keys.extend(Package::iter().map(<&str>::from));
    let mut offers = Vec::new();
    for row in FILE.rows("packages", &keys) {
        let distribution = Distribution::named(row.text("distribution"))
            .unwrap_or_else(|| row.reject("distribution"));
        let (from, until) = (row.optional_version("from"), row.optional_version("until"));
        for package in Package::iter() {
            let Some(text) = row.optional_text(package.into()) else { continue };
            let (name, number) = text.split_once(' ').unwrap_or((text, ""));
            offers.push(Offer {
                package,
                distribution,
                from,
                until,
                name,
                version: version(number),
            });
        }
    }
    offers
});

/// The rules have more to say of these than a package's name.
impl Distribution {
    pub const DEBIAN: Distribution = Distribution("debian");
    pub const UBUNTU: Distribution = Distribution("ubuntu");
    pub const FEDORA: Distribution = Distribution("fedora");
    pub const ARCH: Distribution = Distribution("arch");
    pub const NIXOS: Distribution = Distribution("nixos");
}

impl Default for Distribution {
    fn default() -> Distribution {
        Distribution("other")
    }
}

impl Distribution {
    /// `None` for a name that this release does not know.
    pub fn named(name: &str) -> Option<Distribution> {
        let mut names = DISTRIBUTIONS.iter().map(|row| row.text("name"));
        names.find(|known| *known == name).map(Distribution)
    }

    /// From an `ID` or a word of `ID_LIKE` in `os-release`.
    pub fn of_id(id: &str) -> Option<Distribution> {
        let row = DISTRIBUTIONS.iter().find(|row| row.texts("ids").contains(&id))?;
        Some(Distribution(row.text("name")))
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    fn row(self) -> Option<&'static DataRow> {
        DISTRIBUTIONS.iter().find(|row| row.text("name") == self.0)
    }

    pub fn install_command(self) -> Option<&'static str> {
        self.row()?.optional_text("install")
    }

    /// Its derivatives, such as Mint, then number their releases in their own way.
    pub fn has_codenames(self) -> bool {
        self.row().is_some_and(|row| !row.texts("codenames").is_empty())
    }
}

/// The release that has this codename, in whichever distribution.
pub fn release_of_codename(codename: &str) -> Option<ReleaseNumber> {
    let mut entries = DISTRIBUTIONS.iter().flat_map(|row| row.texts("codenames"));
    entries.find_map(|entry| version(entry.strip_prefix(codename)?.strip_prefix(' ')?))
}

/// Each package whose version we know, with the first release that has it.
#[cfg(test)]
pub fn packages_with_versions() -> Vec<(Package, Distribution, ReleaseNumber)> {
    let known = OFFERS.iter().filter(|offer| offer.version.is_some());
    known.map(|offer| (offer.package, offer.distribution, offer.from.unwrap())).collect()
}

impl Offer {
    /// Without a release, only a package that every release has will do.
    fn is_in(&self, release: Option<ReleaseNumber>) -> bool {
        let Some(release) = release else { return self.from.is_none() && self.until.is_none() };
        self.from.is_none_or(|from| from <= release) && self.until.is_none_or(|end| release < end)
    }
}

impl Package {
    fn offer(
        self,
        distribution: Distribution,
        release: Option<ReleaseNumber>,
    ) -> Option<&'static Offer> {
        OFFERS.iter().find(|offer| {
            offer.package == self && offer.distribution == distribution && offer.is_in(release)
        })
    }

    /// What this release calls the package, if it has one that we know of.
    pub fn name(
        self,
        distribution: Distribution,
        release: Option<ReleaseNumber>,
    ) -> Option<&'static str> {
        Some(self.offer(distribution, release)?.name)
    }

    /// The version of the package, if this release never updates it.
    pub fn version(
        self,
        distribution: Distribution,
        release: Option<ReleaseNumber>,
    ) -> Option<ReleaseNumber> {
        self.offer(distribution, release)?.version
    }

    pub fn is_driver(self) -> bool {
        !matches!(self, Package::Loader | Package::LoaderLink)
    }

    pub fn description(self) -> &'static str {
        match self {
            Package::Loader => "an ICD loader, such as ocl-icd",
            Package::LoaderLink => "the loader's development package, which has the link",
            Package::Pocl => "PoCL, which runs on the CPU",
            Package::RusticlIris | Package::Rusticl => "Mesa's rusticl",
            Package::Clover => "Mesa's older OpenCL driver, Clover, which has only OpenCL 1.1",
            Package::Rocm => "AMD's ROCm OpenCL runtime",
            Package::Neo => "Intel's runtime (compute-runtime)",
            Package::NeoLegacy => "Intel's runtime for Gen8 to Gen11",
            Package::Beignet => "Beignet, Intel's discontinued runtime for this generation",
        }
    }

    /// Where to get it if the distribution does not have it.
    pub fn source(self) -> Option<&'static str> {
        match self {
            Package::Rocm => Some("from AMD's own repository, see https://rocm.docs.amd.com"),
            Package::Neo => Some("from https://github.com/intel/compute-runtime/releases"),
            Package::NeoLegacy => Some(
                "intel-opencl-icd-legacy1 24.35, from https://github.com/intel/compute-runtime/releases",
            ),
            Package::Beignet => Some("built from its source, with an old LLVM"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_valid() {
        for row in DISTRIBUTIONS.iter() {
            assert!(Distribution::of_id(row.texts("ids")[0]).is_some());
            for entry in row.texts("codenames") {
                assert!(release_of_codename(entry.split(' ').next().unwrap()).is_some(), "{entry}");
            }
        }
    }

    #[test]
    fn a_name_holds_only_for_the_releases_that_have_it() {
        let neo = |release| Package::Neo.name(Distribution::DEBIAN, release);
        let releases = [Some((12, 0)), Some((13, 0)), None];
        assert_eq!(releases.map(neo), [Some("intel-opencl-icd"), None, None]);
        assert_eq!(Package::Pocl.name(Distribution::DEBIAN, None), Some("pocl-opencl-icd"));
        assert_eq!(Package::Pocl.name(Distribution("enterprise"), Some((9, 4))), None);
    }
}
