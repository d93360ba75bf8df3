//! The rules, by family. Scripts rely on their ids, so add rules freely, but never rename one.
//!
//! Where the unified specification asks more of a device than the specification of its own version
//! did, the older figure holds. Where it asks less, its own figure holds.
//!
//! A device that passes Khronos's test suite (OpenCL-CTS) is conformant. So a requirement that the
//! suite does not enforce is a warning, unless the driver's answers contradict each other.

mod atomics;
mod extension_queries;
mod extensions;
mod features;
mod floating_point;
mod image_formats;
mod images;
mod limits;
mod optional;
mod prelude;
mod queries;
mod strings;

pub use features::FEATURES_OF_3_0;

use super::rule::Rule;
use std::sync::LazyLock;

/// Every rule, in the order of the findings.
pub fn all() -> &'static [Rule] {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let families = [
            queries::rules,
            strings::rules,
            limits::rules,
            images::rules,
            floating_point::rules,
            optional::rules,
            atomics::rules,
            features::rules,
            extensions::rules,
            extension_queries::rules,
            image_formats::rules,
        ];
        families.iter().flat_map(|rules| rules()).collect()
    });
    &RULES
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().iter().find(|rule| rule.id == id)
}
