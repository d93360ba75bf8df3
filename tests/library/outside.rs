//! The crate as another crate's dependency.

use crate::support::*;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The dependency line of the manual, for this checkout and these features.
fn dependency_line(features: &str) -> String {
    let manual = include_str!("../../docs/library.md");
    let line = manual.lines().find(|line| line.starts_with("clinfo-rs = ")).unwrap();
    line.replace("\"../clinfo-rs\"", &format!("{ROOT:?}")).replace("\"probe\"", features)
}

/// A crate whose program is `examples/devices.rs`. Its build is kept between runs.
fn outside_crate(name: &str, features: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(directory.join("src")).unwrap();
    let manifest = format!(
        "[package]\nname = 'outside'\nversion = '0.0.0'\nedition = '2021'\n[workspace]\n\
         [profile.dev]\ndebug = false\n[dependencies]\n{}\n",
        dependency_line(features)
    );
    std::fs::write(directory.join("Cargo.toml"), manifest).unwrap();
    for (from, to) in [("Cargo.lock", "Cargo.lock"), ("examples/devices.rs", "src/main.rs")] {
        std::fs::copy(Path::new(ROOT).join(from), directory.join(to)).unwrap();
    }
    directory
}

fn cargo(directory: &Path, arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).args(["--quiet", "--offline"]).current_dir(directory);
    run(cargo.env("CARGO_TARGET_DIR", directory.join("target"))).expect_status(0).stdout
}

fn dependencies(directory: &Path) -> Vec<String> {
    let tree = cargo(directory, &["tree", "--edges=normal", "--prefix=none"]);
    tree.lines().filter_map(|line| Some(line.split_once(' ')?.0.into())).collect()
}

#[test]
fn the_example_builds_and_runs_with_the_probe_feature_alone() {
    let directory = outside_crate("outside-probe", "'probe'");
    assert!(!dependencies(&directory).contains(&"clap".into()));
    cargo(&directory, &["build"]);
    let host = Host::of([Script::plain().ulongs("device", 0x101F, &[2 << 30])]);
    let example = || host.program(directory.join("target/debug/outside"));
    let line = "0:0  Example GPU: 2147483648 bytes (2048 MiB)\n";
    assert_eq!(run(&mut example()).ok(), line);
    assert_eq!(run(example().arg(host.save("report.json", &[]))).ok(), line);
}

#[test]
fn with_no_features_there_is_no_opencl_system_or_command_line_crate() {
    let found = dependencies(&outside_crate("outside-bare", ""));
    assert!(found.contains(&"serde_json".into()));
    for name in ["opencl3", "opencl-sys", "cl3", "libloading", "libc", "rustix", "clap", "anyhow"] {
        assert!(!found.contains(&name.into()), "{name}");
    }
}
