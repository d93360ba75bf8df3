//! Looks into the files that a watched driver has read. One that is cut short, or is another release
//! than its name says, mostly ends the driver without a word.

use crate::doctor::facts::Watch;
use crate::host::architecture::Architecture;
use crate::host::sysroot::open_regular;
use crate::host::{data_files, elf};
use crate::knowledge::libraries::{file_name, part_of};
use std::time::SystemTime;

/// Whether the file was written since `start`, and so is the driver's own.
pub fn is_new(path: &str, start: SystemTime) -> bool {
    std::fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|time| time >= start)
}

/// Records what is wrong with the file.
pub fn inspect(path: String, start: SystemTime, watch: &mut Watch) {
    let name = file_name(&path);
    let is_library = name.contains(".so");
    if !is_library && ![".bc", ".spv", ".h"].iter().any(|end| name.ends_with(end)) {
        return;
    }
    let Ok(file) = open_regular(path.as_ref()) else { return };
    if is_new(&path, start) {
        return;
    }
    if !is_library {
        let is_empty = file.metadata().is_ok_and(|metadata| metadata.len() == 0);
        if is_empty && part_of(name).is_some() || data_files::is_damaged(name, &file) {
            watch.damaged_files.push(path);
        }
        return;
    }
    // The dynamic linker says itself what is wrong with any other file.
    if Architecture::of_file(path.as_ref()) == Some(Architecture::native()) {
        match elf::soname_of(&file) {
            Err(_) => watch.damaged_files.push(path),
            Ok(Some(soname)) if is_another_release(name, &soname) => {
                watch.misnamed_libraries.push((path, soname));
            }
            Ok(_) => {}
        }
    }
}

/// Whether the two names are those of one library, with versions that differ.
fn is_another_release(name: &str, soname: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    name.split(is_digit).next() == soname.split(is_digit).next()
        && !name.starts_with(soname)
        && !soname.starts_with(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_or_shorter_version_is_the_same_release() {
        assert!(is_another_release("libLLVM-15.so.1", "libLLVM-14.so.1"));
        for name in ["libpocl.so", "libpocl.so.2", "libpocl.so.2.10.0", "libOpenCL.so.1"] {
            assert!(!is_another_release(name, "libpocl.so.2"), "{name}");
        }
    }
}
