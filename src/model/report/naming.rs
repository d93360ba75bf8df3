//! What a device is called, apart from the name that its driver gives it today.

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
    if name.starts_with("gfx") {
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
