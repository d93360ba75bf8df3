//! Which machine this is, and what time it is.

use super::place;
use super::sysroot::{Sysroot, stated};
use crate::model::report::HostFacts;
use crate::probe::machine_names;
use chrono::{SubsecRound, Utc};

/// All of a host's facts but its cards. Linux's files come first, since they follow the root.
pub fn read(root: &Sysroot) -> HostFacts {
    let file = |path| stated(&root.text(path));
    let names = machine_names();
    let machine = file("/sys/class/dmi/id/product_name")
        .or_else(|| file("/sys/firmware/devicetree/base/model"));
    HostFacts {
        name: file("/proc/sys/kernel/hostname").or(names.host),
        time: Some(Utc::now().trunc_subsecs(0)),
        kernel: file("/proc/sys/kernel/osrelease").or(names.kernel),
        system: place::system_name(root).or(names.system),
        machine: machine.or(names.machine),
        ..HostFacts::default()
    }
}
