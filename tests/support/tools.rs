//! Programs and libraries that tests need. A missing one fails the test, with what to install.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

pub const OURS: &str = env!("CARGO_BIN_EXE_clinfo");

/// The path, which a Debian package must have installed.
pub fn installed(path: &str, package: &str) -> PathBuf {
    assert!(Path::new(path).exists(), "{path} is missing: install {package}, or run `make test`");
    path.into()
}

/// The original clinfo.
pub fn reference() -> PathBuf {
    let path = installed("/usr/bin/clinfo", "clinfo");
    let version = Command::new(&path).arg("-v").output().unwrap().stdout;
    assert!(
        version.starts_with(b"clinfo version 3.0."),
        "/usr/bin/clinfo is not the original: install clinfo"
    );
    path
}

/// The directory of NVIDIA's `libOpenCL.so.1`.
pub fn nvidia_loader() -> PathBuf {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/nvidia-loader");
    assert!(
        directory.join("libOpenCL.so.1").exists(),
        "NVIDIA's loader is missing: run `make test-tools`"
    );
    directory
}

/// Prometheus's checker of metrics.
pub fn promtool() -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/promtool");
    assert!(path.exists(), "promtool is missing: run `make test-tools`");
    path
}

/// One of the test programs that `Cargo.toml` lists as examples.
pub fn example(file: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        // `cargo test --test NAME` does not build them.
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--examples"])
            .args((!cfg!(debug_assertions)).then_some("--release"));
        let built = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success();
        assert!(
            built,
            "the test programs do not build: install ocl-icd-opencl-dev, or run `make test`"
        );
    });
    Path::new(OURS).with_file_name("examples").join(file)
}
