//! What `uname` says.

use crate::probe::sys::MachineNames;
use std::ffi::CStr;

pub fn machine_names() -> MachineNames {
    let names = rustix::system::uname();
    MachineNames {
        host: text(names.nodename()),
        kernel: text(names.release()),
        system: text(names.sysname()),
        machine: None,
    }
}

fn text(field: &CStr) -> Option<String> {
    if field.is_empty() { None } else { Some(field.to_string_lossy().into()) }
}
