//! The symbols that a driver exports to the harm of other drivers, or of itself.

use super::faults::{Findings, PackageFault};
use super::registration::ENTRY_POINT;
use crate::finding::Severity;
use crate::host::elf::ElfSymbol;
use crate::host::linker::{Linker, Loaded};
use crate::knowledge::libraries::file_name;

/// How the names of LLVM's C functions, and of the namespaces of LLVM and Clang, start.
const LLVM_NAMES: [&str; 3] = ["LLVM", "_ZN4llvm", "_ZN5clang"];
/// Every whole copy of LLVM has one of these. The last registers its options, which may happen once.
const LLVM_CORE: [&str; 3] =
    ["LLVMContextCreate", "_ZN4llvm11LLVMContextC1Ev", "_ZN4llvm2cl6Option11addArgumentEv"];

pub fn check(linker: &Linker, findings: &mut Findings) {
    for (index, library) in linker.loaded.iter().enumerate() {
        check_llvm(library, index == 0, findings);
    }
    check_api(&linker.loaded[0], findings);
}

fn names(library: &Loaded, symbols: &[&ElfSymbol]) -> String {
    let first =
        symbols.iter().take(3).map(|symbol| String::from_utf8_lossy(library.elf.name(symbol)));
    let mut text = first.collect::<Vec<_>>().join(", ");
    if symbols.len() > 3 {
        text += &format!(" and {} more", symbols.len() - 3);
    }
    text
}

fn check_llvm(library: &Loaded, is_driver: bool, findings: &mut Findings) {
    let elf = &library.elf;
    // Whoever uses LLVM's shared library has symbols of its own in LLVM's namespaces, which is no
    // harm. Weak symbols are instances of templates.
    let uses_shared_llvm = elf.needed.iter().any(|name| name.starts_with("libLLVM"));
    let starts = if is_driver && !uses_shared_llvm { LLVM_NAMES } else { LLVM_CORE };
    let mut exposed = Vec::new();
    for start in starts {
        let symbols = elf.exports_from(start.as_bytes()).iter();
        exposed.extend(symbols.filter(|symbol| !symbol.is_weak && elf.version(symbol).is_none()));
    }
    if exposed.is_empty() {
        return;
    }
    let summary = format!("{} exports LLVM's symbols without a version", file_name(&library.name));
    let mut finding = findings.add(Severity::Warning, PackageFault::DriverClash, summary);
    finding.evidence(&names(library, &exposed));
    finding.evidence("Beside a driver or a program with another LLVM, the two mix and may abort");
    finding.fix("Hide them, with a version script or -Wl,--exclude-libs,ALL");
    finding.fix("Link with the distribution's shared libLLVM");
}

/// Whether loaders export a function of this name. They lack most extensions, whose names end in capitals.
fn is_core_function(name: &[u8]) -> bool {
    let is_extension =
        name.iter().rev().take(3).all(u8::is_ascii_uppercase) || name.ends_with(b"NV");
    // Loaders answer this one themselves, and never call a driver's through its table.
    name.get(2).is_some_and(u8::is_ascii_uppercase)
        && !is_extension
        && name != ENTRY_POINT.as_bytes()
}

fn check_api(driver: &Loaded, findings: &mut Findings) {
    let elf = &driver.elf;
    let mut functions = Vec::from_iter(elf.exports_from(b"cl"));
    functions.retain(|symbol| symbol.is_preemptible && is_core_function(elf.name(symbol)));
    // A reference to a version of the driver's own cannot bind to the loader.
    functions
        .retain(|symbol| elf.version(symbol).is_none_or(|version| version.starts_with("OPENCL_")));
    if elf.is_symbolic || functions.is_empty() {
        return;
    }
    let replaced = elf.relocated(&driver.file, &functions);
    if replaced.is_empty() {
        return;
    }
    let summary = format!(
        "{} exports OpenCL's functions, and would get the loader's in their place",
        file_name(&driver.name)
    );
    let mut finding = findings.add(Severity::Warning, PackageFault::ExportsOpenclApi, summary);
    finding.evidence(&format!("It leaves {} to the dynamic linker", names(driver, &replaced)));
    finding.evidence("A program that is linked with the loader hangs or crashes when it calls one");
    finding.fix("Link it with -Wl,-Bsymbolic, or export only the entry points of cl_khr_icd");
}
