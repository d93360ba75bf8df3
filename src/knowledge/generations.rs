//! GPU generations by PCI device id, and the releases that each needs.
//!
//! The ids are those of the kernel's `pciids.h` and `amdgpu_drv.c`.

use super::Version;
use std::ops::RangeInclusive;

/// Which of Intel's runtimes drives a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntelLine {
    /// Gen6 and older have no OpenCL on any system.
    None,
    Beignet,
    /// NEO up to 24.35, and its `legacy1` packages since.
    Legacy,
    Current,
}

/// Regular packages of NEO have only Gen12 and later from this release on.
pub const NEO_DROPS_LEGACY: Version = (24, 35);
/// Earlier releases of NEO find no GPU on the kernel beside it, or a later one.
pub const NEO_FOR_NEW_KERNELS: (Version, Version) = ((24, 13), (6, 8));
/// The first release of NEO that we know to use the `xe` kernel driver.
pub const NEO_FOR_XE: Version = (24, 22);

pub struct Intel {
    pub name: &'static str,
    ids: &'static [RangeInclusive<u32>],
    pub line: IntelLine,
    pub is_discrete: bool,
    /// The kernel driver, and the first kernel in which it takes the GPU without `force_probe`.
    pub kernel: (&'static str, Version),
    /// Releases of NEO before this one predate the GPU.
    pub neo: Version,
}

const fn old(name: &'static str, ids: &'static [RangeInclusive<u32>], line: IntelLine) -> Intel {
    Intel { name, ids, line, is_discrete: false, kernel: ("i915", (0, 0)), neo: (0, 0) }
}

const fn new(
    name: &'static str,
    ids: &'static [RangeInclusive<u32>],
    is_discrete: bool,
    kernel: (&'static str, Version),
    neo: Version,
) -> Intel {
    Intel { name, ids, line: IntelLine::Current, is_discrete, kernel, neo }
}

/// The first match counts: Broxton's 0x0a84 lies among Haswell's ids.
#[rustfmt::skip]
const INTEL: [Intel; 20] = [
    old("Gen9", &[0x0a84..=0x0a84, 0x1900..=0x1aff, 0x5a84..=0x5a85, 0x3184..=0x3185, 0x5900..=0x59ff, 0x87c0..=0x87ca, 0x3e90..=0x3ea9, 0x9b00..=0x9bff], IntelLine::Legacy),
    old("Gen6 or older", &[0x0042..=0x0046, 0x0102..=0x0126, 0x2500..=0x2eff, 0xa001..=0xa011], IntelLine::None),
    old("Gen7 (Ivy Bridge or Bay Trail)", &[0x0152..=0x016a, 0x0f30..=0x0f33], IntelLine::Beignet),
    old("Gen7.5 (Haswell)", &[0x0402..=0x042e, 0x0a02..=0x0a2e, 0x0c02..=0x0d2e], IntelLine::Beignet),
    old("Gen8 (Cherry View)", &[0x22b0..=0x22b3], IntelLine::Beignet),
    old("Gen8 (Broadwell)", &[0x1602..=0x163e], IntelLine::Legacy),
    old("Gen11", &[0x8a50..=0x8a71, 0x4541..=0x4571, 0x4e51..=0x4e71], IntelLine::Legacy),
    new("Tiger Lake", &[0x9a40..=0x9af8], false, ("i915", (5, 7)), (20, 0)),
    new("Rocket Lake", &[0x4c80..=0x4c9a], false, ("i915", (5, 9)), (20, 36)),
    new("DG1", &[0x4905..=0x4909], true, ("i915", (6, 17)), (20, 0)),
    new("Ponte Vecchio", &[0x0b69..=0x0b6e, 0x0bd0..=0x0bdb], true, ("i915", (0, 0)), (22, 0)),
    new("Alder Lake-N", &[0x46d0..=0x46d4], false, ("i915", (5, 18)), (22, 15)),
    new("Alder Lake", &[0x4626..=0x46c3], false, ("i915", (5, 16)), (21, 0)),
    new("Raptor Lake", &[0xa720..=0xa7ad], false, ("i915", (5, 17)), (22, 0)),
    new("Alchemist", &[0x5690..=0x56c2], true, ("i915", (6, 2)), (22, 15)),
    new("Arrow Lake", &[0x7d41..=0x7d41, 0x7d51..=0x7d51, 0x7d67..=0x7d67, 0x7dd1..=0x7dd1, 0xb640..=0xb640], false, ("i915", (6, 7)), (23, 44)),
    new("Meteor Lake", &[0x7d40..=0x7dd5], false, ("i915", (6, 7)), (23, 0)),
    new("Lunar Lake", &[0x6420..=0x64b0], false, ("xe", (6, 12)), (24, 22)),
    new("Battlemage", &[0xe202..=0xe223], true, ("xe", (6, 12)), (24, 27)),
    new("Panther Lake", &[0xb080..=0xb0b0, 0xfd80..=0xfd81], false, ("xe", (6, 17)), (24, 45)),
];

pub fn intel(device: u32) -> Option<&'static Intel> {
    INTEL.iter().find(|generation| generation.ids.iter().any(|ids| ids.contains(&device)))
}

/// The major number of the `gfx` name, for AMD's GPUs before Vega. 5 is anything before GCN.
#[rustfmt::skip]
const OLD_AMD: [(u32, &[RangeInclusive<u32>]); 4] = [
    (8, &[0x67c0..=0x67ff, 0x6900..=0x699f, 0x6fdf..=0x6fdf, 0x7300..=0x730f, 0x9870..=0x9877, 0x98e4..=0x98e4]),
    (7, &[0x1304..=0x131d, 0x6640..=0x665f, 0x67a0..=0x67bf, 0x9830..=0x985f]),
    (6, &[0x6600..=0x663f, 0x6660..=0x667f, 0x6780..=0x679f, 0x6800..=0x683f]),
    (5, &[0x6700..=0x677f, 0x6840..=0x685f, 0x6880..=0x68ff, 0x9400..=0x9715, 0x9802..=0x980a, 0x9900..=0x99a4]),
];

pub fn old_amd(device: u32) -> Option<u32> {
    OLD_AMD.iter().find(|(_, all)| all.iter().any(|ids| ids.contains(&device))).map(|row| row.0)
}

/// Vega is the last generation on which Mesa's Clover was of use.
pub fn is_vega(device: u32) -> bool {
    matches!(device, 0x6860..=0x687f | 0x66a0..=0x66af | 0x69a0..=0x69af)
        || AMD_INTEGRATED[..6].contains(&device)
}

/// ROCm offers gfx8 by default before the first, and with `ROC_ENABLE_PRE_VEGA` before the second.
pub const ROCM_DROPS_GFX8: (Version, Version) = ((4, 5), (6, 0));
/// Later releases are not known to give up on a NUMA node without memory.
pub const ROCM_WITH_ANY_NUMA: Version = (4, 0);

/// By KFD's `gfx_target_version`: releases of ROCm before this one predate the GPU.
pub fn rocm_for(target: u32) -> Version {
    match target {
        120000.. => (6, 2),
        110500.. => (6, 0),
        110000.. => (5, 2),
        100300.. => (4, 0),
        _ => (0, 0),
    }
}

/// The `HSA_OVERRIDE_GFX_VERSION` of a supported GPU that has the same instruction set.
pub fn amd_stand_in(target: u32) -> Option<&'static str> {
    match target {
        90002 | 90012 => Some("9.0.0"),
        100301..=100306 => Some("10.3.0"),
        110001..=110003 | 110500..=110503 => Some("11.0.0"),
        _ => None,
    }
}

/// The GPUs of AMD's APUs since Raven Ridge. The first six are Vega.
pub const AMD_INTEGRATED: [u32; 20] = [
    0x15dd, 0x15d8, 0x15e7, 0x1636, 0x1638, 0x164c, 0x163f, 0x1435, 0x164d, 0x1681, 0x164e, 0x1506,
    0x15bf, 0x15c8, 0x1900, 0x1901, 0x150e, 0x1114, 0x13c0, 0x1586,
];

/// The name of an old generation of NVIDIA's, and the last branch of the driver that has it.
pub fn nvidia_last_branch(device: u32) -> Option<(&'static str, u32)> {
    match device {
        0x06c0..=0x06df | 0x0dc0..=0x0e3b | 0x1040..=0x109b | 0x1140 | 0x1200..=0x1251 => {
            Some(("Fermi", 390))
        }
        0x0fc0..=0x103c | 0x1180..=0x11fc | 0x1280..=0x12ba => Some(("Kepler", 470)),
        0x1340..=0x1dff => Some(("Maxwell, Pascal or Volta", 580)),
        _ => None,
    }
}

/// Blackwell and later work only with NVIDIA's open kernel module.
pub fn nvidia_needs_open_module(device: u32) -> bool {
    device >= 0x2900
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_that_lie_among_those_of_another_generation() {
        let line = |id| intel(id).unwrap().line;
        assert_eq!([0x0a84, 0x0a16].map(line), [IntelLine::Legacy, IntelLine::Beignet]);
        assert_eq!(
            [0x46d1, 0x46a6].map(|id| intel(id).unwrap().name),
            ["Alder Lake-N", "Alder Lake"]
        );
        // Vega's ids lie between those of two families from before GCN.
        assert_eq!([0x67df, 0x687f, 0x66af, 0x6898].map(old_amd), [Some(8), None, None, Some(5)]);
    }
}
