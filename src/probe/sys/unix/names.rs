//! What `uname` says.

use crate::probe::sys::MachineNames;
use std::ffi::c_char;

pub fn machine_names() -> MachineNames {
    // SAFETY: the record is only arrays of characters, which the call fills or leaves empty.
    let names = unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        names
    };
    MachineNames {
        host: text(&names.nodename),
        kernel: text(&names.release),
        system: text(&names.sysname),
        machine: None,
    }
}

fn text(field: &[c_char]) -> Option<String> {
    let all = field.iter().map(|character| character.to_ne_bytes()[0]);
    let bytes: Vec<u8> = all.take_while(|&byte| byte != 0).collect();
    if bytes.is_empty() { None } else { Some(String::from_utf8_lossy(&bytes).into()) }
}
