//! Weighs one deficit of a host against the numbers of its peers. All thresholds on those numbers
//! are here.

use super::circle::{AlikeHosts, Bond, Circle};
use super::mismatch::Deficit;
use super::survey::FleetHost;

/// More hosts than this are never "a few". They may be a rack that was bought or set up that way.
pub const MAX_FEW: usize = 10;

/// The verdict on a host that is not fine.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Grade {
    Undecided,
    Odd,
}

/// Faults strike single hosts, so they are few: 1 beside 2 others, 2 beside 5, or 3 beside 10.
pub fn are_few(hosts: usize, others: usize) -> bool {
    hosts <= MAX_FEW && hosts * hosts < others
}

/// So few that a fault of all the others is hard to believe: 1 beside 5, or 2 beside 10.
pub fn are_exceptions(hosts: usize, others: usize) -> bool {
    are_few(hosts + 1, others)
}

/// How the hosts of a circle stand to one group of them, in one respect.
pub struct Tally<'a> {
    /// The groups that have what this one lacks, the largest first.
    pub ahead: Vec<&'a AlikeHosts<'a>>,
    /// The hosts that are like the group in this respect, with its own.
    pub level: usize,
    /// The hosts that have still less.
    pub behind: usize,
}

impl Tally<'_> {
    pub fn of(group: &AlikeHosts) -> Self {
        Tally { ahead: Vec::new(), level: group.hosts.len(), behind: 0 }
    }

    pub fn hosts_ahead(&self) -> usize {
        self.ahead.iter().map(|group| group.hosts.len()).sum()
    }

    pub fn is_tie(&self) -> bool {
        self.hosts_ahead() == self.level
    }

    /// The verdict on one host of the group, or `None` if the deficit is no cause for doubt.
    pub fn weigh(&self, deficit: Deficit, circle: &Circle, host: &FleetHost) -> Option<Grade> {
        let ahead = self.hosts_ahead();
        let is_behind_most = ahead > self.level + self.behind;
        let is_few = are_few(self.level, ahead);
        let is_last = self.level == 1 && self.behind == 0;
        // Several hosts of a product that none of the others is have shown how it is built.
        let is_own_product =
            self.level > 1 && self.ahead.iter().all(|group| group.are_other_machines_than(host));
        let is_design = is_own_product || are_exceptions(ahead, self.level);
        // A plan says that the hosts of a line are built alike.
        let is_built_alike = circle.bond == Bond::Line
            || self.ahead.iter().any(|group| !group.may_be_built_unlike(host));
        // Among many unlike machines, two or three that happen to agree set no norm.
        let is_norm = ahead * 2 > circle.gpu_hosts || are_exceptions(self.level, ahead);
        let is_outlier = is_few && is_behind_most && (is_norm || !host.lineup.has_gpu());

        let (is_odd, is_doubtful) = match (circle.bond, deficit) {
            (Bond::Line | Bond::Series, _) => match deficit {
                Deficit::Fault => (is_few || is_built_alike && ahead >= self.level, true),
                Deficit::Loss => (is_outlier && is_built_alike, !is_design),
                Deficit::Lag => {
                    let stands_out = is_behind_most || is_few || is_last;
                    (is_outlier && is_built_alike, stands_out && !is_design)
                }
                Deficit::OlderDriver => (is_outlier, is_behind_most || is_last),
                Deficit::Unlike => (false, is_behind_most && !is_design),
            },
            // Nothing says that these hosts should be alike, so only a plain fault makes one odd.
            (Bond::Loners, _) => (deficit == Deficit::Fault && is_few, false),
            (Bond::Fleet, Deficit::Fault) => (false, !is_design),
            (Bond::Fleet, Deficit::OlderDriver) => (false, is_behind_most),
            // A series that is all alike has shown its design. A single host has not.
            (Bond::Fleet, _) => {
                (false, is_behind_most && circle.is_alone(host) && !host.naming.has_role)
            }
        };
        if is_odd {
            Some(Grade::Odd)
        } else if is_doubtful {
            Some(Grade::Undecided)
        } else {
            None
        }
    }
}
