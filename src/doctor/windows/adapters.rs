//! GPUs that have no device, for what Device Manager says of them.

use super::PowerShell;
use crate::doctor::facts::Gpu;
use crate::doctor::finding::{Finding, Fix, Severity};
use crate::doctor::kinds::Kind;
use crate::doctor::knowledge::vendor::Vendor;
use crate::doctor::rules::importance::error_if_nothing_works;
use crate::probe::windows_setup::{Adapter, Source};

/// Device Manager's code for a device that somebody has switched off.
const DISABLED: u32 = 22;

pub fn findings(shell: PowerShell, of_drivers: &[Finding]) -> Vec<Finding> {
    let facts = shell.facts;
    let is_explained = !facts.listing.problems.is_empty()
        || of_drivers.iter().any(|finding| finding.severity == Severity::Error);
    let missing = facts.missing_gpus();
    let all = facts.gpus.iter().zip(&shell.host.setup.adapters);
    all.filter(|(gpu, _)| gpu.vendor != Vendor::Other)
        .filter_map(|(gpu, adapter)| {
            // Of two GPUs of one maker it may be the sound one that seems to be missing.
            let is_missing = missing.iter().any(|it| std::ptr::eq(*it, gpu));
            let has_sick_twin =
                facts.gpus.iter().zip(&shell.host.setup.adapters).any(|(twin, it)| {
                    twin.vendor == gpu.vendor && out_of_order(shell, twin, it).is_some()
                });
            let is_open = is_missing && !is_explained && !has_sick_twin;
            out_of_order(shell, gpu, adapter).or_else(|| is_open.then(|| idle(shell, gpu, adapter)))
        })
        .collect()
}

fn install(gpu: &Gpu) -> Fix {
    let page = match gpu.vendor {
        Vendor::Amd => "https://www.amd.com/en/support",
        Vendor::Intel => "https://www.intel.com/content/www/us/en/download-center/home.html",
        _ => "https://www.nvidia.com/Download/index.aspx",
    };
    let advice =
        format!("Install {}'s current graphics driver, which includes OpenCL", gpu.vendor.name());
    Fix::new(advice, [format!("Start-Process '{page}'")])
}

fn out_of_order(shell: PowerShell, gpu: &Gpu, adapter: &Adapter) -> Option<Finding> {
    let label = gpu.label();
    let problem = |what: &str| {
        Finding::new(Kind::AdapterProblem, Severity::Error, format!("The {label} {what}"))
    };
    let basic = |what: &str| {
        Finding::new(Kind::BasicDisplayDriver, Severity::Error, format!("The {label} has {what}"))
            .because(format!("Its hardware id is {}", adapter.hardware_id))
            .fix(install(gpu))
    };
    Some(match (&adapter.service, adapter.problem) {
        _ if adapter.needs_restart => problem("waits for a restart")
            .because("Until then the loader passes over its driver")
            .fix(Fix::new("Save your work, and restart Windows", ["Restart-Computer".into()])),
        (_, Some(DISABLED)) => {
            let enable = format!(
                "Get-PnpDevice -FriendlyName {} | Enable-PnpDevice",
                shell.pattern(&adapter.name)
            );
            let finding = problem("is disabled").fix(shell.as_administrator("Enable it", [enable]));
            Finding { severity: error_if_nothing_works(shell.facts), ..finding }
        }
        (None, _) => basic("no driver"),
        (Some(service), _) if service.eq_ignore_ascii_case("BasicDisplay") => {
            basic("only Microsoft's basic display driver, which has no OpenCL")
        }
        (_, code) => problem(&format!("has a problem: code {} in Device Manager", code?))
            .fix(Fix::new(
                "Read what the code means under its Properties",
                ["Start-Process devmgmt.msc".into()],
            ))
            .fix(install(gpu)),
    })
}

/// For a GPU that Windows is content with.
fn idle(shell: PowerShell, gpu: &Gpu, adapter: &Adapter) -> Finding {
    let (label, severity) = (gpu.label(), error_if_nothing_works(shell.facts));
    let source = Source::Adapter(adapter.name.clone());
    let entry = shell.host.setup.registrations.iter().find(|entry| entry.source == source);
    let finding = match entry {
        None => Finding::new(
            Kind::NoRuntime,
            severity,
            format!("The driver of the {label} names no OpenCL driver"),
        )
        .because("It has no OpenCLDriverName, and no other driver offers the GPU"),
        Some(entry) => {
            Finding::new(Kind::CauseUnknown, severity, format!("The {label} has no OpenCL device"))
                .because(format!("Its driver {} offers none", entry.library))
        }
    };
    let version = adapter.driver_version.as_ref().map(|it| format!("Its driver has version {it}"));
    finding.because_all(version).fix(install(gpu))
}
