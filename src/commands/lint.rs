//! `clinfo lint`.

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut dyn std::io::Write) -> anyhow::Result<Status> {
    anyhow::bail!("lint is not implemented yet")
}
