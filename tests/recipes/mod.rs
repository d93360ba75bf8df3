//! Runs the very text of `docs/recipes.md`, with the real ssh, pdsh, Ansible, Slurm, Nagios and promtool.

mod best_device;
mod collecting;
mod metrics;
mod nagios;
pub mod site;
mod slurm;
