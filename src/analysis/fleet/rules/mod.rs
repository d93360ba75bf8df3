//! The rules of `fleet`, in the order in which evidence counts: the host itself, then what the user
//! said that it should have, and then its peers.

mod fewer_devices;
mod itself;
mod measured;
mod no_gpu;
mod other_model;
mod partition;
mod planned;
mod properties;
mod uneven_cards;

use super::difference::Difference;
use super::survey::{FleetHost, FleetSurvey};
use super::vote::Grade;

/// One reason why a host may not be fine.
pub struct FleetRule {
    /// Scripts may rely on it.
    pub name: &'static str,
    pub explanation: &'static str,
    /// What the user is asked about a host that the rule leaves undecided.
    pub(super) question: &'static str,
    /// Whether a line of a plan answers that question.
    pub(super) is_settled_by_plan: bool,
    pub(super) find: for<'a> fn(&FleetSurvey<'a>) -> Vec<Objection<'a>>,
}

/// A host that one stage finds odd takes no part in the later ones.
pub const STAGES: [&[FleetRule]; 3] = [
    &[
        itself::REPORT,
        itself::UNAVAILABLE,
        itself::LOST_CARD,
        itself::TOO_OLD,
        itself::WRONG_NAME,
        itself::NO_DEVICES,
    ],
    // A report that is misplaced or stale is odd by now, and its UUIDs cast no doubt on another.
    &[itself::SHARED_UUID, planned::UNPLANNED, planned::PLAN, planned::EXPECT],
    &[
        no_gpu::NO_GPU,
        partition::PARTITION,
        fewer_devices::FEWER_DEVICES,
        other_model::OTHER_MODEL,
        properties::OLDER_DRIVER,
        properties::PROPERTY,
        uneven_cards::UNEVEN_CARDS,
        measured::SLOW,
    ],
];

/// What a rule has against one host.
pub(super) struct Objection<'a> {
    pub host: &'a FleetHost,
    pub grade: Grade,
    pub differences: Vec<Difference>,
    /// As many hosts are like it as are like the peers that it is held to.
    pub is_tie: bool,
}

impl FleetRule {
    /// A rule that never leaves a host undecided.
    const fn new(
        name: &'static str,
        explanation: &'static str,
        find: for<'a> fn(&FleetSurvey<'a>) -> Vec<Objection<'a>>,
    ) -> FleetRule {
        FleetRule { name, explanation, question: "", is_settled_by_plan: false, find }
    }

    const fn asking(self, question: &'static str) -> FleetRule {
        FleetRule { question, ..self }
    }

    const fn settled_by_plan(self) -> FleetRule {
        FleetRule { is_settled_by_plan: true, ..self }
    }
}

impl<'a> Objection<'a> {
    fn new(host: &'a FleetHost, grade: Grade, differences: Vec<Difference>) -> Objection<'a> {
        Objection { host, grade, differences, is_tie: false }
    }

    /// One that is about the host's report as a whole.
    fn to_report(host: &'a FleetHost, grade: Grade, message: String) -> Objection<'a> {
        Objection::new(host, grade, vec![Difference::of_report(message)])
    }
}
