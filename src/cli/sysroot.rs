//! `--sysroot`, for each command that reads what the system says of this host.

use crate::host::identity;
use crate::host::sysroot::{Sysroot, variable};
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Gives the option its default, for the commands in a script.
const VARIABLE: &str = "CLINFO_SYSROOT";

#[derive(clap::Args)]
pub struct SysrootArgs {
    /// Look for the host's /sys, /dev, /proc and /etc under DIR; CLINFO_SYSROOT is the default
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath, conflicts_with = "load")]
    sysroot: Option<PathBuf>,
}

impl SysrootArgs {
    pub fn root(&self) -> Result<Sysroot> {
        let (source, directory) = match &self.sysroot {
            Some(directory) => ("--sysroot", directory.clone()),
            None => (VARIABLE, variable(VARIABLE).unwrap_or("/".into()).into()),
        };
        ensure!(directory.is_dir(), "{source}: {} is not a directory", directory.display());
        Ok(Sysroot(std::path::absolute(directory)?))
    }

    /// The name of this host, as a report of it would have it.
    pub fn host_name(&self) -> Result<Option<String>> {
        Ok(identity::read(&self.root()?).name)
    }
}
