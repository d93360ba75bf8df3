//! `clinfo check`.

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut dyn std::io::Write) -> anyhow::Result<Status> {
    anyhow::bail!("check is not implemented yet")
}
