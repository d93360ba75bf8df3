//! Probes with the settings in its arguments, and prints the report as JSON.
//!
//! The arguments are `set:NAME=VALUE`, `remove:NAME`, `timeout:SECONDS`, `total:SECONDS` and
//! `image-formats`.

use clinfo::{Format, Probe};
use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    clinfo::run_worker_if_requested();
    let mut probe = Probe::new().timeout(Duration::from_secs(1000));
    for argument in std::env::args().skip(1) {
        probe = match argument.split_once(':').unwrap_or((&argument, "")) {
            ("set", setting) => {
                let (name, value) = setting.split_once('=').ok_or("no value")?;
                probe.env(name, value)
            }
            ("remove", name) => probe.env_remove(name),
            ("timeout", seconds) => probe.timeout(Duration::from_secs_f64(seconds.parse()?)),
            ("total", seconds) => probe.total_timeout(Duration::from_secs_f64(seconds.parse()?)),
            ("image-formats", _) => probe.with_image_formats(),
            _ => panic!("unknown setting {argument}"),
        };
    }
    let variables: Vec<_> = std::env::vars_os().collect();
    let report = probe.run()?;
    assert_eq!(std::env::vars_os().collect::<Vec<_>>(), variables);
    report.write(std::io::stdout(), Format::Json)?;
    Ok(())
}
