//! `clinfo inventory`.

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut dyn std::io::Write) -> anyhow::Result<Status> {
    anyhow::bail!("inventory is not implemented yet")
}
