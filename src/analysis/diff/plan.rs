//! What to ask this machine's drivers, when it is one side of a comparison or both.

use super::Rules;
use crate::model::catalog;
use crate::model::catalog::{Owner, Properties, Property, ValueSource};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Report};

/// Asks what `old` was asked. A context is slow to create, so a property that needs one is asked
/// for only if `old` has it.
pub fn mirroring(old: &Report, rules: &Rules) -> Plan {
    let mut plan = Plan::of(catalog::all().filter(|property| match property.source {
        // An ignored name or address is still asked for, since devices are paired by it.
        ValueSource::Info(_) => rules.volatile || !property.volatile,
        ValueSource::Kernel | ValueSource::Formats(..) => {
            rules.compares(property) && was_asked(old, property)
        }
        ValueSource::Measured => false,
    }));
    plan.scope = old.scope;
    plan
}

/// Whether any device of the report has the property. Image formats are asked for all together.
fn was_asked(report: &Report, property: &Property) -> bool {
    let mut answers = report.devices().flat_map(|device| device.properties().iter());
    answers.any(|(saved, _)| {
        saved == property || (saved.is_image_formats() && property.is_image_formats())
    })
}

/// For two devices of this machine: what they and their platforms answer without a context.
pub fn for_devices(devices: &[DeviceId], rules: &Rules) -> Plan {
    let mut plan = Plan::of(catalog::all().filter(|property| {
        let needs_no_context = matches!(property.source, ValueSource::Info(_));
        property.owner != Owner::Loader
            && needs_no_context
            && (rules.volatile || !property.volatile)
    }));
    plan.devices = devices.into();
    plan
}
