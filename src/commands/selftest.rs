//! `clinfo selftest`.

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut dyn std::io::Write) -> anyhow::Result<Status> {
    anyhow::bail!("selftest is not implemented yet")
}
