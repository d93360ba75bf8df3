//! Runs the very text of `docs/recipes.md`, with the real ssh, pdsh, Ansible, Slurm and promtool.

mod collecting;
mod metrics;
pub mod site;
mod slurm;
