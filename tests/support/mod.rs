//! What the integration tests share: staged hosts, scripts for the test driver, and real drivers.

#![allow(dead_code, unused_imports, reason = "the tests of the ports use only a part")]

pub mod cards;
mod host;
pub mod junit;
mod run;
mod script;
pub mod staged;
pub mod tools;

pub use host::{Host, Loader, Real};
pub use run::{Run, clinfo, run, run_on_terminal, run_on_terminal_of, run_with_input};
pub use script::Script;

use std::path::{Path, PathBuf};
use std::time::Duration;

/// A file under `tests/data`.
pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

pub fn data_text(name: &str) -> String {
    std::fs::read_to_string(data(name)).unwrap()
}

/// Waits for what other processes will bring about.
#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("never happened: {what}");
}
