//! What we know of GPUs, runtimes, distributions and their variables and messages.
//!
//! The knowledge itself is in the TOML files of this folder, where each row names its source. A new
//! distribution or GPU generation is a few rows there. The Rust files look things up in them.

mod data;
pub mod generations;
pub mod libraries;
pub mod messages;
pub mod packages;
pub mod runtime;
pub mod variables;
pub mod vendor;

/// The first two numbers of a version.
pub type ReleaseNumber = (u32, u32);

/// Reads `6.8.0-31-generic`, `1:24.05.28454` and `13`.
pub fn version(text: &str) -> Option<ReleaseNumber> {
    let without_epoch = text.split_once(':').map_or(text, |(_, rest)| rest);
    let mut numbers = without_epoch.split(|c: char| !c.is_ascii_digit()).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::version;

    #[test]
    fn versions_of_kernels_packages_and_releases() {
        let read = ["6.8.0-31-generic", "1:24.05.28454", "13", "rolling"].map(version);
        assert_eq!(read, [Some((6, 8)), Some((24, 5)), Some((13, 0)), None]);
    }
}
