//! What a device is called, apart from the name that its driver gives it today.

use super::Device;
use crate::model::catalog::{Property, key};

/// How ROCm's names for devices start.
const AMD_ARCHITECTURE: &str = "gfx";

impl Device {
    /// The name that people know it by: its board's where that says something, and otherwise its
    /// own. AMD's drivers name a device for its architecture, such as `gfx1150`.
    pub(crate) fn model(&self) -> Option<&str> {
        self.board().or(self.properties.name.value().map(str::trim))
    }

    /// The properties that `model`, `board` and `title` read, for a plan to ask for.
    pub(crate) fn model_inputs() -> [&'static Property; 2] {
        [&key::CL_DEVICE_NAME, &key::CL_DEVICE_BOARD_NAME_AMD]
    }

    /// The board's name, unless that is a placeholder or repeats the device's name.
    pub(crate) fn board(&self) -> Option<&str> {
        let board = self.properties.board_name_amd.value()?.trim();
        if is_placeholder(board) || board == self.name().trim() {
            return None;
        }
        Some(board)
    }

    /// Whether its name is only that of an AMD architecture, so that its model may well differ.
    pub(crate) fn is_named_for_architecture(&self) -> bool {
        self.name().starts_with(AMD_ARCHITECTURE)
    }

    /// For people: the model, and the name too if that differs, as in `Radeon 890M [gfx1150]`.
    pub(crate) fn title(&self) -> String {
        match (self.board(), self.properties.name.value()) {
            (Some(board), Some(name)) => format!("{board} [{}]", name.trim()),
            (Some(board), None) => board.into(),
            (None, _) => self.name().trim().into(),
        }
    }
}

/// Whether this is what a driver gives for a board that its list of names lacks: nothing, the PCI
/// id as libpci words it (`Device 687f`), or `Unknown AMD GPU`.
fn is_placeholder(board: &str) -> bool {
    let board = board.to_ascii_lowercase();
    let id = board.strip_prefix("device ").or(board.strip_prefix("0x"));
    let is_pci_id = id.is_some_and(|id| id.chars().all(|c| c.is_ascii_hexdigit()));
    board.is_empty() || is_pci_id || board.split(' ').any(|word| word == "unknown")
}

/// The name without what a new driver or kernel changes in it.
pub fn stable_name(name: &str) -> &str {
    let name = name.trim();
    // Mesa adds the versions of LLVM and of the kernel.
    if let Some((card, details)) = name.rsplit_once(" (") {
        if details.contains("LLVM ") || details.contains("DRM ") {
            return card;
        }
    }
    // ROCm adds settings: `gfx90a:sramecc+:xnack-`.
    if name.starts_with(AMD_ARCHITECTURE) {
        return name.split(':').next().unwrap_or(name);
    }
    // PoCL starts with its back end and LLVM's name for the CPU: `cpu-skylake-avx512-Intel...`.
    match ["pthread-", "cpu-"].iter().find_map(|back_end| name.strip_prefix(back_end)) {
        Some(rest) => {
            let is_llvm_name = |part: &&str| {
                part.ends_with('-') && !part.contains(|c: char| c.is_uppercase() || c == ' ')
            };
            let length: usize =
                rest.split_inclusive('-').take_while(is_llvm_name).map(str::len).sum();
            if rest[length..].contains(char::is_uppercase) { &rest[length..] } else { rest }
        }
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use super::stable_name;
    use crate::model::report::Report;
    use serde_json::json;

    #[test]
    fn the_model_is_the_board_where_that_says_something() {
        for (board, model, title) in [
            ("AMD Radeon 890M ", "AMD Radeon 890M", "AMD Radeon 890M [gfx000]"),
            ("Device 0abc", "gfx000", "gfx000"),
            ("Unknown AMD GPU", "gfx000", "gfx000"),
            ("gfx000", "gfx000", "gfx000"),
            (" ", "gfx000", "gfx000"),
        ] {
            let device = json!({ "CL_DEVICE_NAME": "gfx000", "CL_DEVICE_BOARD_NAME_AMD": board });
            let report = json!({ "platforms": [{}], "devices": [{ "online": [device] }] });
            let report: Report = report.to_string().parse().unwrap();
            let device = report.devices().next().unwrap().device;
            assert_eq!((device.model(), device.title().as_str()), (Some(model), title));
        }
    }

    #[test]
    fn a_name_loses_what_depends_on_the_driver() {
        for (name, stable) in [
            ("NVIDIA A100-SXM4-40GB ", "NVIDIA A100-SXM4-40GB"),
            ("pthread-skylake-avx512-Intel(R) Xeon(R) E5-2680", "Intel(R) Xeon(R) E5-2680"),
            ("cpu-znver3-AMD EPYC 7763 64-Core Processor", "AMD EPYC 7763 64-Core Processor"),
            ("pthread-cortex-a57", "cortex-a57"),
            ("AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0)", "AMD Radeon RX 6800"),
            ("Mesa Intel(R) UHD Graphics (TGL GT1)", "Mesa Intel(R) UHD Graphics (TGL GT1)"),
            ("gfx90a:sramecc+:xnack-", "gfx90a"),
        ] {
            assert_eq!(stable_name(name), stable);
        }
    }
}
