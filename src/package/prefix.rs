//! Tells a conda or Nix prefix from a `DESTDIR`. A prefix belongs at a path of its own, and not at `/`.

use crate::host::overlay::Overlay;
use crate::host::registrations::meant_name;
use crate::probe::registry::{LoaderRules, STANDARD_DIRECTORY};
use std::path::Path;

const STORES: [&str; 2] = ["/nix/store/", "/gnu/store/"];
/// No loader is larger.
pub const LARGEST_LOADER: u64 = 8 << 20;

/// A tree that is installed at a path of its own.
pub struct Prefix {
    /// The paths by which its files name it, the likeliest first. There is at least one.
    pub mounts: Vec<String>,
    pub maker: PrefixMaker,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PrefixMaker {
    /// Its loader reads the prefix's `.icd` files, and looks for libraries in the prefix.
    Conda,
    /// NixOS links the prefix's `.icd` files to where its loader reads.
    Nix,
    /// A plain `make install`, of whose `.icd` files the system's loader knows nothing.
    Other,
}

impl Prefix {
    /// `place` is where the tree lies now. A prefix that was copied or unpacked elsewhere is checked
    /// as if it were back at the path for which it was made.
    pub fn of(tree: &Path, place: &str) -> Option<Prefix> {
        let files = Overlay::of_tree(tree);
        let registered = registered_library(&files).unwrap_or_default();
        let has_library =
            |prefix: &str| registered.strip_prefix(prefix).is_some_and(|rest| files.has(rest));
        let of_loader = directory_of_loader(&files);
        let (maker, made_for) = if files.has("/conda-meta") || of_loader.as_deref() == Some(place) {
            (PrefixMaker::Conda, of_loader)
        } else if files.has("/info/index.json") || files.has("/info/paths.json") {
            (PrefixMaker::Conda, placeholder(&files))
        } else if let Some(path) = store_path(place).filter(|path| place.ends_with(path)) {
            (PrefixMaker::Nix, Some(path.into()))
        } else if let Some(path) = store_path(&registered).filter(|path| has_library(path)) {
            (PrefixMaker::Nix, Some(path.into()))
        } else if has_library(place) {
            (PrefixMaker::Other, None)
        } else {
            return None;
        };
        let mut mounts =
            Vec::from_iter(made_for.filter(|path| path.starts_with('/') && path != place));
        mounts.push(place.into());
        Some(Prefix { mounts, maker })
    }

    pub fn icd_directory(&self) -> String {
        format!("{}{STANDARD_DIRECTORY}", self.mounts[0])
    }
}

/// conda writes the prefix into its loader.
fn directory_of_loader(files: &Overlay) -> Option<String> {
    let bytes = files.find("/lib/libOpenCL.so.1").ok()?.read(LARGEST_LOADER).ok()?;
    let directory = LoaderRules::of_bytes(&bytes)?.directory;
    Some(directory.to_str()?.trim_end_matches('/').strip_suffix(STANDARD_DIRECTORY)?.into())
}

/// What stands for the prefix in an unpacked conda package.
fn placeholder(files: &Overlay) -> Option<String> {
    let list: serde_json::Value = serde_json::from_str(&files.text("/info/paths.json")).ok()?;
    let mut paths = list["paths"].as_array()?.iter();
    paths.find_map(|path| Some(path["prefix_placeholder"].as_str()?.into()))
}

/// `/nix/store/NAME` of a path that has it.
fn store_path(path: &str) -> Option<&str> {
    let (start, store) = STORES.iter().find_map(|store| Some((path.rfind(store)?, store)))?;
    let name_length = path[start + store.len()..].split('/').next()?.len();
    Some(&path[start..start + store.len() + name_length])
}

/// The library in the first `.icd` file of a tree that is not laid out as a system is.
fn registered_library(files: &Overlay) -> Option<String> {
    if ["/usr", "/opt", "/nix", "/gnu"].iter().any(|directory| files.has(directory)) {
        return None;
    }
    let file = files.matching("/etc/OpenCL/vendors/*.icd").into_iter().next()?;
    Some(meant_name(&files.text(&file)))
}
