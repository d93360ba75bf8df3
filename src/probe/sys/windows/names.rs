//! What the registry calls this machine.

use crate::probe::sys::MachineNames;
use windows_registry::LOCAL_MACHINE;

pub fn machine_names() -> MachineNames {
    // `COMPUTERNAME` is in capitals, and cut to 15 characters.
    let host = text(r"SYSTEM\CurrentControlSet\Services\Tcpip\Parameters", "Hostname");
    MachineNames {
        host: host.or_else(|| std::env::var("COMPUTERNAME").ok()),
        kernel: text(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion", "CurrentBuild"),
        // The registry's `ProductName` calls Windows 11 Windows 10.
        system: Some("Windows".into()),
        machine: text(r"HARDWARE\DESCRIPTION\System\BIOS", "SystemProductName"),
    }
}

fn text(key: &str, name: &str) -> Option<String> {
    let text = LOCAL_MACHINE.open(key).ok()?.get_string(name).ok()?;
    if text.is_empty() { None } else { Some(text) }
}
