//! The makers of GPUs, and the kernel drivers of each.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Vendor {
    Amd,
    Intel,
    Nvidia,
    Mali,
    Adreno,
    VideoCore,
    Vivante,
    PowerVr,
    Apple,
    Tegra,
    /// A management or virtual display, or anything else that we know no runtime for.
    #[default]
    Other,
}

impl Vendor {
    /// From a PCI vendor id.
    pub fn of_id(id: u32) -> Vendor {
        match id {
            0x1002 => Vendor::Amd,
            0x8086 => Vendor::Intel,
            0x10de => Vendor::Nvidia,
            _ => Vendor::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Vendor::Amd => "AMD",
            Vendor::Intel => "Intel",
            Vendor::Nvidia => "NVIDIA",
            Vendor::Mali => "Arm Mali",
            Vendor::Adreno => "Qualcomm Adreno",
            Vendor::VideoCore => "Broadcom VideoCore",
            Vendor::Vivante => "Vivante",
            Vendor::PowerVr => "PowerVR",
            Vendor::Apple => "Apple",
            Vendor::Tegra => "NVIDIA Tegra",
            Vendor::Other => "other",
        }
    }
}

pub struct KernelDriver {
    pub name: &'static str,
    pub vendor: Vendor,
    /// What `RUSTICL_ENABLE` calls Mesa's driver for it.
    pub mesa: Option<&'static str>,
    /// Its node, if that is no render node.
    pub node: Option<&'static str>,
    /// The maker's own runtime works with it.
    pub suits_maker: bool,
}

const fn upstream(name: &'static str, vendor: Vendor, mesa: &'static str) -> KernelDriver {
    KernelDriver { name, vendor, mesa: Some(mesa), node: None, suits_maker: false }
}

const fn makers(name: &'static str, vendor: Vendor, node: Option<&'static str>) -> KernelDriver {
    KernelDriver { name, vendor, mesa: None, node, suits_maker: true }
}

/// Where a board has two of one maker's, the earlier is the GPU: `vc4` is only the display of a
/// Raspberry Pi that has `v3d`.
#[rustfmt::skip]
pub const KERNEL_DRIVERS: [KernelDriver; 22] = [
    KernelDriver { suits_maker: true, ..upstream("amdgpu", Vendor::Amd, "radeonsi") },
    upstream("radeon", Vendor::Amd, "radeonsi"),
    KernelDriver { suits_maker: true, ..upstream("i915", Vendor::Intel, "iris") },
    KernelDriver { suits_maker: true, ..upstream("xe", Vendor::Intel, "iris") },
    makers("nvidia", Vendor::Nvidia, None),
    upstream("nouveau", Vendor::Nvidia, "nouveau"),
    makers("mali", Vendor::Mali, Some("/dev/mali0")),
    upstream("panfrost", Vendor::Mali, "panfrost"),
    upstream("panthor", Vendor::Mali, "panfrost"),
    KernelDriver { suits_maker: false, ..makers("lima", Vendor::Mali, None) },
    makers("kgsl", Vendor::Adreno, Some("/dev/kgsl-3d0")),
    KernelDriver { suits_maker: true, ..upstream("adreno", Vendor::Adreno, "freedreno") },
    KernelDriver { suits_maker: true, ..upstream("msm", Vendor::Adreno, "freedreno") },
    upstream("v3d", Vendor::VideoCore, "v3d"),
    makers("vc4", Vendor::VideoCore, None),
    makers("galcore", Vendor::Vivante, Some("/dev/galcore")),
    upstream("etnaviv", Vendor::Vivante, "etnaviv"),
    makers("pvrsrvkm", Vendor::PowerVr, None),
    upstream("powervr", Vendor::PowerVr, "zink"),
    upstream("asahi", Vendor::Apple, "asahi"),
    makers("gk20a", Vendor::Tegra, Some("/dev/nvhost-gpu")),
    makers("nvgpu", Vendor::Tegra, Some("/dev/nvgpu")),
];

impl KernelDriver {
    /// Drivers add to these names, as in `msm_dpu`, `mali_kbase` and `kgsl-3d`.
    pub fn named(name: &str) -> Option<&'static KernelDriver> {
        // These drive a display or a codec that may have no GPU beside it.
        let is_other = ["mali-dp", "mali-c55", "msm_serial", "msm_vidc"].contains(&name);
        let is_part = ["msm_dpu", "msm_drm", "msm_mdp", "msm-mdss"].contains(&name);
        let first =
            name.split(['_', '-']).next().filter(|it| !is_other && (*it != "msm" || is_part));
        KERNEL_DRIVERS.iter().find(|driver| driver.name == name || Some(driver.name) == first)
    }
}

/// What a GPU's `compatible` string in a device tree contains.
pub const COMPATIBLE: [(&str, Vendor); 8] = [
    ("arm,mali-t", Vendor::Mali),
    ("arm,mali-midgard", Vendor::Mali),
    ("arm,mali-bifrost", Vendor::Mali),
    ("arm,mali-valhall", Vendor::Mali),
    ("qcom,adreno\0", Vendor::Adreno),
    ("-v3d", Vendor::VideoCore),
    ("vivante,gc", Vendor::Vivante),
    ("img,img-", Vendor::PowerVr),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_is_known_by_the_first_part_of_its_name() {
        let known = |name| KernelDriver::named(name).map(|driver| driver.name);
        assert_eq!(["mali_kbase", "msm_dpu"].map(known), [Some("mali"), Some("msm")]);
        assert_eq!(["xen-fb", "mali-dp", "msm_geni_serial"].map(known), [None; 3]);
    }
}
