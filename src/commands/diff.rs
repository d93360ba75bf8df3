//! `clinfo diff`.

use super::Status;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut dyn std::io::Write) -> anyhow::Result<Status> {
    anyhow::bail!("diff is not implemented yet")
}
