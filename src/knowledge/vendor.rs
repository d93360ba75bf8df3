//! The makers of GPUs, and the kernel drivers of each.

use super::data::{DataFile, DataRow};
use crate::model::value::vendor_ids;
use std::sync::LazyLock;

static FILE: DataFile = DataFile::new("kernel_drivers.toml", include_str!("kernel_drivers.toml"));

/// The maker of a GPU. In the data files it is named in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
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
    pub(super) fn of_row(row: DataRow) -> Vendor {
        row.text("vendor").parse().unwrap_or_else(|_| row.reject("vendor"))
    }

    /// From a PCI vendor id.
    pub fn of_id(id: u32) -> Vendor {
        match id {
            vendor_ids::AMD => Vendor::Amd,
            vendor_ids::INTEL => Vendor::Intel,
            vendor_ids::NVIDIA => Vendor::Nvidia,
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

/// A driver for GPUs in Linux.
pub struct KernelDriver {
    pub name: &'static str,
    pub vendor: Vendor,
    /// What `RUSTICL_ENABLE` calls Mesa's driver for it.
    pub mesa: Option<&'static str>,
    /// Its node, if that is no render node.
    pub node: Option<&'static str>,
    /// The maker's own runtime works with it.
    pub suits_maker: bool,
    /// What a Kubernetes pod asks for.
    pub pod_resource: Option<&'static str>,
    /// Other names of its module. One that ends in `*` is a prefix.
    modules: Vec<&'static str>,
}

/// Where a board has two of one maker's, the earlier is the GPU's.
pub static KERNEL_DRIVERS: LazyLock<Vec<KernelDriver>> = LazyLock::new(|| {
    let rows = FILE.rows(
        "driver",
        &["name", "vendor", "mesa", "node", "suits_maker", "modules", "pod_resource"],
    );
    let driver = |row: DataRow| KernelDriver {
        name: row.text("name"),
        vendor: Vendor::of_row(row),
        mesa: row.optional_text("mesa"),
        node: row.optional_text("node"),
        suits_maker: row.flag("suits_maker"),
        pod_resource: row.optional_text("pod_resource"),
        modules: row.texts("modules"),
    };
    rows.into_iter().map(driver).collect()
});

impl KernelDriver {
    /// Whether the module is this driver itself. Many others start with its name, such as
    /// `nvidia_wmi_ec_backlight`, which comes with the kernel.
    pub fn is_module(&self, module: &str) -> bool {
        let is_alias = |alias: &&str| match alias.strip_suffix('*') {
            Some(prefix) => module.starts_with(prefix),
            None => module == *alias,
        };
        module == self.name || self.modules.iter().any(is_alias)
    }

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

/// The maker of the GPU that has this `compatible` string in a device tree.
pub fn device_tree_vendor(compatible: &str) -> Option<Vendor> {
    for row in FILE.rows("device_tree", &["vendor", "compatible"]) {
        let vendor = Vendor::of_row(row);
        if row.texts("compatible").iter().any(|part| compatible.contains(part)) {
            return Some(vendor);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_is_known_by_the_first_part_of_its_name() {
        let known = |name| KernelDriver::named(name).map(|driver| driver.name);
        assert_eq!(["mali_kbase", "msm_dpu"].map(known), [Some("mali"), Some("msm")]);
        assert_eq!(["xen-fb", "mali-dp", "msm_geni_serial"].map(known), [None; 3]);
    }

    #[test]
    fn a_device_tree_tells_a_gpu_from_its_power_controller() {
        assert_eq!(device_tree_vendor("qcom,adreno-630.2\0qcom,adreno\0"), Some(Vendor::Adreno));
        assert_eq!(device_tree_vendor("qcom,adreno-gmu\0"), None);
    }
}
