//! GPU generations by PCI device id, and the releases that each needs.

use super::ReleaseNumber;
use super::data::{DataFile, DataRow, PciIds};
use std::sync::LazyLock;

static FILE: DataFile = DataFile::new("generations.toml", include_str!("generations.toml"));

/// Regular packages of NEO have only Gen12 and later from this release on.
pub const NEO_DROPS_LEGACY: ReleaseNumber = (24, 35);
/// Earlier releases of NEO find no GPU on the kernel beside it, or a later one.
pub const NEO_FOR_NEW_KERNELS: (ReleaseNumber, ReleaseNumber) = ((24, 13), (6, 8));
/// The first release of NEO that we know to use the `xe` kernel driver.
pub const NEO_FOR_XE: ReleaseNumber = (24, 22);
/// ROCm offers gfx8 by default before the first, and with `ROC_ENABLE_PRE_VEGA` before the second.
pub const ROCM_DROPS_GFX8: (ReleaseNumber, ReleaseNumber) = ((4, 5), (6, 0));
/// Later releases are not known to give up on a NUMA node without memory.
pub const ROCM_WITH_ANY_NUMA: ReleaseNumber = (4, 0);

/// Which of Intel's runtimes drives a generation.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum IntelLine {
    /// Gen6 and older have no OpenCL on any system.
    None,
    Beignet,
    /// NEO up to 24.35, and its `legacy1` packages since.
    Legacy,
    Current,
}

/// A generation of Intel's GPUs.
pub struct IntelGeneration {
    pub name: &'static str,
    ids: PciIds,
    pub line: IntelLine,
    pub is_discrete: bool,
    /// The kernel driver, and the first kernel in which it takes the GPU without `force_probe`.
    pub kernel: (&'static str, ReleaseNumber),
    /// Releases of NEO before this one predate the generation.
    neo: ReleaseNumber,
}

static INTEL: LazyLock<Vec<IntelGeneration>> = LazyLock::new(|| {
    let generation = |row: DataRow| IntelGeneration {
        name: row.text("name"),
        ids: row.ids(),
        line: row.text("line").parse().unwrap_or_else(|_| row.reject("line")),
        is_discrete: row.flag("discrete"),
        kernel: (row.text("kernel_driver"), row.optional_version("kernel").unwrap_or_default()),
        neo: row.optional_version("neo").unwrap_or_default(),
    };
    let keys = ["name", "ids", "line", "discrete", "kernel_driver", "kernel", "neo"];
    FILE.rows("intel", &keys).into_iter().map(generation).collect()
});

pub fn intel(device: u32) -> Option<&'static IntelGeneration> {
    INTEL.iter().find(|generation| generation.ids.contains(device))
}

/// The release under `key` in the first row of the list that has the id.
fn release_for(device: u32, list: &str, key: &str) -> Option<ReleaseNumber> {
    for row in FILE.rows(list, &[key, "ids"]) {
        let release = row.version(key);
        if row.ids().contains(device) {
            return Some(release);
        }
    }
    None
}

/// Releases of NEO before this one do not know Intel's GPU with this id.
pub fn neo_for(device: u32) -> Option<ReleaseNumber> {
    let generation = intel(device)?;
    Some(release_for(device, "intel_release", "neo").unwrap_or(generation.neo))
}

/// Releases of Mesa before this one do not know Intel's GPU with this id.
pub fn mesa_for_intel(device: u32) -> Option<ReleaseNumber> {
    release_for(device, "intel_mesa", "mesa")
}

/// A group of AMD's GPUs.
pub struct AmdGeneration {
    ids: PciIds,
    /// The major number of the `gfx` name, up to Vega's 9. 5 is anything before GCN.
    pub gfx: Option<u32>,
    /// What KFD's `gfx_target_version` would say.
    pub target: Option<u32>,
    pub is_integrated: bool,
    /// It only shows a server's console, and has no OpenCL.
    pub is_management_display: bool,
}

static AMD: LazyLock<Vec<AmdGeneration>> = LazyLock::new(|| {
    let generation = |row: DataRow| AmdGeneration {
        ids: row.ids(),
        gfx: row.optional_number("gfx"),
        target: row.optional_number("target"),
        is_integrated: row.flag("integrated"),
        is_management_display: row.flag("management_display"),
    };
    let keys = ["name", "ids", "gfx", "target", "integrated", "management_display"];
    FILE.rows("amd", &keys).into_iter().map(generation).collect()
});

pub fn amd(device: u32) -> Option<&'static AmdGeneration> {
    AMD.iter().find(|generation| generation.ids.contains(device))
}

/// Vega is the last generation on which Mesa's Clover was of use.
pub fn is_vega(device: u32) -> bool {
    amd(device).is_some_and(|generation| generation.gfx == Some(9))
}

/// By KFD's `gfx_target_version`: releases of ROCm before this one predate the GPU.
pub fn rocm_for(target: u32) -> ReleaseNumber {
    for row in FILE.rows("rocm_target", &["from", "rocm"]) {
        let first_release = row.version("rocm");
        if target >= row.number("from") {
            return first_release;
        }
    }
    (0, 0)
}

/// The `HSA_OVERRIDE_GFX_VERSION` of a supported GPU that has the same instruction set.
pub fn amd_stand_in(target: u32) -> Option<&'static str> {
    for row in FILE.rows("amd_stand_in", &["from", "to", "version"]) {
        let version = row.text("version");
        if (row.number("from")..=row.number("to")).contains(&target) {
            return Some(version);
        }
    }
    None
}

/// A generation of NVIDIA's GPUs that not every build of the driver has.
struct NvidiaGeneration {
    name: &'static str,
    ids: PciIds,
    last_branch: Option<u32>,
    needs_open_module: bool,
}

static NVIDIA: LazyLock<Vec<NvidiaGeneration>> = LazyLock::new(|| {
    let generation = |row: DataRow| NvidiaGeneration {
        name: row.text("name"),
        ids: row.ids(),
        last_branch: row.optional_number("last_branch"),
        needs_open_module: row.flag("needs_open_module"),
    };
    let keys = ["name", "ids", "last_branch", "needs_open_module"];
    FILE.rows("nvidia", &keys).into_iter().map(generation).collect()
});

fn nvidia(device: u32) -> Option<&'static NvidiaGeneration> {
    NVIDIA.iter().find(|generation| generation.ids.contains(device))
}

/// The name of an old generation of NVIDIA's, and the last branch of the driver that has it.
pub fn nvidia_last_branch(device: u32) -> Option<(&'static str, u32)> {
    let generation = nvidia(device)?;
    Some((generation.name, generation.last_branch?))
}

/// Whether the GPU works only with NVIDIA's open kernel module.
pub fn nvidia_needs_open_module(device: u32) -> bool {
    nvidia(device).is_some_and(|generation| generation.needs_open_module)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What fits no row is compared with all of them.
    #[test]
    fn the_data_is_valid() {
        assert!(intel(0).is_none() && amd(0).is_none() && nvidia(0).is_none());
        assert_eq!((rocm_for(0), amd_stand_in(0)), ((0, 0), None));
        assert_eq!((mesa_for_intel(0), release_for(0, "intel_release", "neo")), (None, None));
    }

    #[test]
    fn ids_that_lie_among_those_of_another_generation() {
        let line = |id| intel(id).unwrap().line;
        assert_eq!([0x0a84, 0x0a16].map(line), [IntelLine::Legacy, IntelLine::Beignet]);
        let name = |id| intel(id).unwrap().name;
        assert_eq!([0x46d1, 0x46a6].map(name), ["Alder Lake-N", "Alder Lake"]);
        // Vega's ids lie between those of two families from before GCN.
        let gfx = |id| amd(id).unwrap().gfx.unwrap();
        assert_eq!([0x67df, 0x687f, 0x66af, 0x6898].map(gfx), [8, 9, 9, 5]);
    }
}
