//! The ids of findings, which scripts rely on, and the page that explains them.

use crate::support::{clinfo, data};
use std::path::Path;

const RELEASED: &str = "no-device no-loader loader-bypassed loader-too-old several-loaders \
    no-loader-link vendors-variable-unusable filenames-variable-ignored icd-file-not-read \
    driver-not-registered icd-file-spoiled library-not-found dependency-not-found \
    library-does-not-load driver-rejected duplicate-registration duplicate-device driver-crash \
    driver-hang listing-failed driver-clash cannot-compile device-unavailable no-runtime \
    gpu-unsupported no-kernel-driver wrong-kernel-driver gpu-reserved nvidia-version-mismatch \
    device-node-missing no-device-access gpu-not-in-container device-hidden rusticl-not-enabled \
    pocl-cache-unwritable pocl-devices-variable wsl android";

#[test]
fn the_released_ids_remain() {
    for id in RELEASED.split(' ') {
        clinfo(&["explain", id]).expect_status(0).prints(id).prints("doctor");
    }
}

const INTRODUCTION: &str = "\
# Findings of doctor

Each finding of [`clinfo doctor`](troubleshooting.md) has one of these ids. An id keeps its meaning, and later releases may
add more. `clinfo explain ID` prints the same text. The finding itself has the evidence, and the fix in the words of your system.

<!-- Made from src/doctor/causes by `UPDATE_SNAPSHOTS=1 cargo test --test integration doctor::manual`. -->
";

/// The man page is where the program lists them all.
fn ids(command: &str) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    clinfo(&["generate", "man", directory.path().to_str().unwrap()]).ok();
    let page =
        std::fs::read_to_string(directory.path().join(format!("clinfo-{command}.1"))).unwrap();
    let findings = page.split(".SH ").find(|section| section.starts_with("FINDINGS")).unwrap();
    let ids = findings.lines().filter_map(|line| line.strip_prefix(r"\fB")?.strip_suffix(r"\fR"));
    let mut ids: Vec<_> = ids.map(|id| id.replace('\\', "")).collect();
    ids.sort();
    ids
}

#[test]
fn the_page_of_findings_is_what_explain_says() {
    let mut page = String::from(INTRODUCTION);
    let of_doctor = ids("doctor");
    let (shared, own): (Vec<_>, _) =
        ids("package").into_iter().partition(|id| of_doctor.contains(id));
    let section = |id: &String, command: &str| {
        let explained = clinfo(&["explain", id]).ok();
        let (_, rest) = explained.split_once(&format!("{id} ({command} finding)\n")).unwrap();
        format!("\n## {id}\n{}\n", rest.lines().next().unwrap().trim())
    };
    page.extend(of_doctor.iter().map(|id| section(id, "doctor")));
    page +=
        "\n# Findings of package\n\n[`clinfo package`](packaging.md) has these of doctor's ids: `";
    page += &format!("{}`. It has the following too.\n", shared.join("`, `"));
    page.extend(own.iter().map(|id| section(id, "package")));
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/findings.md");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&file, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(file).unwrap() == page;
    assert!(is_current, "docs/findings.md is stale: run this test with UPDATE_SNAPSHOTS=1");
}

#[test]
fn staged_hosts_lie_under_the_id_of_a_cause() {
    let ids = ids("doctor");
    for entry in std::fs::read_dir(data("doctor/hosts")).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        assert!(ids.contains(&name) || name == "healthy" || name == "README", "{name}");
    }
}
