//! Marks what a run had no time to ask for, so that it is not taken for something that the drivers
//! lack.

use crate::model::catalog::{self, Owner, Properties, Property};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Report};
use crate::model::value::Failure;
use crate::probe::protocol::{Step, TaskSubject, Transcript};

fn out_of_time() -> Failure {
    Failure::Lost("the run reached its time limit".into())
}

/// `known` holds the outcomes that the report was built from.
pub fn mark(report: &mut Report, plan: &Plan, known: &Transcript) {
    report.may_lack_platforms = known.platforms().is_none();
    if let Some(properties) = &mut report.loader.properties {
        Unanswered { known, subject: TaskSubject::Loader }.mark(properties, plan, Owner::Loader);
    }
    for (index, platform) in report.platforms.iter_mut().enumerate() {
        let subject = TaskSubject::Platform(index);
        Unanswered { known, subject }.mark(&mut platform.properties, plan, Owner::Platform);
        if known.get(subject, Step::ListDevices).is_none() {
            platform.devices = Err(out_of_time());
            platform.may_lack_devices = true;
        }
        for (number, device) in platform.devices.iter_mut().flatten().enumerate() {
            let subject = TaskSubject::Device(DeviceId { platform: index, device: number });
            Unanswered { known, subject }.mark(&mut device.properties, plan, Owner::Device);
        }
    }
}

/// Finds the queries that a worker would still have made of one subject.
struct Unanswered<'a> {
    known: &'a Transcript,
    subject: TaskSubject,
}

impl Unanswered<'_> {
    fn mark(&self, properties: &mut dyn Properties, plan: &Plan, owner: Owner) {
        let mut due = plan.wanted(owner);
        due.retain(|property| self.may_be_due(property, properties));
        for property in due {
            properties.insert(property, Err(out_of_time()));
        }
    }

    /// Whether the property has no outcome, though it is promised, or an answer that would show
    /// whether it is promised is missing too.
    fn may_be_due(&self, property: &Property, properties: &dyn Properties) -> bool {
        if self.known.get(self.subject, Step::Query(property.name.into())).is_some() {
            return false;
        }
        property.when.holds(properties)
            || catalog::inputs(property).into_iter().any(|input| self.may_be_due(input, properties))
    }
}
