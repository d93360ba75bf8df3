//! Which machine this is, and what time it is.

use super::place;
use super::sysroot::Sysroot;
use crate::model::report::HostFacts;
use chrono::{SubsecRound, Utc};

/// All of a host's facts but its cards.
pub fn read(root: &Sysroot) -> HostFacts {
    HostFacts {
        name: Some(root.text("/proc/sys/kernel/hostname")),
        time: Some(Utc::now().trunc_subsecs(0)),
        kernel: Some(root.text("/proc/sys/kernel/osrelease")),
        system: place::system_name(root),
        ..HostFacts::default()
    }
}
